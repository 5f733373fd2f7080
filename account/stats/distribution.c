#include "account/stats/distribution.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"

#define MAX_MEMBERS 2048
#define BUCKET_BITS 7
#define BUCKETS (1U << BUCKET_BITS)

struct bucket {
	uint64_t count;
	int64_t largest;
};

static uint32_t octave_of(int64_t value)
{
	return 63 ^ (uint32_t)__builtin_clzll((uint64_t)value * 2 + 1);
}

static inline void add_to_bucket(struct bucket **octaves, int64_t value)
{
	uint32_t octave = octave_of(value);
	uint32_t shift = octave_of(value | BUCKETS) - BUCKET_BITS - 1;

	if (!octaves[octave])
		octaves[octave] = memory_zeroed(BUCKETS * sizeof(struct bucket));

	struct bucket *bucket = &octaves[octave][(uint64_t)value >> shift & (BUCKETS - 1)];

	bucket->count++;
	bucket->largest = max_ns(bucket->largest, value);
}

static void add_to_sums(struct distribution *distribution)
{
	const int64_t *members = distribution->members.items;
	struct distribution sums = *distribution;

	if (!sums.count && sums.members.count)
		sums.origin = members[0];
	for (size_t i = 0; i < sums.members.count; i++) {
		double offset = (double)(members[i] - sums.origin);

		sums.offsets += offset;
		sums.squares += offset * offset;
		sums.total = saturated_sum(sums.total, members[i]);
		sums.largest = max_ns(sums.largest, members[i]);
	}
	sums.count += sums.members.count;
	*distribution = sums;
}

/* Many at a time, so that their cache misses overlap. */
static void move_to_buckets(struct distribution *distribution)
{
	const int64_t *member = distribution->members.items,
		      *end = member + distribution->members.count;

	add_to_sums(distribution);
	if (!distribution->octaves)
		distribution->octaves = memory_zeroed(OCTAVES * sizeof(struct bucket *));
	for (struct bucket **octaves = distribution->octaves; member < end; member++)
		add_to_bucket(octaves, *member);
	distribution->members.count = 0;
}

void distribution_make_room(struct distribution *distribution)
{
	if (distribution->members.count == MAX_MEMBERS)
		move_to_buckets(distribution);
	else
		ARRAY_RESERVE(distribution->members, distribution->members.count + 1);
}

void distribution_finish(struct distribution *distribution)
{
	if (distribution->octaves)
		move_to_buckets(distribution);
	else
		add_to_sums(distribution);
}

double distribution_mean(const struct distribution *distribution)
{
	return (double)distribution->origin + distribution->offsets / (double)distribution->count;
}

double distribution_deviation(const struct distribution *distribution)
{
	double offset = distribution->offsets / (double)distribution->count;

	return sqrt(fmax(distribution->squares / (double)distribution->count - offset * offset, 0));
}

/* Finds it a byte at a time, from the top, which needs neither a copy nor a sort. */
static int64_t value_of_rank(const int64_t *values, size_t count, size_t rank, int64_t largest)
{
	int64_t prefix = 0;

	for (int shift = (int)octave_of(largest) / 8 * 8; shift >= 0; shift -= 8) {
		size_t counts[256] = { 0 }, byte = 0;

		for (size_t i = 0; i < count; i++)
			if (values[i] >> shift >> 8 == prefix)
				counts[values[i] >> shift & 0xff]++;
		for (; counts[byte] < rank; byte++)
			rank -= counts[byte];
		prefix = prefix << 8 | (int64_t)byte;
	}
	return prefix;
}

int64_t durations_median(const int64_t *values, size_t count)
{
	int64_t largest = 0;

	for (size_t i = 0; i < count; i++)
		largest = max_ns(largest, values[i]);
	return value_of_rank(values, count, (count + 1) / 2, largest);
}

/* Walks the members, or the buckets in rising order. Start with `*position` at 0. */
static bool next_bucket(const struct distribution *distribution, size_t *position,
			struct bucket *bucket)
{
	if (!distribution->octaves) {
		if (*position == distribution->members.count)
			return false;
		*bucket = (struct bucket){ 1, distribution->members.items[(*position)++] };
		return true;
	}
	for (; *position < (size_t)OCTAVES * BUCKETS; *position += BUCKETS) {
		const struct bucket *buckets = distribution->octaves[*position / BUCKETS];

		if (buckets) {
			*bucket = buckets[(*position)++ % BUCKETS];
			return true;
		}
	}
	return false;
}

int64_t distribution_percentile(const struct distribution *distribution, uint32_t percent)
{
	uint64_t rank = (distribution->count * percent + 99) / 100, passed = 0;
	struct bucket bucket = { 0 };

	if (!distribution->octaves)
		return value_of_rank(distribution->members.items, distribution->count, rank,
				     distribution->largest);
	for (size_t position = 0; passed < rank && next_bucket(distribution, &position, &bucket);)
		passed += bucket.count;
	return bucket.largest;
}

uint64_t distribution_count_above(const struct distribution *distribution, int64_t limit)
{
	uint64_t count = 0;
	struct bucket bucket;

	for (size_t position = 0; next_bucket(distribution, &position, &bucket);)
		count += bucket.largest > limit ? bucket.count : 0;
	return count;
}

void distribution_count_octaves(const struct distribution *distribution, uint64_t counts[OCTAVES])
{
	struct bucket bucket;

	memset(counts, 0, OCTAVES * sizeof(*counts));
	for (size_t position = 0; next_bucket(distribution, &position, &bucket);)
		counts[octave_of(bucket.largest)] += bucket.count;
}

void distribution_release(struct distribution *distribution)
{
	for (size_t i = 0; distribution->octaves && i < OCTAVES; i++)
		free(distribution->octaves[i]);
	free(distribution->octaves);
	free(distribution->members.items);
	*distribution = (struct distribution){ 0 };
}
