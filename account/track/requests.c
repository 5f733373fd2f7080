#include "account/track/requests.h"

#include "account/track/loss.h"
#include "account/track/model.h"
#include "account/track/state.h"

/* No real run is longer. The limit keeps time linear when a context's `in`s alternate engines. */
#define MAX_MOVED_WITH_RUN 64

static int64_t clock_of(const struct requests *requests)
{
	return requests->occupancy.meter.clock_ns;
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
	     shows_ports = device_shows_ports(engine->engine->device);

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

void request_put(struct requests *requests, struct tracked_request *request)
{
	if (!state_is_final(request) || request->events != request->ahead->events || request->waits)
		return;
	lookup_forget_request(requests->lookup, request->ahead);
	pool_give(&requests->pool, request);
}

/* The request has reached a final state. */
static void finalize(struct requests *requests, struct tracked_request *request)
{
	struct overview *overview = &requests->sink->overview;
	const struct tracked_engine *engine = request->engine;
	struct request record;

	record.id = &request->id;
	record.engine = engine->engine;
	record.client = &request->client->client;
	record.submit_ns = request->submit_ns;
	record.done_ns = request->done_ns;
	record.ready_ns = request->ready_ns;
	record.last_event_ns = request->last_event_ns;
	record.final_ns = requests->occupancy.meter.now_ns;
	record.behind_ns = request->behind_ns;
	record.outcome = request->state == STATE_DONE	    ? OUTCOME_DONE
			 : request->state == STATE_END_LOST ? OUTCOME_END_LOST
							    : OUTCOME_UNFINISHED;
	record.completion = request->completion;
	record.in_window = is_in_window(&overview->window, request);
	record.merged = request->merged;
	record.second_port = request->second_port;
	work_out_stages(request, &record);
	overview->loss.requests_in_window += record.in_window && !engine->ignored;
	if (engine->selected && request_counts(&record))
		engine->engine->listed = true;
	if (engine->selected && request->id.selected)
		SINK_TELL(requests->sink, request, &record);
	request_put(requests, request);
}

/* Takes a request that is no longer in flight from its engine and its context. */
static void withdraw(struct requests *requests, struct tracked_request *request,
		     enum transition transition)
{
	occupancy_vacate(&requests->occupancy, request);
	state_change(request, transition, clock_of(requests));
	TAILQ_REMOVE(&request->context->requests, request, context_link);
	request->context->dispatched -= request->dispatched;
	model_withdraw(request);
	ports_forget_request(request);
}

SELDOM static void end_without_completion(struct requests *requests,
					  struct tracked_request *request,
					  enum transition transition)
{
	if (transition == ON_END_LOST && request->ahead->job)
		loss_suspect(requests->sink, request, request->last_event_ns);
	if (request->unconfirmed)
		occupancy_dismiss(&requests->occupancy, request);
	withdraw(requests, request, transition);
	if (transition == ON_END_LOST)
		waits_prune(&requests->waits, request);
	else
		waits_cut_off(&requests->waits, request);
	occupancy_update(&requests->occupancy, request->engine);
	finalize(requests, request);
}

void request_cut_off(struct requests *requests, struct tracked_request *request)
{
	bool lost =
		ahead_shows_end_lost(request->ahead) ||
		((request->ahead->job || request->unconfirmed) && request_is_overtaken(request));

	if (!lost)
		loss_check_hang(&requests->sink->overview, request);
	end_without_completion(requests, request, lost ? ON_END_LOST : ON_END_OF_TRACE);
}

void request_end_save(struct requests *requests, struct tracked_engine *engine)
{
	struct tracked_request *request = engine->saving;

	occupancy_vacate(&requests->occupancy, request);
	state_change(request, ON_SAVED, clock_of(requests));
	engine->saving = NULL;
	finalize(requests, request);
}

static void complete_one(struct requests *requests, struct tracked_request *request,
			 int64_t done_ns, enum completion completion)
{
	struct tracked_engine *engine = request->engine;

	if (request->unconfirmed)
		occupancy_confirm(&requests->occupancy, request);
	if (state_is_ready(request) && !request->end_lost)
		request->behind_ns =
			max_ns(occupancy_held_by_others(&requests->occupancy, request) -
				       request->others_held_ns,
			       0);
	request->done_ns = done_ns;
	request->completion = (uint8_t)completion;

	struct port_exit port = model_complete(request);

	request->merged = port.merged;
	loss_check_completion(requests->sink, request, port.lacks_out);
	withdraw(requests, request, port.saves ? ON_COMPLETE_IN_PORT : ON_COMPLETE);
	waits_prune(&requests->waits, request);
	if (port.saves) {
		if (engine->saving)
			request_end_save(requests, engine);
		engine->saving = request;
	}
	occupancy_update(&requests->occupancy, engine);
	if (!port.saves)
		finalize(requests, request);
}

FLATTEN void request_complete(struct requests *requests, struct tracked_request *last,
			      enum completion completion)
{
	struct tracked_context *context = last->context;
	int64_t now_ns = requests->occupancy.meter.now_ns;
	bool job = last->ahead->job;

	if (completion_is_prompt(completion))
		ports_see_signal(last);
	/* Only an end of its own completes a job. */
	for (struct tracked_request *first; (first = TAILQ_FIRST(&context->requests)) != last;) {
		if (!job)
			complete_one(requests, first, now_ns, completion);
		else if (ahead_shows_end_lost(first->ahead))
			end_without_completion(requests, first, ON_END_LOST);
		else
			break;
	}
	context->has_done = !job;
	context->done_seqno = last->id.seqno;
	context->done_ns = now_ns;
	complete_one(requests, last, now_ns, completion);
}

static inline void set_engine(struct requests *requests, struct tracked_request *request,
			      struct tracked_engine *engine)
{
	struct tracked_context *context = request->context;

	if (!context->client || context->client->engine != engine ||
	    context->client->client.task != request->id.task)
		context->client = engines_client(requests->engines, engine, request->id.task);
	request->client = context->client;
	request->id.selected = request->client->client.selected;
	state_set_engine(request, engine, clock_of(requests));
}

/* From now on, time in which other clients hold the engine is time behind them. */
static void become_ready(const struct requests *requests, struct tracked_request *request)
{
	request->others_held_ns = occupancy_held_by_others(&requests->occupancy, request);
}

SELDOM static void move(struct requests *requests, struct tracked_request *request,
			struct tracked_engine *engine)
{
	struct tracked_engine *previous = request->engine;
	struct move record = { &request->id, engine->engine };

	if (request->unconfirmed) {
		occupancy_dismiss(&requests->occupancy, request);
		state_change(request, ON_CONFIRM, clock_of(requests));
	}
	occupancy_vacate(&requests->occupancy, request);
	state_change(request, ON_LOSE_ENGINE, clock_of(requests));
	model_withdraw(request);
	waits_move(&requests->waits, request, engine);
	set_engine(requests, request, engine);
	SINK_TELL(requests->sink, move, &record);
	occupancy_update(&requests->occupancy, previous);
	become_ready(requests, request);
	if (request->dispatched)
		model_dispatch(request);
}

void request_submit(struct requests *requests, struct tracked_request *request)
{
	if (request->submit_ns != UNKNOWN)
		return;
	request->submit_ns = requests->occupancy.meter.now_ns;
	if (!request->execute_ns && request->engine->shows_submits)
		request->ready_ns = request->submit_ns;
	if (state_change(request, ON_SUBMIT, clock_of(requests)))
		become_ready(requests, request);
}

void request_dispatch(struct requests *requests, struct tracked_request *request,
		      struct tracked_engine *engine)
{
	if (engine != request->engine && engine->engine->info->kind == ENGINE_REAL)
		move(requests, request, engine);
	if (request->dispatched)
		return;
	if (!state_is_ready(request))
		become_ready(requests, request);
	state_change(request, ON_DISPATCH, clock_of(requests));
	request->dispatched = true;
	request->context->dispatched++;
	model_dispatch(request);
}

void request_dispatch_run(struct requests *requests, struct tracked_request *last,
			  struct tracked_engine *engine)
{
	struct tracked_request *first = last, *before;

	while ((before = TAILQ_PREV(first, request_list, context_link)) && !before->dispatched)
		first = before;
	if (before && before->engine != engine) {
		before = TAILQ_FIRST(&last->context->requests);
		for (uint32_t left = MAX_MOVED_WITH_RUN; left && before != first; left--) {
			request_dispatch(requests, before, engine);
			before = TAILQ_NEXT(before, context_link);
		}
	}
	for (; first != last; first = TAILQ_NEXT(first, context_link))
		request_dispatch(requests, first, engine);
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
static void check_for_reuse(struct requests *requests, const struct tracked_request *added)
{
	struct tracked_context *context = added->context;
	struct tracked_request *old;

	if (!(context->has_add && seqno_reached(context->last_add, added->id.seqno)) &&
	    !(context->has_done && seqno_reached(context->done_seqno, added->id.seqno)))
		return;
	while (!added->ahead->job && (old = TAILQ_LAST(&context->requests, request_list)) &&
	       seqno_reached(old->id.seqno, added->id.seqno))
		end_without_completion(requests, old, ON_END_LOST);
	context->begun = context->has_add = context->has_done = false;
}

bool request_is_already_completed(const struct tracked_request *request)
{
	return !request->ahead->added && !request->ahead->job && request->context->has_done &&
	       seqno_reached(request->context->done_seqno, request->id.seqno);
}

void request_begin(struct requests *requests, struct tracked_request *request)
{
	struct tracked_context *context = request->context;
	const struct request_ahead *ahead = request->ahead;

	if (request->id.forgotten) {
		state_change(request, ON_COMPLETE, clock_of(requests));
		return;
	}
	requests->sink->overview.requests++;
	if (ahead->added && !ahead->context->by_handle)
		check_for_reuse(requests, request);
	if (!context->begun)
		context->first_seqno = request->id.seqno;
	context->begun = true;
	loss_check_first_event(requests->sink, request);
	join_context(request);
	if (request_is_already_completed(request)) {
		complete_one(requests, request, context->done_ns, COMPLETION_RETIRE);
		return;
	}
	if (ahead->added)
		state_change(request, ON_ADD, clock_of(requests));
	if (model_begin(request)) {
		request_dispatch(requests, request, request->engine);
		occupancy_update(&requests->occupancy, request->engine);
	}
}

struct tracked_engine *request_placed_engine(const struct requests *requests,
					     const struct request_ahead *ahead,
					     const struct engine *current,
					     struct tracked_engine *named)
{
	const struct engine_ahead *placed = ahead->context->engine;

	return current->info->kind == ENGINE_UNPLACED && placed
		       ? &requests->engines->all[placed->info->index]
		       : named;
}

static struct tracked_context *context_of(struct requests *requests, struct context_ahead *ahead)
{
	if (!ahead->tracked) {
		ahead->tracked = pool_take(&requests->context_pool, sizeof(*ahead->tracked));
		*ahead->tracked = (struct tracked_context){ 0 };
		TAILQ_INIT(&ahead->tracked->requests);
	}
	return ahead->tracked;
}

struct tracked_request *request_new(struct requests *requests, struct request_ahead *ahead)
{
	struct tracked_request *request = pool_take(&requests->pool, sizeof(*request));
	struct tracked_engine *engine = &requests->engines->all[ahead->engine->info->index];

	memory_clear(request, offsetof(struct tracked_request, id));
	request->submit_ns = request->ready_ns = request->done_ns = UNKNOWN;
	request->ahead = ahead;
	request->context = context_of(requests, ahead->context);
	request->end_lost = ahead_shows_end_lost(ahead);

	request->id = (struct request_id){
		.number = ahead->number,
		.ctx = ahead->context->number,
		.task = ahead->task,
		.first_ns = ahead->first_ns,
		.add_ns = ahead->added ? ahead->first_ns : UNKNOWN,
		.seqno = ahead->seqno,
		.slot = request->id.slot ? request->id.slot : ++requests->slots,
		.device = ahead->context->device->index,
	};
	/* A retire or a wait may name a request that was finalized and freed long ago. */
	request->id.forgotten = request_is_already_completed(request) &&
				seqno_reached(ahead->seqno, request->context->first_seqno);
	set_engine(requests, request,
		   request_placed_engine(requests, ahead, engine->engine, engine));
	return ahead->tracked = request;
}
