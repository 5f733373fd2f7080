/* A figure's values over several runs, and the statistics that compare two sets of them. */
#ifndef ACCOUNT_COMPARE_SAMPLE_H
#define ACCOUNT_COMPARE_SAMPLE_H

#include <stdbool.h>
#include <stddef.h>

/* With fewer runs a side, no outcome has p < 0.05. */
#define RUNS_FOR_TEST 4

struct sample {
	double *items; /* NaN for a run that lacks the figure */
	size_t count, capacity;
};

/* Whether there are runs, and each has the figure. The rest needs that. */
bool sample_is_whole(const struct sample *sample);

/* These sort the sample. The spread is half the range, in percent of the median. */
double sample_median(struct sample *sample);
double sample_spread_pct(struct sample *sample);

/*
 * The one-sided Mann-Whitney test: the chance that `high` would rank as high among `low`, or
 * higher, if both came from one distribution. Exact, also with ties, up to 100 runs in all.
 */
double sample_p_of_ranking_higher(const struct sample *high, const struct sample *low);

/* NaN unless both are whole, and have enough runs. */
double sample_two_sided_p(const struct sample *a, const struct sample *b);

/*
 * Whether `high` lies clearly above `low` once the run of each that says otherwise most is left
 * out. One such run is enough to keep the test above from telling, however far the others lie.
 * This sorts the samples, which have at least RUNS_FOR_TEST runs.
 */
bool sample_is_higher_but_for_outliers(struct sample *high, struct sample *low);

#endif
