/* The figures of --json, from which the table, the gates and most other outputs are made. */
#ifndef ACCOUNT_STATS_FIGURES_H
#define ACCOUNT_STATS_FIGURES_H

#include "account/stats/certainty.h"
#include "account/stats/totals.h"
#include "parse/trace.h"

#define JSON_FORMAT "trace2stats"
#define JSON_VERSION 1

/* A new document, with only its format and version. */
json_t *figures_new(void);

/* Adds "window", "gpu", "engines" and "classes", for the whole window or an interval of it. */
void figures_add_engines(json_t *figures, const struct overview *overview,
			 const struct totals *totals, int64_t start_ns, int64_t end_ns);

json_t *figures_of_mean_frequency(const struct gpu_usage *gpu);

/* With all but its count null unless the trace can tell. */
json_t *figures_of_stage(const struct distribution *stage, bool knowable);

#endif
