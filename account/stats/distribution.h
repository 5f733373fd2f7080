/*
 * A set of durations in bounded memory. Small sets are kept whole; large ones in buckets under
 * 0.8% wide, each of which remembers a real member. Zero it to start.
 */
#ifndef ACCOUNT_STATS_DISTRIBUTION_H
#define ACCOUNT_STATS_DISTRIBUTION_H

#include <stdint.h>

#include "base/memory.h"

/* Octave 0 holds 0; octave n holds 2^(n-1) up to 2^n. */
#define OCTAVES 64

struct distribution {
	ARRAY(int64_t) members; /* all of a small set; of a large one, those not yet in buckets */
	/* These are known once it is finished. */
	uint64_t count;
	int64_t total, largest, origin;
	double offsets, squares; /* from `origin`, which keeps the variance precise */
	struct bucket **octaves;
};

void distribution_make_room(struct distribution *distribution);

static inline void distribution_add(struct distribution *distribution, int64_t value)
{
	if (distribution->members.count == distribution->members.capacity)
		distribution_make_room(distribution);
	distribution->members.items[distribution->members.count++] = value;
}

/* Call it once, after the last member is added and before anything is read. */
void distribution_finish(struct distribution *distribution);

/* These need at least one member. The deviation is that of the population. */
double distribution_mean(const struct distribution *distribution);
double distribution_deviation(const struct distribution *distribution);

/* By nearest rank. */
int64_t distribution_percentile(const struct distribution *distribution, uint32_t percent);
uint64_t distribution_count_above(const struct distribution *distribution, int64_t limit);
void distribution_count_octaves(const struct distribution *distribution, uint64_t counts[OCTAVES]);
void distribution_release(struct distribution *distribution);

/* Exact, by nearest rank, of at least one value. */
int64_t durations_median(const int64_t *values, size_t count);

#endif
