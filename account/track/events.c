#include "account/track/events.h"

#include "account/track/engine/model.h"
#include "account/track/engine/notify.h"
#include "account/track/request/loss.h"
#include "account/track/request/state.h"
#include "account/track/scheduler/jobs.h"
#include "account/track/scheduler/resets.h"

/* The events of an ignored engine do not widen the window, so no total runs past its end. */
static inline void move_clock(struct tracker *tracker, const struct tracked_engine *engine,
			      int64_t time_ns)
{
	struct meter *meter = &tracker->occupancy.meter;
	struct window *window = &tracker->records->overview.window;

	meter->now_ns = time_ns;
	if (engine->ignored)
		return;
	window_see_event(window, time_ns);
	meter->clock_ns = window_elapsed(window, time_ns);
}

COLD static void give_step(struct tracker *tracker, const struct event *event,
			   const struct tracked_request *request)
{
	static const enum step_kind kinds[] = {
		[EVENT_ADD] = STEP_ADD,
		[EVENT_SUBMIT] = STEP_SUBMIT,
		[EVENT_EXECUTE] = STEP_EXECUTE,
		[EVENT_UNSUBMIT] = STEP_UNSUBMIT,
		[EVENT_IN] = STEP_IN,
		[EVENT_OUT] = STEP_OUT,
		[EVENT_RETIRE] = STEP_RETIRE,
		[EVENT_WAIT_BEGIN] = STEP_WAIT_BEGIN,
		[EVENT_WAIT_END] = STEP_WAIT_END,
		[EVENT_RUN] = STEP_RUN,
		[EVENT_SIGNAL] = STEP_SIGNAL,
		[EVENT_NOTIFY] = STEP_NOTIFY,
		[EVENT_FENCE_WAIT_BEGIN] = STEP_FENCE_WAIT_BEGIN,
		[EVENT_FENCE_WAIT_END] = STEP_FENCE_WAIT_END,
	};
	struct tracked_engine *named = &tracker->engines.all[event->engine];
	struct step step = {
		.kind = kinds[event->kind],
		.time_ns = event->time_ns,
		.thread = overview_disclose(&tracker->records->overview, event_thread(event)),
		.request = request ? &request->id : NULL,
		.event_engine = event_names_engine(event->kind) ? named->engine : NULL,
		.global_seqno =
			event->flags & (EVENT_JOB | EVENT_ON_RING) ? 0 : event->gpu.global_seqno,
		.is_in_second_port = event->flags & EVENT_SECOND_PORT,
		.is_unfinished = event->flags & EVENT_UNFINISHED,
	};

	if (event->kind == EVENT_IN)
		engines_use(&tracker->engines, named);
	RECORDS_GIVE(tracker->records, step, &step);
}

FLATTEN static struct tracked_request *begin(struct tracker *tracker, const struct event *event,
					     struct request_ahead *ahead)
{
	struct tracked_request *request = request_new(tracker, ahead);

	lookup_prefetch(&tracker->notes->lookup, event);
	if (RECORDS_WANTED(tracker->records, step))
		give_step(tracker, event, request);
	if (!request_is_already_completed(request))
		move_clock(tracker, request->engine, event->time_ns);
	request_begin(tracker, request);
	return request;
}

/* The event's request, which is begun if this is its first event. */
static inline struct tracked_request *request_of(struct tracker *tracker, const struct event *event,
						 struct request_ahead *ahead)
{
	if (!ahead->tracked)
		return begin(tracker, event, ahead);
	if (RECORDS_WANTED(tracker->records, step))
		give_step(tracker, event, ahead->tracked);
	return ahead->tracked;
}

static inline void dispatch(struct tracker *tracker, const struct event *event,
			    struct tracked_request *request)
{
	request_dispatch(tracker, request, &tracker->engines.all[event->engine]);
	if (event->gpu.global_seqno)
		notify_renumber(request, event->gpu.global_seqno);
}

static inline void see_in(struct tracker *tracker, const struct event *event,
			  struct tracked_request *request)
{
	struct tracked_engine *engine = &tracker->engines.all[event->engine];

	if (state_is_in_flight(request)) {
		if (!tracked_engine_has(engine, EVENT_EXECUTE))
			request_dispatch_run(tracker, request, engine);
		dispatch(tracker, event, request);
	}

	struct tracked_request *without_out = model_find_missing_out(request);

	if (without_out)
		loss_suspect(tracker->records, without_out, without_out->last_event_ns);

	struct tracked_engine *left = ports_see_in(request, engine, event);

	if (left)
		occupancy_update(&tracker->occupancy, left);
}

static inline void see_out(struct tracker *tracker, const struct event *event,
			   struct tracked_request *request)
{
	bool completed = !(event->flags & EVENT_UNFINISHED);

	if (completed && state_is_in_flight(request))
		request_complete(tracker, request, COMPLETION_OUT);
	request->outs++;
	ports_see_out(request, &tracker->engines.all[event->engine], completed);
	if (request->state == STATE_SAVING && completed &&
	    event->time_ns >= request->ahead->saved_ns)
		request_end_save(tracker, request->engine);
}

/* A signal or a retire is part of the window only where it is the completion. */
static inline void see_end(struct tracker *tracker, const struct event *event,
			   struct tracked_request *request)
{
	if (!state_is_in_flight(request))
		return;
	move_clock(tracker, request->engine, event->time_ns);
	if (event->kind == EVENT_RETIRE)
		tracker->records->overview.late_completions +=
			notify_was_missed(request, event->gpu.global_seqno);
	request_complete(tracker, request,
			 event->kind == EVENT_SIGNAL ? COMPLETION_SIGNAL : COMPLETION_RETIRE);
}

/* After these, another request may hold the engine. */
static inline void see_engine_event(struct tracker *tracker, const struct event *event,
				    struct tracked_request *request)
{
	struct tracked_engine *named = &tracker->engines.all[event->engine];

	if (event->kind == EVENT_IN) {
		see_in(tracker, event, request);
	} else if (event->kind == EVENT_OUT) {
		see_out(tracker, event, request);
	} else if (event->kind == EVENT_UNSUBMIT) {
		model_unsubmit(request);
	} else if (state_is_in_flight(request)) {
		dispatch(tracker, event, request);
		model_resubmit(request);
	}
	occupancy_update(&tracker->occupancy, request->engine);
	if (named != request->engine)
		occupancy_update(&tracker->occupancy, named);
}

static inline void see_wait(struct tracker *tracker, const struct event *event,
			    struct tracked_request *request)
{
	/* A wait that is tied to no job is dropped unless its end is in sight. */
	tracker->records->overview.late_completions += request->ahead->only_waited &&
						       !request->ahead->wait_ends &&
						       !tracker->notes->are_complete;
	if (EVENT_BIT(event->kind) & WAIT_BEGIN_EVENTS)
		waits_begin(&tracker->waits, request, event_thread(event));
	else
		waits_end(&tracker->waits, request, event_thread(event));
}

static inline void see_request_event(struct tracker *tracker, const struct ring_entry *entry)
{
	const struct event *event = &entry->event;
	struct tracked_request *request = request_of(tracker, event, entry->request);

	if (event->kind == EVENT_SIGNAL || event->kind == EVENT_RETIRE) {
		see_end(tracker, event, request);
	} else {
		move_clock(tracker, request->engine, event->time_ns);
		request->last_event_ns = event->time_ns;
	}
	if (EVENT_BIT(event->kind) &
	    (DISPATCH_EVENTS | EVENT_BIT(EVENT_OUT) | EVENT_BIT(EVENT_UNSUBMIT)))
		see_engine_event(tracker, event, request);
	else if (event->kind == EVENT_SUBMIT && state_is_in_flight(request))
		request_submit(tracker, request);
	else if (EVENT_BIT(event->kind) & (WAIT_BEGIN_EVENTS | WAIT_END_EVENTS))
		see_wait(tracker, event, request);
	occupancy_publish(&tracker->occupancy, request->engine);
	request->events++;
	request_put(tracker, request);
}

static void see_frequency(struct tracker *tracker, const struct driver *driver, int64_t time_ns,
			  uint32_t mhz)
{
	struct occupancy *occupancy = &tracker->occupancy;
	struct overview *overview = &tracker->records->overview;

	if (!overview->has_frequency || driver != tracker->engines.frequency_driver)
		return;
	meter_set_frequency(&occupancy->meter, window_elapsed(&overview->window, time_ns), mhz);
	if (tracker->records->wants_states)
		settle_add(&occupancy->settle, &(struct unsettled){ { .time_ns = time_ns }, mhz });
	records_give_mark(tracker->records,
			  &(struct mark){ .kind = MARK_FREQUENCY, .time_ns = time_ns, .mhz = mhz });
}

static void see_job_step(struct tracker *tracker, const struct event *event,
			 struct tracked_request *job)
{
	move_clock(tracker, job->engine, event->time_ns);
	if (event->kind == EVENT_ADD) {
		job->last_event_ns = event->time_ns;
		jobs_see_push(tracker, job);
	} else if (event->kind == EVENT_RUN) {
		job->last_event_ns = event->time_ns;
		job->runner = event_thread(event);
		if (job_of(job->ahead)->mhz)
			see_frequency(tracker, job->engine->info->driver, event->time_ns,
				      job_of(job->ahead)->mhz);
		jobs_see_run(tracker, job, &tracker->engines.all[event->engine]);
		occupancy_update(&tracker->occupancy, job->engine);
	} else if (jobs_is_cancelled(job)) {
		request_cancel(tracker, job);
	} else {
		loss_check_signal(job, event);
		request_complete(tracker, job, COMPLETION_SIGNAL);
	}
}

/* A push, a run or a signal is for each engine of a parallel job. */
static void see_job_event(struct tracker *tracker, const struct ring_entry *entry)
{
	for (struct job_ahead *ahead = job_of(entry->request), *next; ahead; ahead = next) {
		struct tracked_request *job = request_of(tracker, &entry->event, &ahead->request);

		next = ahead->next_sibling;
		/*
		 * The look-ahead counts events only for the first sibling. Lowering the count of
		 * another keeps it from being freed before the request_put() below.
		 */
		job->events -= &ahead->request != entry->request;
		if (state_is_in_flight(job))
			see_job_step(tracker, &entry->event, job);
		occupancy_publish(&tracker->occupancy, job->engine);
		job->events++;
		request_put(tracker, job);
	}
}

static void submit_ready_jobs(struct tracker *tracker, int64_t time_ns)
{
	for (int64_t ready_ns; (ready_ns = heap_first_key(&tracker->due_jobs)) <= time_ns;) {
		struct tracked_request *job = heap_take(&tracker->due_jobs);

		move_clock(tracker, job->engine, max_ns(ready_ns, tracker->occupancy.meter.now_ns));
		jobs_submit(tracker, job);
	}
}

static void see_notify(struct tracker *tracker, const struct event *event)
{
	struct tracked_engine *engine = &tracker->engines.all[event->engine];

	if (RECORDS_WANTED(tracker->records, step))
		give_step(tracker, event, NULL);
	for (struct tracked_request *request; (request = notify_next_reached(engine, event));) {
		move_clock(tracker, engine, event->time_ns);
		request_complete(tracker, request, COMPLETION_NOTIFY);
	}
}

static void see_activity(struct tracker *tracker, const struct event *event)
{
	struct tracked_engine *engine = &tracker->engines.all[event->engine];

	if (!engine->engine->used && engine->info->kind == ENGINE_REAL)
		engines_use(&tracker->engines, engine);
	move_clock(tracker, engine, event->time_ns);
}

/* An event that names no request. */
FLATTEN static void see_other(struct tracker *tracker, const struct event *event)
{
	struct overview *overview = &tracker->records->overview;
	struct mark mark = { .time_ns = event->time_ns };

	switch (event->kind) {
	case EVENT_SIGNAL:
		if (event->flags & EVENT_USER_QUEUE)
			loss_see_user_queue(overview, event->time_ns);
		if (RECORDS_WANTED(tracker->records, any_request))
			blockers_see_signal(&tracker->last_signal, &tracker->notes->lookup, event);
		return;
	case EVENT_NOTIFY:
		see_notify(tracker, event);
		return;
	case EVENT_LOST:
	case EVENT_MALFORMED:
		loss_see_event(tracker->records, event);
		return;
	case EVENT_RESET:
		resets_see_event(overview, tracker->notes, event);
		return;
	case EVENT_FREQUENCY:
		see_frequency(tracker, event->frequency.driver, event->time_ns,
			      event->frequency.mhz);
		return;
	case EVENT_COUNTER:
		counters_see_reading(&tracker->counters, overview, tracker->engines.all, event);
		return;
	case EVENT_VBLANK:
		mark.kind = MARK_VBLANK;
		mark.crtc = event->vblank.crtc;
		mark.frame = event->vblank.sequence;
		break;
	case EVENT_MARK:
		window_see_mark(&overview->window, event->time_ns, event->mark.text);
		mark.kind = MARK_TEXT;
		mark.thread = event_thread(event);
		mark.text = event->mark.text;
		if (!selection_limits_clients(overview->selection) ||
		    overview_disclose(overview, event_thread(event)))
			break;
		event_release(event);
		return;
	default:
		return;
	}
	records_give_mark(tracker->records, &mark);
	event_release(event);
}

static inline void take(struct tracker *tracker, const struct ring_entry *entry)
{
	/* Entries and their requests leave the cache between the two passes. */
	memory_prefetch(entry, sizeof(*entry) * 3 * RING_MARGIN);
	memory_prefetch(entry[RING_MARGIN].request, 0);
	memory_prefetch(entry[RING_MARGIN].request, sizeof(struct request_ahead) - 1);
	if (entry->request)
		see_request_event(tracker, entry);
	else if (entry->event.kind == EVENT_ACTIVITY)
		see_activity(tracker, &entry->event);
	else if (entry->event.kind >= EVENT_SIGNAL)
		see_other(tracker, &entry->event);
}

FLATTEN static void take_all(struct tracker *tracker, const struct ring_entry *entry, size_t count)
{
	for (const struct ring_entry *end = entry + count; entry < end; entry++)
		take(tracker, entry);
}

static bool is_job_event(const struct ring_entry *entry)
{
	return entry->request && entry->request->job &&
	       ((entry->event.flags & EVENT_JOB) || entry->event.kind == EVENT_SIGNAL);
}

void events_take(struct tracker *tracker, const struct ring_entry *entry, size_t count)
{
	if (!tracker->notes->kinds.has_jobs) {
		take_all(tracker, entry, count);
		return;
	}
	for (const struct ring_entry *end = entry + count; entry < end; entry++) {
		submit_ready_jobs(tracker, entry->event.time_ns);
		if (is_job_event(entry))
			see_job_event(tracker, entry);
		else
			take_all(tracker, entry, 1);
	}
}
