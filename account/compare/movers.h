/* Where to look first when a gate fails: the change, the stage and the client that moved most. */
#ifndef ACCOUNT_COMPARE_MOVERS_H
#define ACCOUNT_COMPARE_MOVERS_H

#include "account/compare/runs.h"
#include "account/figures/verdict.h"

/* `changes` is NULL for a fixed limit, which may have failed before too. */
void movers_add(struct gate_result *result, const struct changes *changes,
		const struct run_sets *sets, const struct metric *metric);

#endif
