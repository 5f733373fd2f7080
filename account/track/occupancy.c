#include "account/track/occupancy.h"

#include "account/track/fifo.h"
#include "account/track/model.h"
#include "account/track/state.h"

int64_t occupancy_held_by_others(const struct occupancy *occupancy,
				 const struct tracked_request *request)
{
	const struct tracked_engine *engine = request->engine;
	bool held_now = engine->occupant && engine->occupant->client != request->client;

	return engine->held_ns - request->client->held_ns +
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
	request->client->held_ns += length_ns;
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
	if (!engine->selected)
		return;
	if (in_window_ns)
		engine->engine->listed = true;
	SINK_TELL(occupancy->sink, slice, &slice);
}

void occupancy_vacate(struct occupancy *occupancy, struct tracked_request *request)
{
	const struct meter *meter = &occupancy->meter;
	struct tracked_engine *engine = request->engine;

	if (engine->occupant != request)
		return;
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
	const struct window *window = &occupancy->sink->overview.window;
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

static void add_state(struct occupancy *occupancy, const struct tracked_engine *engine)
{
	const struct queue_total *queues = engine->queues[OWNER_SELECTED];
	struct engine_state state = {
		.time_ns = occupancy->meter.now_ns,
		.engine = engine->engine,
		.ctx = engine->occupant ? engine->occupant->id.ctx : 0,
		.seqno = engine->occupant ? engine->occupant->id.seqno : 0,
		.depth = { queues[QUEUE_RUNNABLE].requests, queues[QUEUE_BLOCKED].requests,
			   engine->waiting },
		.activity = engine->activity,
		.selected_busy = engine->selected_busy,
	};

	settle_add(&occupancy->settle, &(struct unsettled){ .state = state });
}

void occupancy_publish(struct occupancy *occupancy, struct tracked_engine *engine)
{
	if (!engine->changed)
		return;
	engine->changed = false;
	if (engine->occupant)
		meter_set_activity(&occupancy->meter, engine, ACTIVITY_BUSY,
				   engine->occupant->id.selected);
	else
		meter_set_activity(&occupancy->meter, engine,
				   requests_in(engine, QUEUE_RUNNABLE)	? ACTIVITY_IDLE_RUNNABLE
				   : requests_in(engine, QUEUE_BLOCKED) ? ACTIVITY_IDLE_BLOCKED
									: ACTIVITY_IDLE_EMPTY,
				   false);
	if (occupancy->sink->wants_states && engine->selected)
		add_state(occupancy, engine);
}

SELDOM static void set_aside(struct occupancy *occupancy, struct tracked_request *request)
{
	occupancy_vacate(occupancy, request);
	fifo_remove(request);
	state_change(request, ON_END_NOT_SEEN, occupancy->meter.clock_ns);
	meter_hold(&occupancy->meter, request);
	/* A backfill needs a state to start from. */
	request->engine->changed = true;
}

void occupancy_update(struct occupancy *occupancy, struct tracked_engine *engine)
{
	struct tracked_request *holder;

	while ((holder = model_holder(engine)) && !model_trusts(holder))
		set_aside(occupancy, holder);
	if (!holder)
		holder = engine->saving;
	if (holder != engine->occupant)
		change_occupant(occupancy, engine, holder);
	occupancy_publish(occupancy, engine);
}

SELDOM void occupancy_confirm(struct occupancy *occupancy, struct tracked_request *request)
{
	struct meter *meter = &occupancy->meter;
	struct tracked_engine *engine = request->engine;
	struct backfill backfill = meter_backfill(meter, request);
	bool unbroken = backfill.length_ns == meter->now_ns - request->unconfirmed->since_ns;

	if (backfill.length_ns)
		settle_backfill(&occupancy->settle, request->unconfirmed);
	meter_unhold(meter, request);
	request->confirmed = true;
	state_change(request, ON_CONFIRM, meter->clock_ns);
	request->others_held_ns = occupancy_held_by_others(occupancy, request);
	fifo_requeue(request);
	occupancy_update(occupancy, engine);
	if (unbroken && engine->occupant == request) {
		engine->occupied_ns = meter->now_ns - backfill.length_ns;
		engine->occupied_clock_ns = meter->clock_ns - backfill.in_window_ns;
	} else if (backfill.length_ns) {
		/* Others ran in between, so only the amount is known and not where it lay. */
		charge(occupancy, request, meter->now_ns, backfill.length_ns,
		       backfill.in_window_ns);
		occupancy->sink->overview.late_completions++;
	}
}

void occupancy_dismiss(struct occupancy *occupancy, struct tracked_request *request)
{
	occupancy->sink->overview.presumed_busy += request->unconfirmed->presumed;
	meter_unhold(&occupancy->meter, request);
}
