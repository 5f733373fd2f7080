#include "account/track/engine/occupancy.h"

#include "account/track/engine/fifo.h"
#include "account/track/engine/model.h"
#include "account/track/request/state.h"

int64_t occupancy_held_by_others(const struct occupancy *occupancy,
				 const struct tracked_request *request)
{
	const struct tracked_engine *engine = request->engine;
	const struct tracked_client *own = request->client->first_of_process;
	bool held_now = engine->occupant && engine->occupant->client->first_of_process != own;

	return engine->held_ns - own->held_ns +
	       (held_now ? occupancy->meter.now_ns - engine->occupied_ns : 0);
}

static void charge(struct occupancy *occupancy, struct tracked_request *request, int64_t end_ns,
		   int64_t length_ns, int64_t in_window_ns)
{
	struct tracked_engine *engine = request->engine;
	struct slice slice = {
		.request = &request->id,
		.engine = engine->engine,
		.client = &request->client->client,
		.start_ns = end_ns - length_ns,
		.end_ns = end_ns,
		.in_window_ns = in_window_ns,
		.ready_ns = request->ready_ns,
		.ctxsave = request->state == STATE_SAVING,
	};

	engine->held_ns += length_ns;
	request->client->first_of_process->held_ns += length_ns;
	if (slice.ctxsave) {
		request->ctxsave_ns += length_ns;
		engine->longest_save_ns = max_ns(engine->longest_save_ns, length_ns);
	} else {
		if (request->execute_ns)
			request->preemptions += slice.start_ns > request->slice_end_ns;
		else
			request->start_ns = slice.start_ns;
		request->execute_ns += length_ns;
		request->slice_end_ns = slice.end_ns;
		if (engine->shows_submits)
			request->ready_ns = slice.end_ns;
	}
	RECORDS_GIVE(occupancy->records, any_slice, &slice);
	if (!engine->selected)
		return;
	if (in_window_ns)
		engine->engine->listed = true;
	RECORDS_GIVE(occupancy->records, slice, &slice);
}

OUT_OF_LINE static void stop_beside_others(struct occupancy *occupancy, struct tracked_request *job)
{
	int64_t start_ns = job->context->running_since_ns, now_ns = occupancy->meter.now_ns;

	if (now_ns > start_ns)
		charge(occupancy, job, now_ns, now_ns - start_ns,
		       window_overlap(&occupancy->records->overview.window, start_ns, now_ns));
	parallel_stop(job);
}

void occupancy_vacate(struct occupancy *occupancy, struct tracked_request *request)
{
	const struct meter *meter = &occupancy->meter;
	struct tracked_engine *engine = request->engine;

	if (engine->occupant != request) {
		if (parallel_is_running(request))
			stop_beside_others(occupancy, request);
		return;
	}
	if (meter->now_ns > engine->occupied_ns)
		charge(occupancy, request, meter->now_ns, meter->now_ns - engine->occupied_ns,
		       meter->clock_ns - engine->occupied_clock_ns);
	engine->occupant = NULL;
	engine->changed = true;
}

static struct tracked_request *next_in_run(const struct tracked_request *request,
					   const struct tracked_request *last)
{
	while (request != last) {
		struct tracked_request *next = TAILQ_NEXT(request, context_link);

		if (next->dispatched && next->engine == last->engine)
			return next;
		request = next;
	}
	return NULL;
}

void occupancy_share_run(struct occupancy *occupancy, const struct tracked_request *last)
{
	const struct window *window = &occupancy->records->overview.window;
	struct tracked_engine *engine = last->engine;
	struct tracked_request *first = TAILQ_FIRST(&last->context->requests), *next;
	int64_t now_ns = occupancy->meter.now_ns, left = 0;

	while (first && first != engine->occupant)
		first = next_in_run(first, last);
	for (next = first; next; next = next_in_run(next, last))
		left++;
	for (struct tracked_request *request = first; left; request = next, left--) {
		int64_t start_ns = engine->occupied_ns,
			end_ns = start_ns + (now_ns - start_ns) / left;

		next = next_in_run(request, last);
		if (next)
			end_ns = max_ns(end_ns, min_ns(next->ahead->dispatch.time_ns, now_ns));
		if (end_ns > start_ns)
			charge(occupancy, request, end_ns, end_ns - start_ns,
			       window_overlap(window, start_ns, end_ns));
		engine->occupied_ns = end_ns;
		engine->occupied_clock_ns = occupancy->meter.clock_ns;
	}
}

static void change_occupant(struct occupancy *occupancy, struct tracked_engine *engine,
			    struct tracked_request *next)
{
	struct tracked_request *last = engine->occupant;

	if (last) {
		occupancy_vacate(occupancy, last);
		state_change(last, ON_LOSE_ENGINE, occupancy->meter.clock_ns);
	}
	if (next)
		state_change(next, ON_GAIN_ENGINE, occupancy->meter.clock_ns);
	engine->occupant = next;
	engine->occupied_ns = occupancy->meter.now_ns;
	engine->occupied_clock_ns = occupancy->meter.clock_ns;
	engine->changed = true;
}

static uint32_t requests_in(const struct tracked_engine *engine, enum queue queue)
{
	return engine->queues[OWNER_SELECTED][queue].requests +
	       engine->queues[OWNER_OTHER][queue].requests;
}

static void add_state(struct occupancy *occupancy, struct tracked_engine *engine)
{
	const struct queue_total *queues = engine->queues[OWNER_SELECTED];
	const struct tracked_request *occupant =
		engine->occupant ? engine->occupant : TAILQ_LAST(&engine->running, request_list);
	struct engine_state state = {
		.time_ns = occupancy->meter.now_ns,
		.engine = engine->engine,
		.client = occupant ? &occupant->client->client : NULL,
		.ctx = occupant ? occupant->id.ctx : 0,
		.seqno = occupant ? occupant->id.seqno : 0,
		.depth = { queues[QUEUE_RUNNABLE].requests, queues[QUEUE_BLOCKED].requests,
			   engine->waiting },
		.activity = engine->activity,
		.selected_busy = engine->selected_busy,
		.clocked = engine->clocked,
	};

	settle_add(&occupancy->settle, &(struct unsettled){ .state = state });
	engine->state_is_open_ns =
		TAILQ_EMPTY(&occupancy->meter.unconfirmed) ? state.time_ns : INT64_MAX;
}

/* Most states differ only in the queues or the occupant, which most observers do not need. */
static bool needs_state(const struct occupancy *occupancy, const struct tracked_engine *engine,
			bool has_new_activity)
{
	return has_new_activity || RECORDS_WANTED(occupancy->records, engine_state) ||
	       occupancy->meter.now_ns <= engine->state_is_open_ns ||
	       !TAILQ_EMPTY(&occupancy->meter.unconfirmed);
}

void occupancy_publish(struct occupancy *occupancy, struct tracked_engine *engine)
{
	if (!engine->changed)
		return;

	enum activity activity = engine->activity;
	bool selected_busy = engine->selected_busy;

	engine->changed = false;
	if (engine->occupant)
		meter_set_activity(&occupancy->meter, engine, ACTIVITY_BUSY,
				   engine->occupant->id.selected);
	else if (!TAILQ_EMPTY(&engine->running))
		meter_set_activity(&occupancy->meter, engine, ACTIVITY_BUSY,
				   engine->selected_running > 0);
	else
		meter_set_activity(&occupancy->meter, engine,
				   requests_in(engine, QUEUE_RUNNABLE)	? ACTIVITY_IDLE_RUNNABLE
				   : requests_in(engine, QUEUE_BLOCKED) ? ACTIVITY_IDLE_BLOCKED
									: ACTIVITY_IDLE_EMPTY,
				   false);
	if (occupancy->records->wants_states && engine->selected &&
	    needs_state(occupancy, engine,
			engine->activity != activity || engine->selected_busy != selected_busy))
		add_state(occupancy, engine);
}

COLD static void set_aside(struct occupancy *occupancy, struct tracked_request *request)
{
	occupancy_vacate(occupancy, request);
	fifo_remove(request);
	state_change(request, ON_END_NOT_SEEN, occupancy->meter.clock_ns);
	meter_hold(&occupancy->meter, request);
	/* A backfill needs a state to start from. */
	request->engine->changed = true;
}

static void start_beside_others(const struct occupancy *occupancy, struct tracked_request *job,
				int64_t since_ns)
{
	state_change(job, ON_GAIN_ENGINE, occupancy->meter.clock_ns);
	parallel_start(job, since_ns);
}

OUT_OF_LINE static void update_parallel(struct occupancy *occupancy, struct tracked_engine *engine)
{
	/* The engine may have been taken for a FIFO until now. */
	if (engine->occupant)
		change_occupant(occupancy, engine, NULL);
	for (struct tracked_request *job; (job = parallel_next(engine));) {
		if (model_trusts(job)) {
			start_beside_others(occupancy, job, occupancy->meter.now_ns);
		} else {
			set_aside(occupancy, job);
			parallel_pass_on(job);
		}
	}
}

static inline void update_single(struct occupancy *occupancy, struct tracked_engine *engine)
{
	struct tracked_request *occupant;

	while ((occupant = model_occupant(engine)) && !model_trusts(occupant))
		set_aside(occupancy, occupant);
	if (!occupant)
		occupant = engine->saving;
	if (occupant != engine->occupant)
		change_occupant(occupancy, engine, occupant);
}

void occupancy_update(struct occupancy *occupancy, struct tracked_engine *engine)
{
	if (model_is_parallel(engine))
		update_parallel(occupancy, engine);
	else
		update_single(occupancy, engine);
	occupancy_publish(occupancy, engine);
}

/* These two return how long the job has executed since its turn came, within the window. */
static int64_t take_turn_back(struct occupancy *occupancy, struct tracked_request *job,
			      int64_t since_ns, struct backfill backfill)
{
	const struct meter *meter = &occupancy->meter;
	struct tracked_engine *engine = job->engine;

	fifo_requeue(job);
	occupancy_update(occupancy, engine);
	if (backfill.length_ns == meter->now_ns - since_ns && engine->occupant == job) {
		engine->occupied_ns = since_ns;
		engine->occupied_clock_ns = meter->clock_ns - backfill.in_window_ns;
	} else if (backfill.length_ns) {
		/* Others ran in between, so only the amount is known and not where it lay. */
		charge(occupancy, job, meter->now_ns, backfill.length_ns, backfill.in_window_ns);
		occupancy->records->overview.late_completions++;
	}
	return backfill.in_window_ns;
}

static int64_t rejoin_others(struct occupancy *occupancy, struct tracked_request *job,
			     int64_t since_ns)
{
	if (job->context->running)
		return 0;
	since_ns = max_ns(since_ns, job->context->done_ns);
	start_beside_others(occupancy, job, since_ns);
	occupancy_update(occupancy, job->engine);
	return window_overlap(&occupancy->records->overview.window, since_ns,
			      occupancy->meter.now_ns);
}

COLD void occupancy_confirm(struct occupancy *occupancy, struct tracked_request *request)
{
	struct meter *meter = &occupancy->meter;
	struct backfill backfill = meter_backfill(meter, request);
	struct unconfirmed_job job = *request->unconfirmed;

	if (backfill.length_ns)
		settle_backfill(&occupancy->settle, &job);
	meter_unhold(meter, request);
	request->confirmed = true;
	state_change(request, ON_CONFIRM, meter->clock_ns);
	request->others_held_ns = occupancy_held_by_others(occupancy, request);

	int64_t executed_ns = model_is_parallel(request->engine)
				      ? rejoin_others(occupancy, request, job.since_ns)
				      : take_turn_back(occupancy, request, job.since_ns, backfill);

	/* For the rest of the time, the job was waiting for its engine. */
	state_charge_wait(request, QUEUE_RUNNABLE,
			  max_ns(meter->clock_ns - job.since_clock_ns - executed_ns, 0));
}

void occupancy_dismiss(struct occupancy *occupancy, struct tracked_request *request)
{
	occupancy->records->overview.presumed_busy += request->unconfirmed->presumed;
	meter_unhold(&occupancy->meter, request);
}
