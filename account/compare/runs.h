/* Looks figures up in runs, which are arrays of the documents that --json writes. */
#ifndef ACCOUNT_COMPARE_RUNS_H
#define ACCOUNT_COMPARE_RUNS_H

#include "account/compare/metric.h"
#include "account/compare/sample.h"
#include "account/stats/values.h"

struct run_sets {
	json_t *baseline, *current;
};

/* A metric with its glob resolved. */
struct figure {
	enum subject subject;
	const char *name, *engines, *group, *key;
};

/* The caller frees the sample's items. */
struct sample runs_sample(const json_t *runs, const struct figure *figure);

/* NaN unless every run has the figure. */
double runs_median(const json_t *runs, const struct figure *figure);

/* A new object whose keys are the engines or classes that match on either side. */
json_t *runs_names(const struct run_sets *sets, enum subject subject, const char *glob);

/* The figure's path, as a gate would spell it. */
json_t *runs_path(const struct figure *figure);

/* A glob for the engines that the figure is made from. The caller frees it. */
char *figure_engine_glob(const struct figure *figure);

bool runs_are_damaged(const json_t *runs);
bool runs_have_engine(const json_t *runs, const char *engine);

/* The first engine that matches and whose accuracy is not the same in all runs, or NULL. */
const char *runs_mixed_accuracy(const json_t *runs, const json_t *more_runs, const char *glob);

bool glob_matches(const char *glob, const char *name);

#endif
