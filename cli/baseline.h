/* Runs that --json wrote. */
#ifndef CLI_BASELINE_H
#define CLI_BASELINE_H

#include <jansson.h>

#include "account/selection.h"

/* These give a new reference, or NULL with `error` set. */
json_t *baseline_parse(struct span text, struct error *error);

/* An array with a run for each path. */
json_t *baselines_read(const struct names *paths, struct error *error);

#endif
