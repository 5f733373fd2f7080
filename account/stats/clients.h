/* The rows of "clients" and "processes": each thread's and each process's use of each engine. */
#ifndef ACCOUNT_STATS_CLIENTS_H
#define ACCOUNT_STATS_CLIENTS_H

#include "account/figures/run.h"
#include "account/stats/totals.h"

/* The run has its engines. Once each client is added, the second ranks them and adds processes. */
void clients_add(struct run *run, const struct client *client, const struct client_totals *sums);
void clients_finish(struct run *run);

/* Gives each client the certainty that its engine's doubts leave. */
void clients_apply_doubts(struct run *run);

/*
 * Sums the clients into processes. Without its main thread, a process is called after its busiest.
 */
void clients_add_processes(struct run *run);

/* Sums the rows from `first` on. The result owns nothing. */
struct client_figures clients_sum_rest(const struct client_figures *rows, size_t count,
				       size_t first);

#endif
