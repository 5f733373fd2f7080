/* Sums over rows of each run, such as a client's. A series has a value for each of runs_at(). */
#ifndef ACCOUNT_COMPARE_SERIES_H
#define ACCOUNT_COMPARE_SERIES_H

#include "account/compare/runs.h"

/*
 * A new object of objects of series, by the texts at two keys of the rows. Without `inner`, that
 * name is empty. `report` is NULL for rows at the top of the document. A run without such a row has
 * 0.
 */
struct series_query {
	const char *report, *rows, *outer, *inner, *key;
};

json_t *series_gather(const struct run_sets *sets, struct series_query query);

/* The caller frees the items. */
struct sample series_sample(const json_t *series, const struct run_sets *sets, bool of_baseline);

double series_median(const json_t *series, const struct run_sets *sets, bool of_baseline);

#endif
