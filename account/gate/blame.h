/* Where to look first when a gate fails: the stage and the client that moved most. */
#ifndef ACCOUNT_GATE_BLAME_H
#define ACCOUNT_GATE_BLAME_H

#include "account/gate/runs.h"

/* Adds "stage_moved" and "client_moved" to a gate's result, where anything did move. */
void blame_add(json_t *result, const struct sides *sides, const struct figure *figure);

#endif
