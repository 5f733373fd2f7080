/* Why a gate is unknown or unproven, in words that the caller frees. */
#ifndef ACCOUNT_COMPARE_REASONS_H
#define ACCOUNT_COMPARE_REASONS_H

#include "account/compare/gate.h"
#include "account/compare/runs.h"

/* The judging of one gate. */
struct evaluation {
	struct verdict *verdict;
	struct run *run; /* that gets the warnings */
	struct run_sets sets;
	const struct gates *gates;
	const struct gate *gate;
};

/* Why the gate cannot be judged, or NULL if it can. */
char *reason_unknown(const struct evaluation *evaluation, const struct metric *metric, double value,
		     double limit);

/* Why the figure does not prove the verdict, or NULL if it does. */
char *reason_unproven(const struct evaluation *evaluation, const struct metric *metric,
		      double value, double limit);

/* What is wrong with a trace of either side, or NULL. */
char *reason_flawed(const struct run_sets *sets);

/* Why a verdict that could be given is unknown all the same, or NULL. The last two may be NULL. */
char *reason_withheld(const struct evaluation *evaluation, bool passes, const char *flaw,
		      const char *doubt);

/* Why a figure that keeps its limit does not show that the runs did, or NULL. */
char *reason_hidden(const struct evaluation *evaluation, const struct metric *metric, double limit);

#endif
