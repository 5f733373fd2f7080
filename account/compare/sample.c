#include "account/compare/sample.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

#define MAX_EXACT_RUNS 100

/* Medians this share apart are far apart, however wide the runs are spread. */
#define FAR_APART 0.25

bool sample_is_whole(const struct sample *sample)
{
	for (size_t i = 0; i < sample->count; i++)
		if (!isfinite(sample->items[i]))
			return false;
	return sample->count > 0;
}

static int compare_values(const void *a, const void *b)
{
	double left = *(const double *)a, right = *(const double *)b;

	return (left > right) - (left < right);
}

double sample_median(struct sample *sample)
{
	qsort(sample->items, sample->count, sizeof(*sample->items), compare_values);
	return sample->items[(sample->count - 1) / 2] / 2 + sample->items[sample->count / 2] / 2;
}

double sample_spread_pct(struct sample *sample)
{
	double median = sample_median(sample),
	       range = sample->items[sample->count - 1] - sample->items[0];

	return range == 0 ? 0 : 50 * range / fabs(median);
}

/* Twice the rank, so that the middle rank of a tie is a whole number. */
static size_t doubled_rank(double value, const struct sample *a, const struct sample *b)
{
	size_t rank = 1;

	for (size_t i = 0; i < a->count + b->count; i++) {
		double other = i < a->count ? a->items[i] : b->items[i - a->count];

		rank += other < value ? 2 : other == value;
	}
	return rank;
}

/* Counts the ways to choose `chosen` of the ranks, by their sum. */
static double exact_p(const size_t *ranks, size_t count, size_t chosen, size_t observed)
{
	size_t sums = count * (count + 1) + 1;
	double *ways = memory_zeroed((chosen + 1) * sums * sizeof(*ways)), all = 0, as_high = 0;

	ways[0] = 1;
	for (size_t i = 0; i < count; i++)
		for (size_t taken = chosen < i + 1 ? chosen : i + 1; taken; taken--)
			for (size_t sum = ranks[i]; sum < sums; sum++)
				ways[taken * sums + sum] +=
					ways[(taken - 1) * sums + sum - ranks[i]];
	for (size_t sum = 0; sum < sums; sum++) {
		all += ways[chosen * sums + sum];
		as_high += sum >= observed ? ways[chosen * sums + sum] : 0;
	}
	free(ways);
	return as_high / all;
}

/* The variance comes from the ranks themselves, which corrects it for ties. */
static double normal_p(const size_t *ranks, size_t count, size_t chosen, size_t observed)
{
	double mean = (double)count + 1, squares = 0;

	for (size_t i = 0; i < count; i++)
		squares += ((double)ranks[i] - mean) * ((double)ranks[i] - mean);

	double variance =
		squares * (double)(chosen * (count - chosen)) / (double)(count * (count - 1));

	return variance > 0
		       ? erfc(((double)observed - 1 - mean * (double)chosen) / sqrt(2 * variance)) /
				 2
		       : 1;
}

double sample_p_of_ranking_higher(const struct sample *high, const struct sample *low)
{
	size_t count = high->count + low->count, observed = 0;
	size_t *ranks = memory_zeroed(count * sizeof(*ranks));

	for (size_t i = 0; i < count; i++) {
		ranks[i] = doubled_rank(
			i < high->count ? high->items[i] : low->items[i - high->count], high, low);
		observed += i < high->count ? ranks[i] : 0;
	}

	double p =
		(count <= MAX_EXACT_RUNS ? exact_p : normal_p)(ranks, count, high->count, observed);

	free(ranks);
	return p;
}

bool sample_is_higher_but_for_outliers(struct sample *high, struct sample *low)
{
	double high_median = sample_median(high), low_median = sample_median(low);
	double lowest_high = high->items[1], highest_low = low->items[low->count - 2];
	double ranges = high->items[high->count - 1] - lowest_high + highest_low - low->items[0];

	return lowest_high > highest_low &&
	       high_median - low_median >
		       fmin(ranges * 0.75, FAR_APART * fmin(fabs(high_median), fabs(low_median)));
}

double sample_two_sided_p(const struct sample *a, const struct sample *b)
{
	if (!sample_is_whole(a) || !sample_is_whole(b) || a->count < RUNS_FOR_TEST ||
	    b->count < RUNS_FOR_TEST)
		return NAN;
	return fmin(2 * fmin(sample_p_of_ranking_higher(a, b), sample_p_of_ranking_higher(b, a)),
		    1);
}
