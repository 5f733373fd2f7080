/* The runs of --baseline and --current: files that --json wrote, or traces. */
#ifndef CLI_BASELINE_H
#define CLI_BASELINE_H

#include "cli/options.h"

/* Adds a run for each path. Release the runs even if this fails. */
bool baselines_read(struct runs *runs, const struct names *paths, const struct options *options,
		    struct error *error);

#endif
