#include "account/track/tracker.h"

#include <stdlib.h>

#include "account/track/loss.h"
#include "account/track/model.h"
#include "account/track/notify.h"
#include "account/track/state.h"

void tracker_init(struct tracker *tracker, struct lookahead *lookahead,
		  const struct selection *selection, struct error *error)
{
	struct requests *requests = &tracker->requests;

	tracker->lookahead = lookahead;
	tracker->sink.overview.selection = selection;
	window_init(&tracker->sink.overview.window, selection);
	tracker->engines.overview = &tracker->sink.overview;
	tracker->engines.error = error;
	requests->sink = requests->occupancy.sink = &tracker->sink;
	requests->engines = &tracker->engines;
	requests->lookup = &lookahead->lookup;
	requests->waits = (struct waits){ &requests->occupancy.meter, .sink = &tracker->sink };
	TAILQ_INIT(&requests->occupancy.meter.unconfirmed);
}

/* The events of an ignored engine do not widen the window, so no total runs past its end. */
static inline void move_clock(struct tracker *tracker, const struct tracked_engine *engine,
			      int64_t time_ns)
{
	struct meter *meter = &tracker->requests.occupancy.meter;
	struct window *window = &tracker->sink.overview.window;

	meter->now_ns = time_ns;
	if (engine->ignored)
		return;
	window_see_event(window, time_ns);
	meter->clock_ns = window_elapsed(window, time_ns);
}

SELDOM static void tell_step(struct tracker *tracker, const struct event *event,
			     const struct tracked_request *request)
{
	struct tracked_engine *named = &tracker->engines.all[event->engine];
	struct step step = { event, event->kind == EVENT_SIGNAL ? NULL : named->engine,
			     request ? &request->id : NULL,
			     request ? request->engine->engine : NULL };

	if (event->kind == EVENT_IN)
		engines_use(&tracker->engines, named);
	SINK_TELL(&tracker->sink, step, &step);
}

FLATTEN static struct tracked_request *begin(struct tracker *tracker,
					     const struct ring_entry *entry)
{
	struct tracked_request *request = request_new(&tracker->requests, entry->request);

	if (tracker->sink.wants_steps)
		tell_step(tracker, &entry->event, request);
	if (!request_is_already_completed(request))
		move_clock(tracker, request->engine, entry->event.time_ns);
	request_begin(&tracker->requests, request);
	return request;
}

/* The entry's request, which is begun if this is its first event. */
static inline struct tracked_request *request_of(struct tracker *tracker,
						 const struct ring_entry *entry)
{
	if (!entry->request->tracked)
		return begin(tracker, entry);
	if (tracker->sink.wants_steps)
		tell_step(tracker, &entry->event, entry->request->tracked);
	return entry->request->tracked;
}

/* The same for an event that is always part of the window. */
static inline struct tracked_request *step_to(struct tracker *tracker,
					      const struct ring_entry *entry)
{
	struct tracked_request *request = request_of(tracker, entry);

	move_clock(tracker, request->engine, entry->event.time_ns);
	request->last_event_ns = entry->event.time_ns;
	return request;
}

static inline struct tracked_engine *engine_of(struct tracker *tracker, const struct event *event)
{
	return &tracker->engines.all[event->engine];
}

SELDOM static void update_other_engine(struct tracker *tracker, struct tracked_engine *engine)
{
	occupancy_update(&tracker->requests.occupancy, engine);
}

/* After an event by which another request may hold an engine. */
static inline void update_engines(struct tracker *tracker, const struct tracked_request *request,
				  struct tracked_engine *named)
{
	occupancy_update(&tracker->requests.occupancy, request->engine);
	if (named != request->engine)
		update_other_engine(tracker, named);
}

static inline void see_submit(struct tracker *tracker, struct tracked_request *request)
{
	if (state_is_in_flight(request))
		request_submit(&tracker->requests, request);
	occupancy_publish(&tracker->requests.occupancy, request->engine);
}

static inline void dispatch(struct tracker *tracker, const struct event *event,
			    struct tracked_request *request)
{
	request_dispatch(&tracker->requests, request, engine_of(tracker, event));
	if (event->global_seqno)
		notify_renumber(request, event->global_seqno);
}

static inline void see_execute(struct tracker *tracker, const struct event *event,
			       struct tracked_request *request)
{
	if (state_is_in_flight(request))
		dispatch(tracker, event, request);
	update_engines(tracker, request, engine_of(tracker, event));
}

static void see_run(struct tracker *tracker, const struct event *event,
		    struct tracked_request *request)
{
	struct requests *requests = &tracker->requests;

	if (!state_is_in_flight(request))
		return;
	request->runner = event->task;
	request_submit(requests, request);
	request_dispatch(requests, request,
			 request_placed_engine(requests, request->ahead, request->engine->engine,
					       engine_of(tracker, event)));
	update_engines(tracker, request, engine_of(tracker, event));
}

static inline void see_in(struct tracker *tracker, const struct event *event,
			  struct tracked_request *request)
{
	struct tracked_engine *engine = engine_of(tracker, event);

	if (state_is_in_flight(request)) {
		if (!device_has(engine->engine->device, EVENT_EXECUTE))
			request_dispatch_run(&tracker->requests, request, engine);
		dispatch(tracker, event, request);
	}

	struct tracked_request *without_out = model_find_missing_out(request);

	if (without_out)
		loss_suspect(&tracker->sink, without_out, without_out->last_event_ns);

	struct tracked_engine *left = ports_see_in(request, engine, event);

	if (left)
		update_other_engine(tracker, left);
	update_engines(tracker, request, engine);
}

static inline void see_out(struct tracker *tracker, const struct event *event,
			   struct tracked_request *request)
{
	bool completed = !(event->flags & EVENT_UNFINISHED);

	if (completed && state_is_in_flight(request))
		request_complete(&tracker->requests, request, COMPLETION_OUT);
	request->outs++;
	ports_see_out(request, engine_of(tracker, event), completed);
	if (request->state == STATE_SAVING && completed &&
	    event->time_ns >= request->ahead->saved_ns)
		request_end_save(&tracker->requests, request->engine);
	update_engines(tracker, request, engine_of(tracker, event));
}

/* A signal or a retire is part of the window only where it is the completion. */
static inline void see_end(struct tracker *tracker, const struct event *event,
			   struct tracked_request *request)
{
	if (!state_is_in_flight(request))
		return;
	move_clock(tracker, request->engine, event->time_ns);
	if (event->kind == EVENT_SIGNAL)
		loss_check_signal(request, event);
	else
		tracker->sink.overview.late_completions +=
			notify_was_missed(request, event->global_seqno);
	request_complete(&tracker->requests, request,
			 event->kind == EVENT_SIGNAL ? COMPLETION_SIGNAL : COMPLETION_RETIRE);
}

static void see_wait(struct tracker *tracker, const struct event *event,
		     struct tracked_request *request)
{
	if (event->kind == EVENT_WAIT_BEGIN)
		waits_begin(&tracker->requests.waits, request, event->task);
	else
		waits_end(&tracker->requests.waits, request, event->task);
	occupancy_publish(&tracker->requests.occupancy, request->engine);
}

static inline void see_request_event(struct tracker *tracker, const struct ring_entry *entry)
{
	const struct event *event = &entry->event;

	switch (event->kind) {
	case EVENT_ADD:
		occupancy_publish(&tracker->requests.occupancy, step_to(tracker, entry)->engine);
		break;
	case EVENT_SUBMIT:
		see_submit(tracker, step_to(tracker, entry));
		break;
	case EVENT_EXECUTE:
		see_execute(tracker, event, step_to(tracker, entry));
		break;
	case EVENT_RUN:
		see_run(tracker, event, step_to(tracker, entry));
		break;
	case EVENT_IN:
		see_in(tracker, event, step_to(tracker, entry));
		break;
	case EVENT_OUT:
		see_out(tracker, event, step_to(tracker, entry));
		break;
	case EVENT_WAIT_BEGIN:
	case EVENT_WAIT_END:
		see_wait(tracker, event, step_to(tracker, entry));
		break;
	default:
		see_end(tracker, event, request_of(tracker, entry));
		break;
	}
	entry->request->tracked->events++;
	request_put(&tracker->requests, entry->request->tracked);
}

static void see_notify(struct tracker *tracker, const struct event *event)
{
	struct tracked_engine *engine = &tracker->engines.all[event->engine];

	if (tracker->sink.wants_steps)
		tell_step(tracker, event, NULL);
	for (struct tracked_request *request; (request = notify_next_reached(engine, event));) {
		move_clock(tracker, engine, event->time_ns);
		request_complete(&tracker->requests, request, COMPLETION_NOTIFY);
	}
}

static void see_activity(struct tracker *tracker, const struct event *event)
{
	struct tracked_engine *engine = &tracker->engines.all[event->engine];

	if (!engine->engine->used && engine->engine->info->kind == ENGINE_REAL)
		engines_use(&tracker->engines, engine);
	move_clock(tracker, engine, event->time_ns);
}

static void see_frequency(struct tracker *tracker, const struct event *event)
{
	struct occupancy *occupancy = &tracker->requests.occupancy;
	struct overview *overview = &tracker->sink.overview;

	overview->has_frequencies = true;
	meter_set_frequency(&occupancy->meter, window_elapsed(&overview->window, event->time_ns),
			    event->mhz);
	if (tracker->sink.wants_states)
		settle_add(&occupancy->settle,
			   &(struct unsettled){ { .time_ns = event->time_ns }, event->mhz });
}

/* An event that names no request. */
FLATTEN static void see_other(struct tracker *tracker, const struct event *event)
{
	struct mark mark = { .time_ns = event->time_ns };

	switch (event->kind) {
	case EVENT_NOTIFY:
		see_notify(tracker, event);
		return;
	case EVENT_LOST:
	case EVENT_MALFORMED:
		loss_see_event(&tracker->sink, event);
		return;
	case EVENT_FREQUENCY:
		see_frequency(tracker, event);
		mark.kind = MARK_FREQUENCY;
		mark.mhz = event->mhz;
		break;
	case EVENT_VBLANK:
		mark.kind = MARK_VBLANK;
		mark.crtc = event->crtc;
		mark.frame = event->seqno;
		break;
	case EVENT_MARK:
		window_see_mark(&tracker->sink.overview.window, event->time_ns, event->text);
		mark.kind = MARK_TEXT;
		mark.text = event->text;
		break;
	default:
		return;
	}
	SINK_TELL(&tracker->sink, mark, &mark);
	event_release(event);
}

/* Confirms the jobs whose completion is this request's end, which the look-ahead has just met. */
static void confirm_ended(struct occupancy *occupancy, const struct request_ahead *ended)
{
	const struct tracked_context *context = ended->context->tracked;
	struct tracked_request *request = ended->job ? NULL : TAILQ_FIRST(&context->requests);

	for (; request && context->unconfirmed && seqno_reached(ended->seqno, request->id.seqno);
	     request = TAILQ_NEXT(request, context_link))
		if (request->unconfirmed)
			occupancy_confirm(occupancy, request);
	if (ended->tracked && ended->tracked->unconfirmed)
		occupancy_confirm(occupancy, ended->tracked);
}

static bool needs_preview(const struct tracker *tracker)
{
	for (size_t i = 0; i < tracker->sink.overview.engine_count; i++)
		if (tracker->engines.all[i].engine && model_previews(&tracker->engines.all[i]))
			return true;
	return !TAILQ_EMPTY(&tracker->requests.occupancy.meter.unconfirmed);
}

/* Reads what the look-ahead has newly learnt about requests that are tracked already. */
static void preview(struct tracker *tracker)
{
	const struct lookahead *lookahead = tracker->lookahead;

	for (uint64_t position = needs_preview(tracker) ? tracker->previewed : lookahead->noted;
	     position < lookahead->noted; position++) {
		const struct request_ahead *ahead = lookahead_entry(lookahead, position)->request;

		if (!ahead || !ahead->context->tracked)
			continue;
		if (ahead->tracked && state_is_in_flight(ahead->tracked))
			model_preview(ahead->tracked);
		if (ahead->ends && ahead->context->tracked->unconfirmed)
			confirm_ended(&tracker->requests.occupancy, ahead);
	}
	tracker->previewed = lookahead->noted;
}

static void forget_stale_contexts(struct requests *requests)
{
	for (struct context_ahead *stale; (stale = lookup_stale_context(requests->lookup));) {
		loss_finish_context(stale->tracked);
		ports_forget_context(stale->tracked);
		pool_give(&requests->context_pool, stale->tracked);
		lookup_forget_context(requests->lookup, stale);
	}
}

FLATTEN static void take_entries(struct tracker *tracker, const struct ring_entry *entry,
				 size_t count)
{
	for (const struct ring_entry *end = entry + count; entry < end; entry++) {
		/* A request leaves the cache between the two passes. */
		__builtin_prefetch(entry[RING_MARGIN].request);
		if (entry->request)
			see_request_event(tracker, entry);
		else if (entry->event.kind == EVENT_ACTIVITY)
			see_activity(tracker, &entry->event);
		else if (entry->event.kind >= EVENT_NOTIFY)
			see_other(tracker, &entry->event);
	}
}

void tracker_run(struct tracker *tracker)
{
	struct lookahead *lookahead = tracker->lookahead;

	engines_update(&tracker->engines, lookahead);
	for (size_t i = 0; i < lookahead->late_losses.count; i++)
		loss_see_event(&tracker->sink, &lookahead->late_losses.items[i]);
	lookahead->late_losses.count = 0;
	preview(tracker);
	while (lookahead->taken < lookahead->due) {
		size_t count = lookahead_run_length(lookahead->taken, lookahead->due);

		take_entries(tracker, lookahead_entry(lookahead, lookahead->taken), count);
		lookahead->taken += count;
	}
	forget_stale_contexts(&tracker->requests);
}

void tracker_settle(struct tracker *tracker, int64_t until_ns)
{
	struct occupancy *occupancy = &tracker->requests.occupancy;
	int64_t time_ns = max_ns(until_ns, tracker->sink.overview.window.last_event_ns);

	if (!tracker->sink.wants_states)
		return;
	/* A request's record follows its context save, though it was done before. */
	for (size_t i = 0; i < tracker->sink.overview.engine_count; i++)
		if (tracker->engines.all[i].saving)
			time_ns = min_ns(time_ns, tracker->engines.all[i].saving->done_ns);
	(until_ns == UNKNOWN ? settle_confirmed : settle_until)(
		&occupancy->settle, &tracker->sink, &occupancy->meter.unconfirmed, time_ns);
}

static int compare_numbers(const void *a, const void *b)
{
	uint64_t left = (*(struct tracked_request *const *)a)->id.number,
		 right = (*(struct tracked_request *const *)b)->id.number;

	return (left > right) - (left < right);
}

static void finish_requests(struct requests *requests)
{
	ARRAY(struct tracked_request *) in_flight = { 0 };
	const struct context_ahead *context;
	struct tracked_request *request;

	for (size_t position = 0; (context = map_next(&requests->lookup->contexts, &position));) {
		TAILQ_FOREACH(request, &context->tracked->requests, context_link)
			ARRAY_PUSH(in_flight) = request;
		loss_finish_context(context->tracked);
	}
	if (in_flight.count)
		qsort(in_flight.items, in_flight.count, sizeof(struct tracked_request *),
		      compare_numbers);
	for (size_t i = 0; i < in_flight.count; i++)
		request_cut_off(requests, in_flight.items[i]);
	free(in_flight.items);
}

bool tracker_finish(struct tracker *tracker)
{
	struct overview *overview = &tracker->sink.overview;
	struct meter *meter = &tracker->requests.occupancy.meter;
	struct error *error = tracker->engines.error;

	if (error->status || !overview->requests || !engines_check_selection(&tracker->engines) ||
	    !window_close(&overview->window, error))
		return false;
	meter->now_ns = max_ns(meter->now_ns, overview->window.end_ns);
	meter->clock_ns = window_elapsed(&overview->window, overview->window.end_ns);
	finish_requests(&tracker->requests);
	for (size_t i = 0; i < overview->engine_count; i++)
		if (tracker->engines.all[i].engine)
			meter_read(meter, &tracker->engines.all[i]);
	overview->gpu = meter->gpu.usage;
	overview->disorder = tracker->lookahead->disorder;
	return true;
}

void tracker_release(struct tracker *tracker)
{
	struct requests *requests = &tracker->requests;

	engines_release(&tracker->engines);
	meter_release(&requests->occupancy.meter);
	pool_release(&requests->pool);
	pool_release(&requests->context_pool);
	pool_release(&requests->waits.pool);
	free(requests->occupancy.settle.held.items);
	free(tracker->sink.observers.items);
}
