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
	uint64_t count;
	int64_t total, largest, origin;
	double offsets, squares; /* from `origin`, which keeps the variance precise */
	ARRAY(int64_t) members;
	size_t sorted;
	struct bucket **octaves;
};

void distribution_add(struct distribution *distribution, int64_t value);

/* These need at least one member. The deviation is that of the population. */
double distribution_mean(const struct distribution *distribution);
double distribution_deviation(const struct distribution *distribution);

/* By nearest rank. */
int64_t distribution_percentile(struct distribution *distribution, uint32_t percent);
uint64_t distribution_count_above(struct distribution *distribution, int64_t limit);
void distribution_count_octaves(struct distribution *distribution, uint64_t counts[OCTAVES]);
void distribution_release(struct distribution *distribution);

/* Exact, by nearest rank, of at least one value. */
int64_t durations_median(const int64_t *values, size_t count);

#endif
