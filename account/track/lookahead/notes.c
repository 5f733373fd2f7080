#include "account/track/lookahead/notes.h"

#include "account/track/scheduler/handles.h"
#include "account/track/scheduler/hardware.h"

/* The thread that runs a job hands it to the firmware this soon, unless it is preempted. */
#define PLACED_WITHIN_NS NS_PER_MS

void notes_init(struct notes *notes, const struct catalog *catalog, struct error *error)
{
	notes->kinds.catalog = catalog;
	lookup_init(&notes->lookup, error);
}

static void note_dispatch_order(struct notes *notes, struct request_ahead *request, int64_t time_ns)
{
	request->dispatch = (struct dispatch){ ++notes->last_dispatch, time_ns };
}

static void note_engine(struct request_ahead *request, struct engine_ahead *engine)
{
	request->context->engine = request->engine = engine;
}

static void note_side_by_side(struct notes *notes, struct engine_ahead *engine)
{
	notes->kinds.version += !engine->side_by_side;
	engine->side_by_side = true;
}

static void note_add(struct notes *notes, const struct event *event, struct request_ahead *request)
{
	struct context_ahead *context = request->context;
	uint32_t step = event->gpu.seqno - context->last_add;

	request->added = true;
	request->thread = event_thread(event);
	if (!request->dispatched)
		note_dispatch_order(notes, request, event->time_ns);
	if (context->has_add && !seqno_reached(context->last_add, event->gpu.seqno) &&
	    (!context->seqno_step || step < context->seqno_step))
		context->seqno_step = step;
	/* The context's number is being used afresh. */
	if (context->has_end && seqno_reached(context->ended_seqno, event->gpu.seqno) &&
	    !request->ends)
		context->has_end = false;
	context->has_add = true;
	context->last_add = event->gpu.seqno;
}

static inline void note_dispatch(struct notes *notes, const struct event *event,
				 struct request_ahead *request, struct engine_ahead *engine)
{
	if (request->dispatched)
		return;
	request->dispatched = true;
	note_dispatch_order(notes, request, event->time_ns);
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

static void note_end(const struct notes *notes, struct request_ahead *request,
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
	     !(notes->kinds.of_device[engine->info->device->index] & DISPATCH_EVENTS)))
		engine->ended = request->dispatch;
}

static void note_out(const struct notes *notes, const struct event *event,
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
		note_end(notes, request, engine);
}

static void note_notify(struct engine_ahead *engine, uint32_t global_seqno)
{
	if (global_seqno != engine->notified)
		engine->last_ended = 0;
	engine->notified = global_seqno;
}

static inline struct request_ahead *note_request_event(struct notes *notes,
						       const struct event *event)
{
	struct engine_ahead *engine = &notes->kinds.engines[event->engine];
	struct request_ahead *request = lookup_request(&notes->lookup, event, engine);

	if (!request) {
		notes->doubled++;
		return NULL;
	}
	if (event->gpu.global_seqno)
		request->global_seqno = event->gpu.global_seqno;
	if (engine != request->engine && engine->info->kind == ENGINE_REAL &&
	    request->engine->info->kind == ENGINE_VIRTUAL)
		note_engine(request, engine);
	switch (event->kind) {
	case EVENT_ADD:
		note_add(notes, event, request);
		parking_see_add(engine, request, event->time_ns);
		break;
	case EVENT_IN:
		note_in(event, request, engine);
		/* fall through */
	case EVENT_EXECUTE:
		note_dispatch(notes, event, request, engine);
		break;
	case EVENT_OUT:
		note_out(notes, event, request, engine);
		break;
	case EVENT_RETIRE:
		if (request->dispatched && request->ends && !notes->keeps_retires)
			return NULL; /* most retires come long after the end */
		if (!request->dispatched)
			parking_see_retire(&notes->parking, engine, request, event->time_ns);
		if (!request->ends)
			note_end(notes, request, engine);
		break;
	default:
		request->wait_ends += event->kind == EVENT_WAIT_END;
	}
	request->events++;
	return request;
}

static void place(struct notes *notes, struct job_ahead *job, struct engine_ahead *engine)
{
	struct context_ahead *context = job->request.context;

	if (context->engine != engine)
		fences_see_placement(&notes->fences, job, engine);
	context->placed = true;
	note_engine(&job->request, engine);
	/* The driver has said that it runs the job on any of several. */
	if (engine->info->kind == ENGINE_UNPLACED)
		note_side_by_side(notes, engine);
}

/* The job that the event's thread has just run from the queue, or NULL. */
static struct job_ahead *job_just_run(const struct ring *ring, const struct ring_entry *entry,
				      uint32_t queue)
{
	uint64_t run = ring_find_run(ring, ring_position_of(ring, entry), queue);

	return run == NO_POSITION ? NULL : job_of(ring_at(ring, run)->request);
}

COLD static void add_siblings(struct notes *notes, struct job_ahead *job,
			      const struct placement_event *placement)
{
	for (uint32_t i = 1; i < placement->width; i++) {
		job = lookup_add_sibling(&notes->lookup, job, i);
		entity_of(job)->run_number = job->request.number;
		place(notes, job, kinds_add_engine(&notes->kinds, placement->engines[i]));
	}
}

/*
 * The event of a queue in a group may name the group's first queue. Its job is then the one that
 * its thread has run a moment ago, if that is of the same class and no other event has placed it.
 */
static struct job_ahead *job_of_placement(const struct notes *notes, const struct ring *ring,
					  const struct ring_entry *entry)
{
	const struct event *event = &entry->event;
	const char *class_name = notes->kinds.engines[event->engine].info->class_name;
	uint64_t position = ring_position_of(ring, entry);
	size_t left = event_thread(event) && event_thread(event)->tid >= 0 ? RUN_SEARCH_EVENTS : 0;

	for (; left && position > ring->taken; left--) {
		const struct ring_entry *run = ring_at(ring, --position);

		if (event->time_ns - run->event.time_ns > PLACED_WITHIN_NS ||
		    (event_thread(&run->event) == event_thread(event) &&
		     run->event.kind == EVENT_PLACE))
			break;
		if (event_thread(&run->event) != event_thread(event) ||
		    run->event.kind != EVENT_RUN || !run->request)
			continue;

		struct job_ahead *job = job_of(run->request);

		if (job->queue == event->placement.queue ||
		    !strcmp(job->ring->class_name, class_name) ||
		    !strcmp(job->ring->class_name, ANY_CLASS))
			return job;
		break;
	}
	return job_just_run(ring, entry, event->placement.queue);
}

static void note_placement(struct notes *notes, const struct ring *ring,
			   const struct ring_entry *entry)
{
	const struct event *event = &entry->event;
	struct job_ahead *job = job_of_placement(notes, ring, entry);

	if (!job)
		return;
	place(notes, job, &notes->kinds.engines[event->engine]);
	if (event->placement.width > 1 && !job->next_sibling && !job->request.ends)
		add_siblings(notes, job, &event->placement);
}

/* Where two layers report each job, the scheduler's is used if it shows the runs. */
static bool is_of_unused_layer(const struct kinds *kinds, const struct event *event)
{
	if (event->flags & EVENT_DUPLICATE)
		return kinds->has_scheduler_runs;
	return kinds->has_duplicates && !kinds->has_scheduler_runs;
}

/* A driver's own events may have the names that the scheduler's lack: a fence's, and a ring's. */
static void note_unused_layer(struct notes *notes, const struct ring *ring,
			      const struct ring_entry *entry)
{
	const struct event *event = &entry->event;

	if ((event->flags & EVENT_HARDWARE_CLOCK) && event->kind == EVENT_RUN)
		hardware_see_flush(ring, ring_position_of(ring, entry));
	if ((event->flags & EVENT_BY_HANDLE) || !(event->flags & EVENT_DUPLICATE))
		return;
	if (event->kind == EVENT_ADD) {
		fences_see_init(&notes->fences, &notes->lookup, event);
		return;
	}

	struct job_ahead *job = job_just_run(ring, entry, event->gpu.queue);

	if (job && job->ring->kind == ENGINE_UNPLACED)
		place(notes, job, &notes->kinds.engines[event->engine]);
}

static void note_push(struct notes *notes, const struct event *event, struct job_ahead *job,
		      struct new_fence fence)
{
	struct context_ahead *context = job->request.context;

	note_add(notes, event, &job->request);
	job->previous_number = entity_of(job)->pushed_number;
	entity_of(job)->pushed_number = job->request.number;
	/* Lines of one time may come in any order. */
	if (job->request.dispatched)
		job->ready_ns = event->time_ns;
	else if (context->by_handle)
		dependencies_see_push(&notes->dependencies, job);
	if (!fence.name.context)
		return;
	job->fence_is_guessed = fence.is_guessed;
	lookup_name_job(&notes->lookup, job, fence.name);
	if (fence.engine != event->engine &&
	    notes->kinds.catalog->engines[fence.engine].kind == ENGINE_REAL)
		place(notes, job, kinds_add_engine(&notes->kinds, fence.engine));
}

static struct request_ahead *note_job_event(struct notes *notes, const struct event *event)
{
	struct engine_ahead *engine = &notes->kinds.engines[event->engine];
	bool is_push = event->kind == EVENT_ADD;
	struct new_fence fence =
		is_push && (event->flags & (EVENT_BY_HANDLE | EVENT_DUPLICATE)) == EVENT_BY_HANDLE
			? fences_take_new(&notes->fences, &notes->lookup, event, engine->info)
			: (struct new_fence){ 0 };
	struct job_ahead *job = lookup_job(&notes->lookup, event, engine, fence.name.context);

	if (!job) {
		notes->doubled++;
		return NULL;
	}

	struct request_ahead *request = &job->request;

	if (request->context->by_handle && !request->added && !request->dispatched) {
		ids_see_job(&notes->ids, job, engine, event);
		if (job->skipped_ids)
			notes->lookup.skip_order = notes->last_dispatch;
	}
	if (is_push) {
		note_push(notes, event, job, fence);
	} else if (!request->dispatched) {
		if (!request->added)
			notes->last_gap = notes->last_dispatch;
		note_dispatch(notes, event, request, engine);
		if (request->number > entity_of(job)->run_number)
			entity_of(job)->run_number = request->number;
		dependencies_see_run(&notes->dependencies, &notes->lookup, &notes->kinds, job);
	}
	request->events++;
	return request;
}

static void note_job_end(struct notes *notes, const struct event *event, struct job_ahead *job)
{
	struct request_ahead *request = &job->request;
	struct engine_ahead *engine = request->engine;

	job->signalled_unrun = !request->dispatched && !(event->flags & EVENT_JOB) &&
			       job->losses == notes->lookup.losses;
	/*
	 * A job that ends after one that was run later shows that the engine is no FIFO, provided
	 * that the end is surely its own.
	 */
	if (request->dispatched && request->dispatch.order < engine->ended.order &&
	    event->time_ns > engine->ended_ns && !ahead_shows_end_lost(request) &&
	    (!(event->flags & EVENT_BY_HANDLE) || request->dispatch.order > notes->last_gap))
		note_side_by_side(notes, engine);
	note_end(notes, request, engine);
	if (engine->ended.order == request->dispatch.order)
		engine->ended_ns = event->time_ns;
}

OUT_OF_LINE static struct request_ahead *
note_job_signal(struct notes *notes, const struct event *event, struct job_ahead *job)
{
	if (kinds_show_dependencies(&notes->kinds))
		dependencies_see_signal(&notes->dependencies, event, job);
	if (!job && (event->flags & EVENT_BY_HANDLE))
		notes->last_gap = notes->last_dispatch;
	if (!job || job->request.ends)
		return NULL;
	job->request.events++;
	for (struct job_ahead *sibling = job; sibling; sibling = sibling->next_sibling)
		note_job_end(notes, event, sibling);
	return &job->request;
}

static inline struct request_ahead *note_fence_signal(struct notes *notes,
						      const struct event *event)
{
	struct request_ahead *request = lookup_signalled(&notes->lookup, event);

	notes->kinds.of_no_device |= EVENT_BIT(EVENT_SIGNAL);
	if (!request)
		parking_see_unknown_signal(&notes->parking, event);
	/* A job that has run has an end of its own, which is surer than a guess at its name. */
	if (request && request->job && request->dispatched && job_of(request)->fence_is_guessed)
		request = NULL;
	if (!request || request->job)
		return note_job_signal(notes, event, job_of(request));
	if (notes->kinds.has_scheduler_runs)
		note_job_signal(notes, event, NULL);

	/* A signal names no engine, and a virtual request may have moved from its first. */
	struct engine_ahead *latest = request->context->engine;

	request->events++;
	note_end(notes, request, request->dispatched && latest ? latest : request->engine);
	return request;
}

static struct request_ahead *note_job_layer(struct notes *notes, const struct ring *ring,
					    const struct ring_entry *entry)
{
	const struct event *event = &entry->event;

	if (is_of_unused_layer(&notes->kinds, event)) {
		note_unused_layer(notes, ring, entry);
		return NULL;
	}
	if (event_names_request(event->kind))
		return note_job_event(notes, event);
	if (event->kind != EVENT_SIGNAL) {
		dependencies_see_event(&notes->dependencies, &notes->lookup, event);
		return NULL;
	}
	if (event->flags & EVENT_BY_HANDLE)
		return note_job_signal(
			notes, event,
			handles_take_ended(&notes->lookup, &notes->kinds, ring, entry));

	struct request_ahead *request = lookup_signalled(&notes->lookup, event);

	return note_job_signal(notes, event, request && request->job ? job_of(request) : NULL);
}

/*
 * The hardware's times apply whichever layer is used. Moving events to those times may put another
 * entry in this one's place.
 */
OUT_OF_LINE static struct request_ahead *
note_scheduler_event(struct notes *notes, const struct ring *ring, struct ring_entry *entry)
{
	entry->request = note_job_layer(notes, ring, entry);
	if (entry->event.kind == EVENT_SIGNAL && (entry->event.flags & EVENT_HARDWARE_CLOCK)) {
		const struct job_ahead *job = hardware_see_report(
			ring, ring_position_of(ring, entry), &notes->hardware_end_ns);

		if (job && job->mhz)
			kinds_see_frequency(&notes->kinds, job->ring->driver);
	}
	return entry->request;
}

OUT_OF_LINE static struct request_ahead *note_other(struct notes *notes, const struct ring *ring,
						    const struct ring_entry *entry)
{
	const struct event *event = &entry->event;

	if (event->kind == EVENT_PLACE)
		note_placement(notes, ring, entry);
	else if (event->kind == EVENT_FENCE_INIT && (event->flags & EVENT_ON_RING))
		fences_see_init(&notes->fences, &notes->lookup, event);
	else if (event->kind == EVENT_FENCE_WAIT_BEGIN || event->kind == EVENT_FENCE_WAIT_END)
		return fences_see_wait(&notes->fences, &notes->lookup, &notes->kinds, event);
	else if (event->kind == EVENT_FREQUENCY)
		kinds_see_frequency(&notes->kinds, event->frequency.driver);
	else if (event->kind == EVENT_COUNTER)
		frequency_see_reading(&notes->cycles, &notes->kinds, ring,
				      ring_position_of(ring, entry));
	notes->lookup.losses += event->kind == EVENT_LOST;
	return NULL;
}

static inline struct request_ahead *note_event(struct notes *notes, const struct ring *ring,
					       struct ring_entry *entry)
{
	const struct event *event = &entry->event;

	if (event->flags & EVENT_JOB)
		return note_scheduler_event(notes, ring, entry);
	if (event_names_request(event->kind))
		return note_request_event(notes, event);
	if (event->kind == EVENT_SIGNAL)
		return note_fence_signal(notes, event);
	if (event->kind == EVENT_NOTIFY)
		note_notify(&notes->kinds.engines[event->engine], event->gpu.global_seqno);
	return event->kind > EVENT_NOTIFY ? note_other(notes, ring, entry) : NULL;
}

FLATTEN void notes_take(struct notes *notes, struct ring *ring, uint64_t end)
{
	while (ring->noted < end) {
		size_t count = ring_run_length(ring->noted, end);
		struct ring_entry *entry = ring_at(ring, ring->noted);

		for (const struct ring_entry *stop = entry + count; entry < stop; entry++)
			entry->request = note_event(notes, ring, entry);
		ring->noted += count;
	}
}

void notes_forget(struct notes *notes, const struct request_ahead *request)
{
	if (request->job && !request->dispatched)
		dependencies_forget(&notes->dependencies, job_of(request));
	if (request->job && job_of(request)->skipped_ids)
		ids_forget(&notes->ids, job_of(request));
	lookup_forget_request(&notes->lookup, request);
}

void notes_release(struct notes *notes)
{
	lookup_release(&notes->lookup);
	dependencies_release(&notes->dependencies);
	fences_release(&notes->fences);
	ids_release(&notes->ids);
}
