/* Whom a request waited behind: the others that executed on its engine while it was ready. */
#ifndef ACCOUNT_STATS_BEHIND_H
#define ACCOUNT_STATS_BEHIND_H

#include "account/records.h"

#define HISTORY_SLICES 16384
#define MAX_BEHIND 1000

/* As much of an execute slice as this needs. */
struct past_slice {
	int64_t start_ns, end_ns;
	uint64_t number, ctx;
	const struct task *task;
	uint32_t seqno;
};

/* One engine's most recent slices, for a request that is of interest only once it is done. */
struct history {
	uint64_t count;
	struct past_slice slices[HISTORY_SLICES];
};

struct blocker {
	struct past_slice first;
	int64_t ns;
};

/* Zero it to start, and set the first three. */
struct behind {
	int64_t ready_ns, done_ns;
	bool by_comm;			  /* or else each request is a blocker of its own */
	ARRAY(struct blocker *) blockers; /* in order of their first slices, up to MAX_BEHIND */
	struct map by_key;
};

struct past_slice past_slice_of(const struct slice *slice);

/* True whenever half of the history has been replaced, so that its readers can keep up. */
bool history_add(struct history *history, const struct slice *slice);

void behind_add(struct behind *behind, const struct past_slice *slice);
void behind_add_history(struct behind *behind, const struct history *history);
void behind_release(struct behind *behind);

#endif
