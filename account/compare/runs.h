/* Looks figures up in runs, which are arrays of the documents that --json writes. */
#ifndef ACCOUNT_COMPARE_RUNS_H
#define ACCOUNT_COMPARE_RUNS_H

#include "account/compare/metric.h"
#include "account/compare/sample.h"
#include "account/stats/certainty.h"

struct run_sets {
	json_t *baseline, *current;
};

/* A metric with its glob resolved. */
struct figure {
	enum subject subject;
	const char *name, *engines, *group, *key;
};

/* The current runs, then the baseline's, and then NULL. */
json_t *runs_at(const struct run_sets *sets, size_t index);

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

/* How sure the figure is in all the runs together. */
enum certainty runs_certainty(const json_t *runs, const struct figure *figure);

/* Adds why the figure is not exact, and what to record. */
void runs_explain_certainty(struct strbuf *text, const struct run_sets *sets,
			    const struct figure *figure);

bool runs_differ_in_certainty(const struct run_sets *sets, const struct figure *figure);

/* Whether the figure is an estimate that took jobs to run side by side on one side only. */
bool runs_differ_in_model(const struct run_sets *sets, const struct figure *figure);

bool runs_differ_in_source(const struct run_sets *sets, const char *stream);
bool runs_are_damaged(const json_t *runs);
bool runs_have_warning(const json_t *runs, const char *code);
bool runs_have_accuracy(const json_t *runs, enum accuracy accuracy);
bool runs_have_engine(const json_t *runs, const char *engine);

/* The first engine that matches and whose accuracy is not the same in all runs, or NULL. */
const char *runs_mixed_accuracy(const struct run_sets *sets, const char *glob);

bool glob_matches(const char *glob, const char *name);

bool figure_is_counted(const struct figure *figure);

/* Whether the figure means the same in runs of different accuracy. */
bool figure_survives_accuracy(const struct run_sets *sets, const struct figure *figure);

#endif
