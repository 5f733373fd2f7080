/* Finds the request that an event names, and owns the requests and contexts of ahead.h. */
#ifndef ACCOUNT_TRACK_LOOKUP_H
#define ACCOUNT_TRACK_LOOKUP_H

#include "account/track/ahead.h"
#include "base/pool.h"

struct lookup {
	/* Chains, newest first. Nearly every event comes here, and this is quicker than a map. */
	struct request_ahead **chains;
	size_t requests, idle_contexts;
	struct map by_handle, contexts;
	TAILQ_HEAD(, context_ahead) idle; /* contexts without requests, longest idle first */
	struct pool request_pool, context_pool;
	uint64_t last_number, last_ordinal;
	struct error *error;
};

void lookup_init(struct lookup *lookup, struct error *error);

/* The request that the event names, which is made if it is new. NULL for a doubled add. */
struct request_ahead *lookup_request(struct lookup *lookup, const struct event *event,
				     struct engine_ahead *engine);

/* The request that a signal is the first to end, or NULL. */
struct request_ahead *lookup_signalled(struct lookup *lookup, const struct event *event);

/* Frees a request that no event in the ring names. */
void lookup_forget_request(struct lookup *lookup, const struct request_ahead *finished);

/* The longest idle context while there are too many, or else NULL. */
struct context_ahead *lookup_stale_context(const struct lookup *lookup);
void lookup_forget_context(struct lookup *lookup, struct context_ahead *context);

void lookup_release(struct lookup *lookup);

#endif
