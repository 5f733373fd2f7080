/*
 * Requests whose end is not in sight. One that is never seen to end must be charged nothing, and
 * one that runs for minutes must be charged in full, and when it reaches the engine we cannot
 * tell which it is. So it leaves the engine to others, and holds a claim on all the idle time
 * from then on. If its end comes in sight, that time is turned into busy time.
 */
#ifndef ACCOUNT_CLAIM_H
#define ACCOUNT_CLAIM_H

#include "account/model.h"

struct account;

/* The idle totals that a claim draws on. */
enum claimed {
	CLAIMED_UNCLIPPED = IDLE_CAUSES,
	CLAIMED_GPU,
	CLAIMED_GPU_SELECTED,
	CLAIMED_COUNT,
};

/* When a total was cut back, and to what: other claims must not take the same time again. */
struct cuts {
	struct cut {
		int64_t time_ns, total_ns;
	} * items;
	size_t count, capacity;
};

struct claim {
	struct request *request;
	int64_t since_ns;
	int64_t idle_ns[CLAIMED_COUNT]; /* at `since_ns` */
	bool presumed; /* observers have been told that the engine is busy with it */
	TAILQ_ENTRY(claim) link;
};

struct claims {
	TAILQ_HEAD(claim_list, claim) open; /* oldest first */
	struct cuts engine_cuts[MAX_ENGINES][CLAIMED_GPU], gpu_cuts[2];
	bool any_cuts;
};

/* The first in the engine's line that can be charged. Those before it get a claim instead. */
struct request *claims_first_sure(struct account *account, struct engine *engine);

/* Honours the claims that the foreseen end of this request proves right. */
void claims_review(struct account *account, struct request *ended);

/* Both do nothing for a request without a claim. */
void claims_honour(struct account *account, struct request *request);
void claims_drop(struct account *account, struct request *request);

void claims_release(struct claims *claims);

#endif
