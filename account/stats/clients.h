/* The rows of "clients" and "processes": each thread's and each process's use of each engine. */
#ifndef ACCOUNT_STATS_CLIENTS_H
#define ACCOUNT_STATS_CLIENTS_H

#include "account/stats/totals.h"
#include "account/stats/values.h"

/* The figures have their engines. */
void clients_add(json_t *figures, const struct stats *stats);

/*
 * Sums "clients" into "processes". A process is called after its main thread, which is looked for
 * from `newest_task` back, or else after its busiest. `newest_task` may be NULL.
 */
void clients_add_processes(json_t *figures, const struct task *newest_task);

/* A new row that sums the rows from `first` on, and has their number as "rows". NULL if none. */
json_t *clients_sum_rest(const json_t *rows, size_t first);

#endif
