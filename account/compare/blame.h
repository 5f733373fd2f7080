/* Where to look first when a gate fails: the stage and the client that moved most. */
#ifndef ACCOUNT_COMPARE_BLAME_H
#define ACCOUNT_COMPARE_BLAME_H

#include "account/compare/runs.h"

/*
 * Adds "change", "stage_moved" and "client_moved" to a gate's result, where anything did move.
 * `figures` has the changes. It is NULL for a fixed limit, which may have failed before too.
 */
void blame_add(json_t *result, const json_t *figures, const struct run_sets *sets,
	       const struct figure *figure);

#endif
