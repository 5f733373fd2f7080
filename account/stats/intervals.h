/* --interval: the engines' figures for each stretch of the window, as soon as it is settled. */
#ifndef ACCOUNT_STATS_INTERVALS_H
#define ACCOUNT_STATS_INTERVALS_H

#include "account/stats/figures.h"

struct intervals;

/* The run has only a window, the GPU, engines and classes. It is lent for the call only. */
typedef void interval_fn(const struct run *run, void *data);

/* Follows the account from now on. */
struct intervals *intervals_new(struct records *records, int64_t length_ns, uint64_t top,
				interval_fn *settled, void *data);

/*
 * For when the GPU has fallen idle: gives what there is up to the last request event. It claims
 * nothing of the time since, as the writer may only be holding events back.
 */
void intervals_flush(struct intervals *intervals);

/* Gives the rest, once the account is finished. */
void intervals_finish(struct intervals *intervals);

/* Accepts NULL. */
void intervals_free(struct intervals *intervals);

#endif
