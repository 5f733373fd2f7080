/*
 * What happens to a request at each step of its life: the actions that go with the transitions of
 * state.c. A request's record is given out when it reaches a final state.
 */
#ifndef ACCOUNT_TRACK_REQUEST_REQUESTS_H
#define ACCOUNT_TRACK_REQUEST_REQUESTS_H

#include "account/track/engine/engines.h"
#include "account/track/engine/occupancy.h"
#include "account/track/lookahead/notes.h"
#include "account/track/pmu/counters.h"
#include "account/track/request/blockers.h"
#include "account/track/request/waits.h"
#include "base/heap.h"

struct tracker {
	struct notes *notes;
	struct heap due_jobs; /* by the time at which each is going to be ready */
	struct pool requests, contexts;
	uint32_t slots;
	uint64_t moves; /* of requests that followed their run to another engine */
	struct waits waits;
	struct counters counters;
	struct last_signal last_signal;
	struct occupancy occupancy;
	struct records *records;
	struct engines engines;
};

/* Starts to track a request. Begin it once the clock shows its first event. */
struct tracked_request *request_new(struct tracker *tracker, struct request_ahead *ahead);
void request_begin(struct tracker *tracker, struct tracked_request *request);

/* Whether a later request of its context was done before this one's first event. */
bool request_is_already_completed(const struct tracked_request *request);

/* These are for a request in flight. The caller updates its engine's occupancy afterwards. */
void request_submit(struct tracker *tracker, struct tracked_request *request);
void request_dispatch(struct tracker *tracker, struct tracked_request *request,
		      struct tracked_engine *engine);
void request_move(struct tracker *tracker, struct tracked_request *request,
		  struct tracked_engine *engine);

/* The engine that a request belongs on, given the one that its event names. */
struct tracked_engine *request_engine_for(struct tracker *tracker,
					  const struct request_ahead *ahead,
					  struct tracked_engine *named);

/* Without `execute`, the earlier requests of a run have no event to show their dispatch. */
void request_dispatch_run(struct tracker *tracker, struct tracked_request *last,
			  struct tracked_engine *engine);

/* Completes the request now, and with it the earlier ones of its context. */
void request_complete(struct tracker *tracker, struct tracked_request *last,
		      enum completion completion);

/* For a job that the scheduler has dropped. */
void request_cancel(struct tracker *tracker, struct tracked_request *job);

/* Ends the context save that the engine is busy with. */
void request_end_save(struct tracker *tracker, struct tracked_engine *engine);

/* For a request that is still in flight when the trace ends. */
void request_cut_off(struct tracker *tracker, struct tracked_request *request);

/* Frees the request if it is final, and no wait and no event in the ring needs it. */
void request_put(struct tracker *tracker, struct tracked_request *request);

#endif
