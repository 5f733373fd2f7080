#include "account/track/compute/replay.h"

#include "account/track/compute/ends.h"
#include "account/track/compute/launches.h"
#include "account/track/compute/load.h"
#include "account/track/compute/spans.h"
#include "base/heap.h"

#define CHANGES_BETWEEN_PROGRESS CAPACITY(512)

/* An operation from its launch until it has ended, and so have the waits for it. */
struct launched {
	const struct operation *operation;
	const struct client *client;
	struct stream_context *context;
	struct request_id id;
	int64_t slice_start_ns;
	uint32_t users;
	bool has_started;
};

struct replay {
	const struct compute_profile *profile;
	struct gpu_streams *streams;
	struct records *records;
	size_t launches, syncs; /* how many have begun */
	struct heap in_flight;	/* by the start of each, and then by its end */
	struct heap waiting;	/* synchronisations, by their ends */
	struct map awaited;	/* by the operation's index */
	struct pool pool;
	uint32_t slots;
	struct span_sums idle;
	struct load load;
};

static void give_step(struct replay *replay, const struct launched *launched, enum step_kind kind)
{
	struct step step = { kind, replay->load.now_ns,
			     kind == STEP_ADD ? launched->id.thread : NULL, &launched->id,
			     .event_engine = launched->client->engine };

	RECORDS_GIVE(replay->records, step, &step);
}

static void launch(struct replay *replay)
{
	const struct operation *operation = &replay->profile->operations.items[replay->launches++];
	const struct stream_client *client = streams_client(replay->streams, operation);
	struct stream_context *context = &replay->streams->contexts.items[client->context];
	struct launched *launched = pool_take(&replay->pool, sizeof(*launched));
	/* One that is used again keeps its slot. */
	uint32_t slot = launched->id.number ? launched->id.slot : replay->slots++;

	*launched = (struct launched){
		operation,
		&client->client,
		context,
		.id = { .number = ++replay->records->overview.requests,
			.ctx = client->context + 1,
			.thread = client->client.thread,
			.name = replay->profile->names.items[operation->name],
			.first_ns = operation_first_ns(operation),
			.add_ns = operation->launch_ns,
			.seqno = ++context->last_seqno,
			.slot = slot,
			.device = context->engine->device->index,
			.selected = client->client.selected },
		.users = operation->waits + 1,
	};
	if (operation->waits)
		map_put(&replay->awaited, replay->launches - 1, 0, launched);
	heap_add(&replay->in_flight, operation->start_ns, launched);
	load_count_queued(&replay->load, launched->client, 1);
	RECORDS_GIVE(replay->records, any_begin, &launched->id, context->engine);
	if (operation->launch_ns != UNKNOWN)
		give_step(replay, launched, STEP_ADD);
}

/* What a thread does after the launch does not keep the GPU idle. */
static void add_gap(struct replay *replay, const struct launched *next, struct stretch gap)
{
	gap.end_ns = min_ns(gap.end_ns, next->id.first_ns);
	if (stretch_length(gap) > 0 &&
	    overview_disclose(&replay->records->overview, next->id.thread))
		span_sums_add(&replay->idle, next->operation->thread, gap);
}

/* A kernel may start before the one ahead of it has ended, and holds the stream only after that. */
static void start(struct replay *replay, struct launched *launched)
{
	const struct operation *operation = launched->operation;
	struct stream_context *context = launched->context;

	launched->has_started = true;
	launched->slice_start_ns = max_ns(operation->start_ns, context->busy_until_ns);
	context->busy_until_ns = max_ns(context->busy_until_ns, operation->end_ns);
	heap_add(&replay->in_flight, operation->end_ns, launched);
	load_count_queued(&replay->load, launched->client, -1);
	if (operation->end_ns > operation->start_ns)
		add_gap(replay, launched,
			load_start(&replay->load, launched->client, &launched->id,
				   operation->end_ns));
	give_step(replay, launched, STEP_RUN);
}

static void give_slice(struct records *records, const struct launched *launched)
{
	struct engine *engine = launched->context->engine;
	int64_t start_ns = launched->slice_start_ns, end_ns = launched->operation->end_ns;
	struct slice slice = { &launched->id,
			       engine,
			       launched->client,
			       start_ns,
			       end_ns,
			       window_overlap(&records->overview.window, start_ns, end_ns),
			       .ready_ns = UNKNOWN };

	if (end_ns <= start_ns)
		return;
	RECORDS_GIVE(records, any_slice, &slice);
	if (!engine->selected)
		return;
	engine->listed |= slice.in_window_ns > 0;
	RECORDS_GIVE(records, slice, &slice);
}

/* It was ready by its start, which so stands for its submit. */
static struct request request_of(const struct launched *launched, const struct window *window)
{
	const struct operation *operation = launched->operation;
	bool has_launch = operation->launch_ns != UNKNOWN, is_done = !operation->is_unfinished,
	     lacks_launch = !has_launch && launched->client->engine->device->shows_adds;
	struct request request = {
		.id = &launched->id,
		.engine = launched->client->engine,
		.client = launched->client,
		.submit_ns = operation->start_ns,
		.start_ns = operation->start_ns,
		.done_ns = is_done ? operation->end_ns : UNKNOWN,
		.ready_ns = UNKNOWN,
		.last_event_ns = operation->end_ns,
		.final_ns = operation->end_ns,
		.stage_ns = { UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN },
		.preemptions = UNKNOWN,
		.outcome = is_done ? OUTCOME_DONE : OUTCOME_UNFINISHED,
		.completion = is_done ? COMPLETION_PROFILE : COMPLETION_NONE,
		.in_window = window_holds(window, operation->end_ns),
		.partial = lacks_launch,
		.doubts = lacks_launch ? DOUBT_BIT(DOUBT_NO_LAUNCH) : 0,
	};

	if (has_launch)
		request.stage_ns[STAGE_QUEUED] = operation->start_ns - operation->launch_ns;
	if (is_done)
		request.stage_ns[STAGE_EXECUTE] = operation->end_ns - operation->start_ns;
	if (has_launch && is_done)
		request.stage_ns[STAGE_LATENCY] = operation->end_ns - operation->launch_ns;
	return request;
}

static void let_go(struct replay *replay, struct launched *launched)
{
	if (--launched->users)
		return;
	if (launched->operation->waits)
		map_remove(&replay->awaited,
			   (uint64_t)(launched->operation - replay->profile->operations.items), 0);
	pool_give(&replay->pool, launched);
}

static void finish(struct replay *replay, struct launched *launched)
{
	struct records *records = replay->records;
	struct engine *engine = launched->context->engine;
	struct request request = request_of(launched, &records->overview.window);

	if (launched->operation->end_ns > launched->operation->start_ns)
		load_stop(&replay->load, launched->client);
	give_step(replay, launched, STEP_END);
	give_slice(records, launched);
	engine->listed |= engine->selected && request_counts(&request);
	RECORDS_GIVE(records, any_request, &request);
	if (engine->selected && launched->id.selected) {
		RECORDS_GIVE(records, request, &request);
		RECORDS_GIVE(records, named_request, &request);
	}
	let_go(replay, launched);
}

static bool is_selected(const struct replay *replay, const struct sync_call *sync)
{
	return replay->streams->contexts.items[sync->context].engine->selected &&
	       selection_takes_thread(replay->records->overview.selection,
				      replay->streams->threads.items[sync->thread]);
}

static void begin_wait(struct replay *replay)
{
	struct sync_call *sync = &replay->profile->syncs.items[replay->syncs++];

	if (sync->context == NO_INDEX)
		return;
	heap_add(&replay->waiting, sync->end_ns, sync);
	if (is_selected(replay, sync))
		load_count_waiting(&replay->load,
				   replay->streams->contexts.items[sync->context].engine, 1);
}

static void end_wait(struct replay *replay, const struct sync_call *sync)
{
	struct records *records = replay->records;
	const struct engine *engine = replay->streams->contexts.items[sync->context].engine;
	struct launched *launched = map_get(&replay->awaited, sync->operation, 0);
	/* This stands for work that the profile does not have. */
	struct request_id unknown = { .number = UINT64_MAX,
				      .ctx = sync->context + 1,
				      .first_ns = sync->start_ns,
				      .add_ns = UNKNOWN,
				      .device = engine->device->index,
				      .forgotten = true };
	struct wait wait = { launched ? &launched->id : &unknown,
			     engine,
			     replay->streams->threads.items[sync->thread],
			     sync->start_ns,
			     sync->end_ns,
			     .finished = true,
			     .in_window = window_holds(&records->overview.window, sync->end_ns) };

	RECORDS_GIVE(records, any_wait, &wait);
	if (is_selected(replay, sync)) {
		load_count_waiting(&replay->load, engine, -1);
		RECORDS_GIVE(records, wait, &wait);
	}
	if (launched)
		let_go(replay, launched);
}

/* False if there is nothing more. */
static bool take_next(struct replay *replay)
{
	const struct compute_profile *profile = replay->profile;
	int64_t launch_ns =
			replay->launches < profile->operations.count
				? operation_first_ns(&profile->operations.items[replay->launches])
				: INT64_MAX,
		sync_ns = replay->syncs < profile->syncs.count
				  ? profile->syncs.items[replay->syncs].start_ns
				  : INT64_MAX,
		work_ns = heap_first_key(&replay->in_flight),
		now_ns = min_ns(min_ns(launch_ns, work_ns),
				min_ns(sync_ns, heap_first_key(&replay->waiting)));

	if (now_ns == INT64_MAX)
		return false;
	load_advance(&replay->load, now_ns);
	if (now_ns == launch_ns) {
		launch(replay);
	} else if (now_ns == work_ns) {
		struct launched *launched = heap_take(&replay->in_flight);

		(launched->has_started ? finish : start)(replay, launched);
	} else if (now_ns == sync_ns) {
		begin_wait(replay);
	} else {
		end_wait(replay, heap_take(&replay->waiting));
	}
	return true;
}

static void give_progress(struct replay *replay)
{
	const struct load *load = &replay->load;

	RECORDS_GIVE(replay->records, progress, load->now_ns);
	if (load->now_ns > load->window.start_ns)
		RECORDS_GIVE(replay->records, settled, min_ns(load->now_ns, load->window.end_ns));
}

void replay_profile(const struct compute_profile *profile, struct gpu_streams *streams,
		    struct records *records, struct stretch window, const struct error *error)
{
	struct replay replay = { profile, streams, records,
				 .idle = { profile, .omits_steps = true },
				 .load = { records, .window = window } };
	struct overview *overview = &records->overview;

	for (uint64_t changes = 1; !error->status && take_next(&replay); changes++)
		if (changes % CHANGES_BETWEEN_PROGRESS == 0)
			give_progress(&replay);
	load_finish(&replay.load);
	overview->idle_during =
		span_sums_take(&replay.idle, stretch_length(window) - overview->gpu.busy_ns);
	span_sums_release(&replay.idle);
	free(replay.in_flight.items);
	free(replay.waiting.items);
	map_release(&replay.awaited, NULL);
	pool_release(&replay.pool);
}
