#include "account/track/lookahead.h"

#include <inttypes.h>
#include <stdlib.h>

#define REORDER_EVENTS 4096
#define LIVE_REORDER_NS (300 * NS_PER_MS)
#define LIVE_LOOKAHEAD_NS (1500 * NS_PER_MS)

/* No recording that matters goes so long between its first two events, or its last two. */
#define LONE_NS (900 * NS_PER_S)

/* A placement follows its run at once, but for what other processors trace in between. */
#define PLACE_SEARCH_EVENTS 256

_Static_assert(REORDER_EVENTS + LOOKAHEAD_EVENTS + BATCH_EVENTS <= RING_ENTRIES,
	       "the ring is too small");

void lookahead_init(struct lookahead *lookahead, const struct catalog *catalog, struct error *error)
{
	lookahead->ring = memory_large((RING_ENTRIES + RING_MARGIN) * sizeof(*lookahead->ring));
	lookahead->catalog = catalog;
	lookup_init(&lookahead->lookup, error);
}

static void note_dispatch_order(struct lookahead *lookahead, struct request_ahead *request,
				int64_t time_ns)
{
	request->dispatch = (struct dispatch){ ++lookahead->last_dispatch, time_ns };
}

static void note_engine(struct request_ahead *request, struct engine_ahead *engine)
{
	request->context->engine = request->engine = engine;
}

static void note_add(struct lookahead *lookahead, const struct event *event,
		     struct request_ahead *request)
{
	struct context_ahead *context = request->context;
	uint32_t step = event->seqno - context->last_add;

	request->added = true;
	request->task = event->task;
	if (!request->dispatched)
		note_dispatch_order(lookahead, request, event->time_ns);
	if (context->has_add && !seqno_reached(context->last_add, event->seqno) &&
	    (!context->seqno_step || step < context->seqno_step))
		context->seqno_step = step;
	/* The context's number is being used afresh. */
	if (context->has_end && seqno_reached(context->ended_seqno, event->seqno) && !request->ends)
		context->has_end = false;
	context->has_add = true;
	context->last_add = event->seqno;
}

static inline void note_dispatch(struct lookahead *lookahead, const struct event *event,
				 struct request_ahead *request, struct engine_ahead *engine)
{
	if (request->dispatched)
		return;
	request->dispatched = true;
	note_dispatch_order(lookahead, request, event->time_ns);
	if (engine->info->kind != ENGINE_UNPLACED)
		note_engine(request, engine);
}

static void note_in(const struct event *event, struct request_ahead *request,
		    struct engine_ahead *engine)
{
	struct context_ahead *context = request->context;

	if (context->last_in && context->last_in != request)
		context->last_in->next_in_ns = event->time_ns;
	context->last_in = request;
	context->engine = engine;
	engine->last_in_ns = event->time_ns;
}

static void note_end(const struct lookahead *lookahead, struct request_ahead *request,
		     struct engine_ahead *engine)
{
	struct context_ahead *context = request->context;

	if (!ahead_shows_end(request))
		engine->last_ended = request->number;
	request->ends = true;
	if (!context->has_end || seqno_reached(request->seqno, context->ended_seqno))
		context->ended_seqno = request->seqno;
	context->has_end = true;
	if (request->added && request->number > context->ended_number)
		context->ended_number = request->number;
	if (request->dispatch.order > engine->ended.order &&
	    (request->dispatched ||
	     !(lookahead->device_kinds[engine->info->device->index] & DISPATCH_EVENTS)))
		engine->ended = request->dispatch;
}

static void note_out(const struct lookahead *lookahead, const struct event *event,
		     struct request_ahead *request, struct engine_ahead *engine)
{
	request->outs++;
	if (event->flags & EVENT_UNFINISHED)
		return;
	/* Only the engine's latest request to end has a context save. */
	if (engine->last_ended ? engine->last_ended == request->number
			       : request->global_seqno && request->global_seqno == engine->notified)
		request->saved_ns = event->time_ns;
	request->has_completed_out = true;
	if (!request->ends)
		note_end(lookahead, request, engine);
}

static struct request_ahead *note_signal(struct lookahead *lookahead, const struct event *event)
{
	struct request_ahead *request = lookup_signalled(&lookahead->lookup, event);

	if (!request)
		return NULL;

	/* A signal names no engine, and a virtual request may have moved from its first. */
	struct engine_ahead *latest = request->context->engine;

	request->events++;
	if (!request->ends)
		note_end(lookahead, request,
			 request->dispatched && !request->job && latest ? latest : request->engine);
	return request;
}

static void note_notify(struct engine_ahead *engine, uint32_t global_seqno)
{
	if (global_seqno != engine->notified)
		engine->last_ended = 0;
	engine->notified = global_seqno;
}

static void note_placement(struct lookahead *lookahead, const struct ring_entry *place)
{
	uint64_t position =
		lookahead->noted + (uint64_t)(place - lookahead_entry(lookahead, lookahead->noted));

	for (size_t left = PLACE_SEARCH_EVENTS; left && position > lookahead->taken; left--) {
		const struct ring_entry *run = lookahead_entry(lookahead, --position);

		if (run->event.kind == EVENT_RUN && run->request &&
		    run->event.task == place->event.task &&
		    run->event.queue == place->event.queue) {
			note_engine(run->request, &lookahead->engines[place->event.engine]);
			return;
		}
	}
}

/* Where two layers report each job, the scheduler's is used if it shows the runs. */
static bool is_of_unused_layer(const struct lookahead *lookahead, const struct event *event)
{
	if (event->flags & EVENT_DUPLICATE)
		return lookahead->has_scheduler_runs;
	return lookahead->has_duplicates && !lookahead->has_scheduler_runs;
}

static inline struct request_ahead *note_request_event(struct lookahead *lookahead,
						       const struct event *event)
{
	struct engine_ahead *engine = &lookahead->engines[event->engine];
	struct request_ahead *request = lookup_request(&lookahead->lookup, event, engine);

	if (!request) {
		lookahead->disorder.doubled++;
		return NULL;
	}
	if (event->global_seqno && !request->job)
		request->global_seqno = event->global_seqno;
	if (engine != request->engine && engine->info->kind == ENGINE_REAL &&
	    request->engine->info->kind == ENGINE_VIRTUAL)
		note_engine(request, engine);
	switch (event->kind) {
	case EVENT_ADD:
		note_add(lookahead, event, request);
		break;
	case EVENT_IN:
		note_in(event, request, engine);
		/* fall through */
	case EVENT_EXECUTE:
	case EVENT_RUN:
		note_dispatch(lookahead, event, request, engine);
		break;
	case EVENT_OUT:
		note_out(lookahead, event, request, engine);
		break;
	case EVENT_RETIRE:
		if (!request->ends)
			note_end(lookahead, request, engine);
		else if (request->dispatched && !lookahead->keeps_retires)
			return NULL; /* most retires come long after the end */
		break;
	default:
		request->wait_ends += event->kind == EVENT_WAIT_END;
	}
	request->events++;
	return request;
}

static inline struct request_ahead *note_event(struct lookahead *lookahead,
					       const struct ring_entry *entry)
{
	const struct event *event = &entry->event;

	if ((event->flags & EVENT_JOB) && is_of_unused_layer(lookahead, event))
		return NULL;
	if (event_names_request(event->kind))
		return note_request_event(lookahead, event);
	if (event->kind == EVENT_SIGNAL)
		return note_signal(lookahead, event);
	if (event->kind == EVENT_NOTIFY)
		note_notify(&lookahead->engines[event->engine], event->global_seqno);
	else if (event->kind == EVENT_PLACE)
		note_placement(lookahead, entry);
	return NULL;
}

FLATTEN static void note_until(struct lookahead *lookahead, uint64_t end)
{
	while (lookahead->noted < end) {
		size_t count = lookahead_run_length(lookahead->noted, end);
		struct ring_entry *entry = lookahead_entry(lookahead, lookahead->noted),
				  *stop = entry + count;

		for (; entry < stop; entry++)
			entry->request = note_event(lookahead, entry);
		lookahead->noted += count;
		lookahead->noted_ns = stop[-1].event.time_ns;
	}
}

static inline uint32_t kind_bit(const struct event *event)
{
	_Static_assert(EVENT_DUPLICATE == 32, "the flag is the offset of the high half");
	return event->kind | (event->flags & EVENT_DUPLICATE);
}

SELDOM static void note_new_kind(struct lookahead *lookahead, const struct event *event)
{
	const struct engine_info *info = &lookahead->catalog->engines[event->engine];
	bool duplicate = event->flags & EVENT_DUPLICATE;
	uint32_t kinds = EVENT_BIT(event->kind);

	lookahead->engine_kinds[event->engine] |= UINT64_C(1) << kind_bit(event);
	if (!event_names_engine(event->kind))
		return;
	lookahead->has_duplicates |= duplicate;
	lookahead->has_scheduler_runs |= !duplicate && event->kind == EVENT_RUN;
	/* A job that is placed here was pushed and run on a stand-in, which may be on no device. */
	if (event->kind == EVENT_PLACE)
		kinds |= EVENT_BIT(EVENT_ADD) | EVENT_BIT(EVENT_RUN);
	lookahead->engines[event->engine].info = info;
	lookahead->device_kinds[info->device->index] |= kinds;
	lookahead->kinds_version++;
}

/* This is done as an event enters, so that a device's kind is known as early as can be. */
static inline void note_kind(struct lookahead *lookahead, const struct event *event)
{
	if (!(lookahead->engine_kinds[event->engine] >> kind_bit(event) & 1))
		note_new_kind(lookahead, event);
}

/* Events of equal time keep the order of their lines. */
static void enter_out_of_order(struct lookahead *lookahead, const struct event *event)
{
	struct disorder *disorder = &lookahead->disorder;
	bool too_late = event->time_ns < lookahead->noted_ns;

	note_kind(lookahead, event);
	if (event->kind != EVENT_LOST && event->kind != EVENT_MALFORMED) {
		disorder->furthest_back_ns =
			max_ns(disorder->furthest_back_ns, lookahead->newest_ns - event->time_ns);
		disorder->too_late += too_late;
		disorder->reordered += !too_late;
	} else if (too_late) {
		ARRAY_PUSH(lookahead->late_losses) = *event;
	}
	if (too_late) {
		event_release(event);
		return;
	}

	uint64_t position = lookahead->entered++;

	for (; position > lookahead->noted &&
	       lookahead_entry(lookahead, position - 1)->event.time_ns > event->time_ns;
	     position--)
		*lookahead_entry(lookahead, position) = *lookahead_entry(lookahead, position - 1);
	lookahead_entry(lookahead, position)->event = *event;
}

/* Returns how many it entered: it stops at one that is out of order, or at the end of the ring. */
FLATTEN static size_t enter_in_order(struct lookahead *lookahead, const struct event *events,
				     size_t count)
{
	const struct event *event = events,
			   *end = event + lookahead_run_length(lookahead->entered,
							       lookahead->entered + count);
	struct ring_entry *entry = lookahead_entry(lookahead, lookahead->entered);
	int64_t newest_ns = lookahead->newest_ns;

	for (; event < end && event->time_ns >= newest_ns; event++, entry++) {
		newest_ns = event->time_ns;
		note_kind(lookahead, event);
		memcpy(&entry->event, event, sizeof(*event));
	}
	lookahead->entered += (size_t)(event - events);
	lookahead->newest_ns = newest_ns;
	return (size_t)(event - events);
}

static void check_lone(struct lookahead *lookahead, uint64_t position, uint64_t neighbour)
{
	const struct event *event = &lookahead_entry(lookahead, position)->event,
			   *other = &lookahead_entry(lookahead, neighbour)->event;

	if (event->kind < EVENT_FREQUENCY && imaxabs(event->time_ns - other->time_ns) > LONE_NS)
		lookahead->disorder.lone_ns = max_ns(event->time_ns, 1);
}

void lookahead_feed(struct lookahead *lookahead, const struct batch *batch)
{
	for (size_t done = 0; done < batch->count;) {
		if (batch->events[done].time_ns >= lookahead->newest_ns)
			done += enter_in_order(lookahead, batch->events + done,
					       batch->count - done);
		else
			enter_out_of_order(lookahead, &batch->events[done++]);
	}
	lookahead->disorder.events = lookahead->entered;
	if (!lookahead->taken && lookahead->entered > 1)
		check_lone(lookahead, 0, 1);
	if (lookahead->entered > REORDER_EVENTS)
		note_until(lookahead, lookahead->entered - REORDER_EVENTS);
	if (lookahead->noted > lookahead->due + LOOKAHEAD_EVENTS)
		lookahead->due = lookahead->noted - LOOKAHEAD_EVENTS;
}

/* The first position from `position` up to `end` whose event is not before `time_ns`. */
static uint64_t position_at(const struct lookahead *lookahead, uint64_t position, uint64_t end,
			    int64_t time_ns)
{
	while (position < end && lookahead_entry(lookahead, position)->event.time_ns < time_ns)
		position++;
	return position;
}

int64_t lookahead_catch_up(struct lookahead *lookahead, int64_t now_ns)
{
	int64_t limit_ns = now_ns - LIVE_LOOKAHEAD_NS;

	note_until(lookahead, position_at(lookahead, lookahead->noted, lookahead->entered,
					  now_ns - LIVE_REORDER_NS));
	lookahead->due = position_at(lookahead, lookahead->due, lookahead->noted, limit_ns);
	return limit_ns;
}

bool lookahead_has_requests(const struct lookahead *lookahead, int64_t from_ns)
{
	for (uint64_t position = lookahead->entered; position > lookahead->taken; position--) {
		const struct event *event = &lookahead_entry(lookahead, position - 1)->event;

		if (event_names_request(event->kind) && event->kind != EVENT_RETIRE)
			return event->time_ns >= from_ns;
	}
	return false;
}

uint64_t lookahead_count_before(const struct lookahead *lookahead, int64_t time_ns)
{
	return position_at(lookahead, lookahead->taken, lookahead->entered, time_ns) -
	       lookahead->taken;
}

void lookahead_drain(struct lookahead *lookahead)
{
	if (lookahead->entered > 1)
		check_lone(lookahead, lookahead->entered - 1, lookahead->entered - 2);
	note_until(lookahead, lookahead->entered);
	lookahead->due = lookahead->entered;
}

void lookahead_release(struct lookahead *lookahead)
{
	for (; lookahead->taken < lookahead->entered; lookahead->taken++)
		event_release(&lookahead_entry(lookahead, lookahead->taken)->event);
	free(lookahead->ring);
	free(lookahead->late_losses.items);
	lookup_release(&lookahead->lookup);
}
