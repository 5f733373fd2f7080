/* Finds the request that an event names, and owns the requests and contexts of ahead.h. */
#ifndef ACCOUNT_TRACK_LOOKAHEAD_LOOKUP_H
#define ACCOUNT_TRACK_LOOKAHEAD_LOOKUP_H

#include "account/track/lookahead/ahead.h"
#include "base/pool.h"

struct lookup {
	/* Chains, newest first. Nearly every event comes here, and this is quicker than a map. */
	struct request_ahead **chains;
	size_t requests, idle_contexts;
	struct map by_handle, contexts;
	struct map by_fence; /* the requests whose events have another name than their fence */
	uint64_t skip_order; /* of the last dispatch before any ring's job ids last skipped */
	uint32_t losses;     /* how many times the trace has told of lost events */
	uint16_t device_count;
	TAILQ_HEAD(, context_ahead) idle; /* contexts without requests, longest idle first */
	struct pool request_pool, job_pool, context_pool, entity_pool;
	uint64_t last_number, last_ordinal;
	struct error *error;
};

void lookup_init(struct lookup *lookup, struct error *error);

/* For an event whose request is soon to be forgotten. */
void lookup_prefetch(const struct lookup *lookup, const struct event *event);

/* The request that the event names, which is made if it is new. NULL for a doubled add. */
struct request_ahead *lookup_request(struct lookup *lookup, const struct event *event,
				     struct engine_ahead *engine);

/* The same for a job. `fence_context` is 0 unless another event has given it. */
struct job_ahead *lookup_job(struct lookup *lookup, const struct event *event,
			     struct engine_ahead *engine, uint32_t fence_context);

/* Gives a job that goes by a handle the name of its fence as well. */
void lookup_name_job(struct lookup *lookup, struct job_ahead *job, struct fence_name fence);

/* Makes a copy of a parallel job for the engine at this place among its engines. */
struct job_ahead *lookup_add_sibling(struct lookup *lookup, struct job_ahead *previous,
				     uint32_t place);

/* Makes a request to stand for the fence in a wait. */
struct request_ahead *lookup_add_awaited(struct lookup *lookup, const struct event *wait,
					 struct engine_ahead *engine);

/* These make nothing, and may give NULL. A signal finds the request that it is the first to end. */
struct request_ahead *lookup_signalled(const struct lookup *lookup, const struct event *event);
struct request_ahead *lookup_awaited(const struct lookup *lookup, const struct event *wait);
struct job_ahead *lookup_job_of_fence(const struct lookup *lookup, struct fence_name fence);
struct job_ahead *lookup_job_of_handle(const struct lookup *lookup, uint64_t handle);
struct job_ahead *lookup_take_handle(struct lookup *lookup, uint64_t handle);
const struct context_ahead *lookup_context_of_fence(const struct lookup *lookup,
						    const struct event *event);
const struct entity_ahead *lookup_entity(const struct lookup *lookup, const struct event *event,
					 const struct engine_ahead *engine);

/* Frees a request that no event in the ring names. */
void lookup_forget_request(struct lookup *lookup, const struct request_ahead *finished);

/* The longest idle context while there are too many, or else NULL. */
struct context_ahead *lookup_stale_context(const struct lookup *lookup);
void lookup_forget_context(struct lookup *lookup, struct context_ahead *context);

void lookup_release(struct lookup *lookup);

#endif
