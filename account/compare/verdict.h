/* Judges the gates, and compares with the baseline. */
#ifndef ACCOUNT_COMPARE_VERDICT_H
#define ACCOUNT_COMPARE_VERDICT_H

#include "account/compare/gate.h"
#include "account/compare/runs.h"

/*
 * Judges the gates, compares with the baseline, and gives the exit status. The warnings go to the
 * last current run. `are_stored` says that the current runs have not just been made.
 */
enum status verdict_reach(struct verdict *verdict, struct run_sets *sets, const struct gates *gates,
			  bool are_stored);

#endif
