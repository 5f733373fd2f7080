/*
 * A driver may park an idle engine with a request of its own, which has no add. Such a request ends
 * after the retire of the engine's last request, with no add between.
 */
#ifndef ACCOUNT_TRACK_LOOKAHEAD_PARKING_H
#define ACCOUNT_TRACK_LOOKAHEAD_PARKING_H

#include "account/track/lookahead/ahead.h"

#define RECENT_SIGNALS 16

/* Only its retire puts such a request on an engine, and that may come after the next add. */
struct parking {
	struct recent_signal {
		struct fence_name fence;
		int64_t time_ns;
	} signals[RECENT_SIGNALS];
	uint32_t count;
};

static inline void parking_see_unknown_signal(struct parking *parking, const struct event *signal)
{
	parking->signals[parking->count++ % RECENT_SIGNALS] =
		(struct recent_signal){ fence_of(signal), signal->time_ns };
}

static inline void parking_see_add(struct engine_ahead *engine, struct request_ahead *request,
				   int64_t time_ns)
{
	engine->last_added = request->number;
	engine->unparked_ns = min_ns(engine->unparked_ns, time_ns);
	request->context->is_drivers = false;
}

/* For a request that was not seen to be dispatched. */
static inline void parking_see_retire(const struct parking *parking, struct engine_ahead *engine,
				      struct request_ahead *request, int64_t time_ns)
{
	struct context_ahead *context = request->context;

	if (request->number == engine->last_added) {
		engine->parked_ns = time_ns;
		engine->unparked_ns = INT64_MAX;
	}
	if (request->added)
		return;
	for (const struct recent_signal *signal = parking->signals;
	     signal < parking->signals + RECENT_SIGNALS; signal++)
		if (is_same_fence(signal->fence, fence_of_request(request)))
			time_ns = signal->time_ns;
	/* Heartbeats come from the same context, and while the engine is busy. */
	context->is_drivers |= time_ns >= engine->parked_ns && time_ns <= engine->unparked_ns;
	request->is_drivers = context->is_drivers;
}

#endif
