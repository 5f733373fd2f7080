/* Finds the contexts whose first requests took longer than their later ones. */
#ifndef ACCOUNT_STATS_WARMUP_H
#define ACCOUNT_STATS_WARMUP_H

#include "account/records.h"
#include "base/ordered_map.h"

/* The execute times of one context on one engine. */
struct context_times {
	const struct engine *engine;
	const struct thread *thread;
	uint64_t ctx, count;
	ARRAY(int64_t) executes;	    /* all of them, or only the first few */
	int64_t total_ns, longest_later_ns; /* the second leaves out the first few */
	bool is_early;			    /* in the trace */
};

/* Zero it to start. Unless it keeps all, its memory is flat. */
struct warmups {
	bool keeps_all;
	ORDERED_MAP(struct context_times) contexts;
};

/* `requests` is 0 if there is none. */
struct warmup {
	size_t requests;
	int64_t steady_ns, excess_ns;
};

/* For a request that has an execute time. */
void warmups_add(struct warmups *warmups, const struct request *request);

/* Needs all the times: the first requests that took over 1.2 times the median of the later half. */
struct warmup warmup_of(const struct context_times *times);

/*
 * Needs only the first few: the first requests that each took 1.5 times as long as any later one.
 * Wherever this finds a warm-up, so does warmup_of().
 */
struct warmup warmup_if_marked(const struct context_times *times);

void warmups_release(struct warmups *warmups);

#endif
