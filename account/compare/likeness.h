/* Whether a figure means the same in all the runs, without which it does not compare. */
#ifndef ACCOUNT_COMPARE_LIKENESS_H
#define ACCOUNT_COMPARE_LIKENESS_H

#include "account/compare/runs.h"

/* In rising order of how much they stand in the way. */
enum selections {
	SELECTIONS_AGREE,
	SELECTIONS_UNRECORDED, /* a run leaves requests out, and does not say how it chose them */
	SELECTIONS_DIFFER_IN_TIME_RANGE,
	SELECTIONS_DIFFER_IN_FILTERS,
};

/* The time range matters only to a total, a count or a maximum. */
enum selections runs_compare_selections(const struct run_sets *sets, const struct metric *metric);

/* The first engine that matches and whose accuracy is not the same in all runs, or NULL. */
const char *runs_mixed_accuracy(const struct run_sets *sets, const char *glob);

/* The same among the figure's engines, unless the figure does not depend on the accuracy. */
const char *runs_differ_in_accuracy(const struct run_sets *sets, const struct metric *metric);

bool runs_differ_in_certainty(const struct run_sets *sets, const struct metric *metric);

/* Whether the figure is an estimate that took jobs to run side by side on one side only. */
bool runs_differ_in_model(const struct run_sets *sets, const struct metric *metric);

bool runs_differ_in_source(const struct run_sets *sets, const char *stream);

/* Whether the targets by which the two sides' frames are late are over a tenth apart. */
bool runs_differ_in_target(const struct run_sets *sets, const char *stream);

/* Adds why the figure is not exact, and what to record. */
void runs_explain_certainty(struct strbuf *text, const struct run_sets *sets,
			    const struct metric *metric);

#endif
