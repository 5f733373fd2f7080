/* The figures of --json, from which the table, the gates and most other outputs are made. */
#ifndef ACCOUNT_STATS_FIGURES_H
#define ACCOUNT_STATS_FIGURES_H

#include "account/account.h"
#include "account/stats/values.h"
#include "parse/trace.h"

/* A new document, with only its format and version. */
json_t *figures_new(void);

/* Adds "window", "gpu", "engines" and "classes", for the whole window or an interval of it. */
void figures_add_engines(json_t *figures, const struct account *account, struct totals *totals,
			 int64_t start_ns, int64_t end_ns);

/* `account` may be NULL. */
void figures_add_input(json_t *figures, const struct trace *trace, const struct account *account);
void figures_add_clients(json_t *figures, const struct account *account);

json_t *figures_of_mean_frequency(const struct totals *totals);

/* With all but its count null unless the trace can tell. */
json_t *figures_of_stage(struct distribution *stage, bool knowable);

#endif
