/*
 * What the look-ahead knows of the future of each request, context and engine. Only lookup.c and
 * lookahead.c write these, and they never read the tracker's state. The tracker reads them, and
 * hangs its own state on `tracked`.
 */
#ifndef ACCOUNT_TRACK_AHEAD_H
#define ACCOUNT_TRACK_AHEAD_H

#include <sys/queue.h>

#include "parse/catalog.h"
#include "parse/event.h"

/* A request's place in the order of all dispatches. Where there are none, adds stand for them. */
struct dispatch {
	uint64_t order;
	int64_t time_ns;
};

struct engine_ahead {
	const struct engine_info *info; /* NULL until an event names the engine */
	uint32_t notified;		/* the latest notify's global seqno */
	uint64_t last_ended;		/* a request's number; 0 if a notify came after it */
	struct dispatch ended;		/* the latest dispatch whose request ends */
	int64_t last_in_ns;
};

struct context_ahead {
	uint64_t ctx;	 /* as the events give it */
	uint64_t number; /* as the outputs give it */
	const struct device_info *device;
	struct tracked_context *tracked;
	struct engine_ahead *engine; /* where it last ran */
	struct request_ahead *last_in;
	uint64_t ended_number; /* of its latest request that has both an add and an end */
	uint32_t requests, last_add, seqno_step, ended_seqno;
	bool by_handle, has_add, has_end;
	TAILQ_ENTRY(context_ahead) idle_link;
};

/* Thousands of these wait in the ring, so they are kept small. */
struct request_ahead {
	struct request_ahead *next_in_chain;
	struct context_ahead *context;
	struct tracked_request *tracked;
	struct engine_ahead *engine; /* where it first runs */
	uint32_t seqno, global_seqno;
	/* How many of each have been noted. The ring is too short for wrapping to matter. */
	uint16_t events, outs, wait_ends;
	bool job, added, dispatched, ends, has_completed_out;
	uint64_t number, handle;
	const struct task *task;
	struct dispatch dispatch;
	int64_t first_ns;
	int64_t saved_ns;   /* the `out` that ends its context save, or 0 */
	int64_t next_in_ns; /* the `in` of another request of its context after its own, or 0 */
};

/* Whether a completion of the request lies within the look-ahead. */
static inline bool ahead_shows_end(const struct request_ahead *request)
{
	const struct context_ahead *context = request->context;
	uint32_t notified = request->engine->notified;

	if (request->ends || request->job)
		return request->ends;
	return (context->has_end && seqno_reached(context->ended_seqno, request->seqno)) ||
	       (request->global_seqno && notified &&
		seqno_reached(notified, request->global_seqno));
}

/* A context's jobs end in order, so a job whose successor ends first has lost its own end. */
static inline bool ahead_shows_end_lost(const struct request_ahead *request)
{
	return request->job && !request->ends && request->context->ended_number > request->number;
}

#endif
