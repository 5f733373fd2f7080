/* Brings runs that an earlier release stored up to the figures of this one. */
#ifndef ACCOUNT_COMPARE_UPGRADE_H
#define ACCOUNT_COMPARE_UPGRADE_H

#include "account/compare/runs.h"

/* Gives "certainty" to each run that lacks it. */
void upgrade_runs(const struct run_sets *sets);

#endif
