#include "account/track/request/requests.h"

#include "account/track/engine/model.h"
#include "account/track/request/loss.h"
#include "account/track/request/state.h"

/* What each request earns towards moving runs, so that `in`s that alternate take linear time. */
#define MOVES_PER_REQUEST 64

static int64_t clock_of(const struct tracker *tracker)
{
	return tracker->occupancy.meter.clock_ns;
}

/* A duration whose ends may be UNKNOWN. */
static inline int64_t time_between(int64_t start_ns, int64_t end_ns)
{
	return (start_ns | end_ns) < 0 ? UNKNOWN : max_ns(end_ns - start_ns, 0);
}

static void work_out_stages(const struct tracked_request *request, struct request *record)
{
	const struct tracked_engine *engine = request->engine;
	int64_t submit_ns = engine->shows_submits ? request->submit_ns : UNKNOWN;
	int64_t *stage_ns = record->stage_ns;
	bool done = record->outcome == OUTCOME_DONE, executed = done && request->dispatched,
	     shows_ports = engine->engine->device->shows_ports;

	stage_ns[STAGE_QUEUED] = time_between(request->id.add_ns, submit_ns);
	stage_ns[STAGE_EXECUTE] = executed ? request->execute_ns : UNKNOWN;
	stage_ns[STAGE_RUNNABLE] =
		time_between(stage_ns[STAGE_EXECUTE], time_between(submit_ns, request->done_ns));
	stage_ns[STAGE_LATENCY] = time_between(request->id.add_ns, request->done_ns);
	stage_ns[STAGE_CTXSAVE] = executed && shows_ports && request->ahead->has_completed_out
					  ? request->ctxsave_ns
					  : UNKNOWN;
	record->start_ns = request->execute_ns ? request->start_ns
			   : executed	       ? request->done_ns
					       : UNKNOWN;
	record->preemptions = shows_ports ? request->preemptions : UNKNOWN;
	record->partial = done ? request->suspected || !request->ahead->added || !executed ||
					  (engine->shows_submits && submit_ns == UNKNOWN)
			       : record->outcome == OUTCOME_END_LOST;
}

static bool is_in_window(const struct window *window, const struct tracked_request *request)
{
	if (request->state == STATE_UNFINISHED)
		return request->id.first_ns <= window->to_ns;
	return window_holds(window, request->state == STATE_DONE ? request->done_ns
								 : request->last_event_ns);
}

void request_put(struct tracker *tracker, struct tracked_request *request)
{
	if (!state_is_final(request) || request->events != request->ahead->events || request->waits)
		return;
	notes_forget(tracker->notes, request->ahead);
	pool_give(&tracker->requests, request);
}

/* Where dispatches are traced, the driver's own requests have them. */
static bool is_drivers_own(const struct tracked_request *request)
{
	return request->ahead->is_drivers &&
	       request->engine->engine->device->accuracy == ACCURACY_UPPER_BOUND;
}

/* The request has reached a final state. */
static void finalize(struct tracker *tracker, struct tracked_request *request)
{
	struct overview *overview = &tracker->records->overview;
	const struct tracked_engine *engine = request->engine;
	struct request record = {
		.id = &request->id,
		.engine = engine->engine,
		.client = &request->client->client,
		.submit_ns = request->submit_ns,
		.done_ns = request->done_ns,
		.ready_ns = request->ready_ns,
		.last_event_ns = request->last_event_ns,
		.final_ns = tracker->occupancy.meter.now_ns,
		.behind_ns = request->behind_ns,
		.runner = request->runner,
		.outcome = (enum outcome)(request->state - STATE_DONE),
		.completion = request->completion,
		.in_window = is_in_window(&overview->window, request),
		.merged = request->merged,
		.second_port = request->second_port,
		.is_drivers = is_drivers_own(request),
		.doubts = request->doubts,
	};

	work_out_stages(request, &record);
	overview->loss.requests_in_window += record.in_window && !engine->ignored;
	if (RECORDS_WANTED(tracker->records, any_request)) {
		record.blocker =
			request->ahead->job ? &job_of(request->ahead)->blocker : &request->blocker;
		RECORDS_GIVE(tracker->records, any_request, &record);
	}
	if (engine->selected && request_counts(&record))
		engine->engine->listed = true;
	if (engine->selected && request->id.selected)
		RECORDS_GIVE(tracker->records, request, &record);
	request_put(tracker, request);
}

/* Only a job that has run has a time at which it was ready, or is charged for its wait. */
static void withdraw_job(struct tracker *tracker, struct tracked_request *job)
{
	if (model_is_parallel(job->engine))
		parallel_pass_on(job);
	if (job->dispatched)
		return;
	job->submit_ns = job->ready_ns = UNKNOWN;
	meter_unstall(job);
	state_waive_wait(job, clock_of(tracker));
}

/* Takes a request that is no longer in flight from its engine and its context. */
static void withdraw(struct tracker *tracker, struct tracked_request *request,
		     enum transition transition)
{
	occupancy_vacate(&tracker->occupancy, request);
	if (request->ahead->job)
		withdraw_job(tracker, request);
	state_change(request, transition, clock_of(tracker));
	TAILQ_REMOVE(&request->context->requests, request, context_link);
	request->context->dispatched -= request->dispatched;
	model_withdraw(request);
	ports_forget_request(request);
}

COLD static void end_without_completion(struct tracker *tracker, struct tracked_request *request,
					enum transition transition)
{
	request->engine->engine->never_completed += transition != ON_CANCEL;
	if (transition == ON_END_LOST && request->ahead->job)
		loss_suspect(tracker->records, request, request->last_event_ns);
	if (request->unconfirmed)
		occupancy_dismiss(&tracker->occupancy, request);
	withdraw(tracker, request, transition);
	if (transition == ON_END_OF_TRACE)
		waits_cut_off(&tracker->waits, request);
	else
		waits_prune(&tracker->waits, request);
	occupancy_update(&tracker->occupancy, request->engine);
	finalize(tracker, request);
}

void request_cancel(struct tracker *tracker, struct tracked_request *job)
{
	job->last_event_ns = tracker->occupancy.meter.now_ns;
	end_without_completion(tracker, job, ON_CANCEL);
}

void request_cut_off(struct tracker *tracker, struct tracked_request *request)
{
	const struct request_ahead *ahead = request->ahead;
	bool lost = ahead_shows_end_lost(ahead) ||
		    ((ahead->job || request->unconfirmed) && request_is_overtaken(request));

	if (!lost)
		request->engine->engine->jobs_left_running +=
			request->ahead->job && request->dispatched;
	if (!lost || loss_may_hang_aside(&tracker->records->overview, request))
		loss_check_hang(&tracker->records->overview, request);
	end_without_completion(tracker, request, lost ? ON_END_LOST : ON_END_OF_TRACE);
}

void request_end_save(struct tracker *tracker, struct tracked_engine *engine)
{
	struct tracked_request *request = engine->saving;

	occupancy_vacate(&tracker->occupancy, request);
	state_change(request, ON_SAVED, clock_of(tracker));
	engine->saving = NULL;
	finalize(tracker, request);
}

static void complete_one(struct tracker *tracker, struct tracked_request *request, int64_t done_ns,
			 enum completion completion)
{
	struct tracked_engine *engine = request->engine;

	if (request->unconfirmed)
		occupancy_confirm(&tracker->occupancy, request);
	if (state_is_ready(request) && !request->end_lost && !model_is_parallel(engine))
		request->behind_ns = max_ns(occupancy_held_by_others(&tracker->occupancy, request) -
						    request->others_held_ns,
					    0);
	request->done_ns = done_ns;
	request->completion = (uint8_t)completion;
	engine->engine->completed++;
	engine->last_done = (struct dispatch){ request->ahead->dispatch.order, done_ns };

	struct port_exit port = model_complete(request);

	request->merged = port.merged;
	/* A merged request's engine is busy until the retire in any case. */
	if (completion == COMPLETION_RETIRE && !port.merged && !is_drivers_own(request) &&
	    (request->dispatched || !engine->shows_submits))
		request->doubts |= DOUBT_BIT(DOUBT_LATE_END);
	loss_check_completion(tracker->records, request, port.lacks_out);
	withdraw(tracker, request, port.saves ? ON_COMPLETE_IN_PORT : ON_COMPLETE);
	waits_prune(&tracker->waits, request);
	if (port.saves) {
		if (engine->saving)
			request_end_save(tracker, engine);
		engine->saving = request;
	}
	occupancy_update(&tracker->occupancy, engine);
	if (!port.saves)
		finalize(tracker, request);
}

/* For requests of a context that are all ended by the last one's completion. */
COLD static void share_end(struct tracker *tracker, struct tracked_request *last)
{
	for (struct tracked_request *request = last; request;
	     request = TAILQ_PREV(request, request_list, context_link))
		request->doubts |= DOUBT_BIT(DOUBT_SHARED_END);
	if (model_coalesces(last->engine))
		occupancy_share_run(&tracker->occupancy, last);
}

FLATTEN void request_complete(struct tracker *tracker, struct tracked_request *last,
			      enum completion completion)
{
	struct tracked_context *context = last->context;
	int64_t now_ns = tracker->occupancy.meter.now_ns;
	bool job = last->ahead->job;

	if (RECORDS_WANTED(tracker->records, any_request))
		blockers_see_completion(&tracker->last_signal, last, now_ns);
	if (completion_is_prompt(completion))
		ports_see_signal(last);
	if (!job && TAILQ_FIRST(&context->requests) != last)
		share_end(tracker, last);
	/* Only an end of its own completes a job. */
	for (struct tracked_request *first; (first = TAILQ_FIRST(&context->requests)) != last;) {
		if (!job) {
			complete_one(tracker, first, now_ns, completion);
		} else if (ahead_shows_end_lost(first->ahead)) {
			loss_check_queue(tracker->records, first, last, now_ns);
			end_without_completion(tracker, first, ON_END_LOST);
		} else {
			break;
		}
	}
	context->has_done = !job;
	context->done_seqno = last->id.seqno;
	context->done_ns = now_ns;
	complete_one(tracker, last, now_ns, completion);
}

static inline void set_engine(struct tracker *tracker, struct tracked_request *request,
			      struct tracked_engine *engine)
{
	struct tracked_context *context = request->context;

	if (!context->client || context->client->engine != engine ||
	    context->client->client.thread != request->id.thread)
		context->client = engines_client(&tracker->engines, engine, request->id.thread);
	request->client = context->client;
	request->id.selected = request->client->client.selected;
	state_set_engine(request, engine, clock_of(tracker));
}

/* From now on, time in which other clients hold the engine is time behind them. */
static void become_ready(const struct tracker *tracker, struct tracked_request *request)
{
	request->others_held_ns = occupancy_held_by_others(&tracker->occupancy, request);
}

COLD void request_move(struct tracker *tracker, struct tracked_request *request,
		       struct tracked_engine *engine)
{
	struct tracked_engine *previous = request->engine;

	if (request->unconfirmed) {
		occupancy_dismiss(&tracker->occupancy, request);
		state_change(request, ON_CONFIRM, clock_of(tracker));
	}
	occupancy_vacate(&tracker->occupancy, request);
	state_change(request, ON_LOSE_ENGINE, clock_of(tracker));
	model_withdraw(request);
	waits_move(&tracker->waits, request, engine);
	set_engine(tracker, request, engine);
	occupancy_update(&tracker->occupancy, previous);
	become_ready(tracker, request);
	if (request->dispatched)
		model_dispatch(request);
}

void request_submit(struct tracker *tracker, struct tracked_request *request)
{
	if (request->submit_ns != UNKNOWN)
		return;
	request->submit_ns = tracker->occupancy.meter.now_ns;
	if (RECORDS_WANTED(tracker->records, any_request))
		blockers_see_submit(&tracker->last_signal, request);
	if (!request->execute_ns && request->engine->shows_submits)
		request->ready_ns = request->submit_ns;
	if (state_change(request, ON_SUBMIT, clock_of(tracker)))
		become_ready(tracker, request);
}

void request_dispatch(struct tracker *tracker, struct tracked_request *request,
		      struct tracked_engine *engine)
{
	if (engine != request->engine && engine->info->kind == ENGINE_REAL)
		request_move(tracker, request, engine);
	if (request->dispatched)
		return;
	if (!state_is_ready(request))
		become_ready(tracker, request);
	state_change(request, ON_DISPATCH, clock_of(tracker));
	request->dispatched = true;
	request->context->dispatched++;
	model_dispatch(request);
}

void request_dispatch_run(struct tracker *tracker, struct tracked_request *last,
			  struct tracked_engine *engine)
{
	struct tracked_request *first = last, *before;

	while ((before = TAILQ_PREV(first, request_list, context_link)) && !before->dispatched)
		first = before;
	if (before && before->engine != engine) {
		before = TAILQ_FIRST(&last->context->requests);
		for (; before != first &&
		       tracker->moves < MOVES_PER_REQUEST * tracker->records->overview.requests;
		     tracker->moves++) {
			request_dispatch(tracker, before, engine);
			before = TAILQ_NEXT(before, context_link);
		}
	}
	for (; first != last; first = TAILQ_NEXT(first, context_link))
		request_dispatch(tracker, first, engine);
}

static void join_context(struct tracked_request *request)
{
	struct request_list *list = &request->context->requests;
	struct tracked_request *before = TAILQ_LAST(list, request_list);
	uint32_t seqno = request->id.seqno, left = request->ahead->job ? 0 : MAX_LIST_STEPS;

	if (before && left && !seqno_reached(seqno, TAILQ_FIRST(list)->id.seqno))
		before = NULL;
	for (; left && before && !seqno_reached(seqno, before->id.seqno); left--)
		before = TAILQ_PREV(before, request_list, context_link);
	if (before)
		TAILQ_INSERT_AFTER(list, before, request, context_link);
	else
		TAILQ_INSERT_HEAD(list, request, context_link);
}

/* An add that does not go on from the last one means that the context's number is used afresh. */
static void check_for_reuse(struct tracker *tracker, const struct tracked_request *added)
{
	struct tracked_context *context = added->context;
	struct tracked_request *old;

	if (!(context->has_add && seqno_reached(context->last_add, added->id.seqno)) &&
	    !(context->has_done && seqno_reached(context->done_seqno, added->id.seqno)))
		return;
	while (!added->ahead->job && (old = TAILQ_LAST(&context->requests, request_list)) &&
	       seqno_reached(old->id.seqno, added->id.seqno))
		end_without_completion(tracker, old, ON_END_LOST);
	context->begun = context->has_add = context->has_done = false;
}

bool request_is_already_completed(const struct tracked_request *request)
{
	return !request->ahead->added && !request->ahead->job && request->context->has_done &&
	       seqno_reached(request->context->done_seqno, request->id.seqno);
}

void request_begin(struct tracker *tracker, struct tracked_request *request)
{
	struct tracked_context *context = request->context;
	const struct request_ahead *ahead = request->ahead;

	if (request->id.forgotten) {
		state_change(request, ON_COMPLETE, clock_of(tracker));
		return;
	}
	tracker->records->overview.requests++;
	if (RECORDS_WANTED(tracker->records, any_request)) {
		request->blocker = (struct blocker){ 0 };
		RECORDS_GIVE(tracker->records, any_begin, &request->id, request->engine->engine);
	}
	if (ahead->added && !ahead->context->by_handle)
		check_for_reuse(tracker, request);
	if (!context->begun || !seqno_reached(request->id.seqno, context->first_seqno))
		context->first_seqno = request->id.seqno;
	context->begun = true;
	loss_check_first_event(tracker->records, request, is_drivers_own(request));
	join_context(request);
	if (request_is_already_completed(request)) {
		complete_one(tracker, request, context->done_ns, COMPLETION_RETIRE);
		return;
	}
	if (ahead->added)
		state_change(request, ON_ADD, clock_of(tracker));
	if (model_begin(request)) {
		request_dispatch(tracker, request, request->engine);
		occupancy_update(&tracker->occupancy, request->engine);
	}
}

/* A job that was queued for longer than the look-ahead goes where its queue was last placed. */
struct tracked_engine *request_engine_for(struct tracker *tracker,
					  const struct request_ahead *ahead,
					  struct tracked_engine *named)
{
	const struct engine_info *info = named->info;

	if (info->kind != ENGINE_UNPLACED)
		return named;
	if (ahead->engine->info->kind != ENGINE_UNPLACED)
		info = ahead->engine->info;
	else if (ahead->context->engine)
		info = ahead->context->engine->info;
	else if (info->traits.never_placed && ahead->dispatched &&
		 tracker->notes->kinds.has_placements)
		info = info->traits.never_placed;
	return &tracker->engines.all[info->index];
}

static struct tracked_context *context_of(struct tracker *tracker, struct context_ahead *ahead)
{
	if (!ahead->tracked) {
		ahead->tracked = pool_take(&tracker->contexts, sizeof(*ahead->tracked));
		*ahead->tracked = (struct tracked_context){ 0 };
		TAILQ_INIT(&ahead->tracked->requests);
	}
	return ahead->tracked;
}

struct tracked_request *request_new(struct tracker *tracker, struct request_ahead *ahead)
{
	struct tracked_request *request = pool_take(&tracker->requests, sizeof(*request));
	struct tracked_engine *engine = &tracker->engines.all[ahead->engine->info->index];

	memory_clear(request, offsetof(struct tracked_request, id));
	request->submit_ns = request->ready_ns = request->done_ns = UNKNOWN;
	request->ahead = ahead;
	request->context = context_of(tracker, ahead->context);
	request->end_lost = ahead_shows_end_lost(ahead);

	request->id = (struct request_id){
		.number = ahead->number,
		.ctx = ahead->context->number,
		.thread = ahead->thread,
		.first_ns = ahead->first_ns,
		.add_ns = ahead->added ? ahead->first_ns : UNKNOWN,
		.seqno = ahead->seqno,
		.slot = request->id.slot ? request->id.slot : ++tracker->slots,
		.device = ahead->context->device->index,
	};
	/* A retire or a wait may name a request that was finalized and freed long ago. */
	request->id.forgotten =
		ahead->only_waited || (request_is_already_completed(request) &&
				       seqno_reached(ahead->seqno, request->context->first_seqno));
	set_engine(tracker, request, request_engine_for(tracker, ahead, engine));
	return ahead->tracked = request;
}
