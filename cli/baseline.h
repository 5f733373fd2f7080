/* Runs that --json wrote, or that are made from a trace. */
#ifndef CLI_BASELINE_H
#define CLI_BASELINE_H

#include <jansson.h>

#include "cli/options.h"

/* These give a new reference, or NULL with `error` set. */
json_t *baseline_parse(struct span text, struct error *error);

/* An array with a run for each path. */
json_t *baselines_read(const struct names *paths, const struct options *options,
		       struct error *error);

#endif
