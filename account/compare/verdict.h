/* Judges the gates, and compares with the baseline. */
#ifndef ACCOUNT_COMPARE_VERDICT_H
#define ACCOUNT_COMPARE_VERDICT_H

#include "account/compare/gate.h"
#include "account/compare/runs.h"

/* Adds "gates" or "comparison" to the figures, and gives the exit status. */
enum status verdict_reach(json_t *figures, const struct run_sets *sets, const struct gates *gates);

#endif
