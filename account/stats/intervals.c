#include "account/stats/intervals.h"

#include <stdlib.h>

#include "account/stats/clients.h"
#include "account/stats/stream_sums.h"
#include "base/ordered_map.h"

/* A clock may jump years, so more intervals than this without a change are merged even if busy. */
#define MAX_STEADY_INTERVALS 1000

/* Something that has ended, kept until the interval that it belongs to is the open one. */
struct ending {
	int64_t time_ns;
	enum {
		OF_REQUEST,
		OF_WAIT,
		OF_FRAME,
		OF_NOTHING
	} kind;
	union {
		struct request request; /* without its id */
		struct wait wait;	/* the same */
		struct frame frame;	/* without its path */
	};
};

struct client_use {
	const struct client *client;
	struct client_totals sums;
};

struct intervals {
	const struct overview *overview;
	int64_t length_ns;
	interval_fn *settled;
	void *data;
	struct engine_state states[MAX_ENGINES]; /* each with the time up to which it is counted */
	struct gpu_meter gpu;
	struct totals totals;
	ORDERED_MAP(struct client_use) uses;
	struct stream_sums frames;
	int64_t last_frame_ns;
	int64_t start_ns, end_ns; /* of the open interval */
	uint32_t busy_engines;	  /* those outside the GPU too */
	bool eventful;
	int64_t empty_since_ns; /* the start of a run of empty intervals that is not given yet */
	struct totals empty_run;
	ARRAY(struct ending) endings;
	size_t endings_used;
};

static struct client_totals *use_of(struct intervals *intervals, const struct client *client)
{
	struct client_use *use = ORDERED_MAP_OBTAIN(intervals->uses, client->index, 0);

	use->client = client;
	return &use->sums;
}

static void advance_engine(struct intervals *intervals, struct engine_state *state, int64_t time_ns)
{
	struct engine_usage *usage = &totals_obtain(&intervals->totals, state->engine)->usage;
	int64_t elapsed_ns = time_ns - state->time_ns;

	if (state->activity == ACTIVITY_BUSY && state->client)
		use_of(intervals, state->client)->busy_ns += elapsed_ns;
	usage->activity_ns[state->activity] += elapsed_ns;
	usage->selected_busy_ns += state->selected_busy ? elapsed_ns : 0;
	usage->runnable_ns += (double)elapsed_ns * state->depth.runnable;
	usage->queued_ns += (double)elapsed_ns * state->depth.queued;
	usage->wait_ns += (double)elapsed_ns * state->depth.waiting;
	state->time_ns = time_ns;
}

static void add_clients_and_frames(struct intervals *intervals, struct run *run)
{
	FOR_EACH(struct client_use *, use, intervals->uses)
		clients_add(run, (*use)->client, &(*use)->sums);
	ORDERED_MAP_RELEASE(intervals->uses);
	run->frames.rows = stream_sums_take(&intervals->frames);
	run->frames.is_present = run->frames.count;
}

static void give(struct intervals *intervals, struct totals *totals, int64_t start_ns,
		 int64_t end_ns)
{
	struct run run = { 0 };

	totals_finish(totals);
	figures_set_engines(&run, intervals->overview, totals,
			    (struct stretch){ start_ns, end_ns });
	if (totals == &intervals->totals)
		add_clients_and_frames(intervals, &run);
	clients_finish(&run);
	intervals->settled(&run, intervals->data);
	row_release(&run_layout, &run);
	totals_release(totals);
}

static void give_empty_run(struct intervals *intervals)
{
	if (intervals->empty_since_ns != UNKNOWN)
		give(intervals, &intervals->empty_run, intervals->empty_since_ns,
		     intervals->start_ns);
	intervals->empty_since_ns = UNKNOWN;
}

static void add_to_empty_run(struct intervals *intervals)
{
	if (intervals->empty_since_ns == UNKNOWN)
		intervals->empty_since_ns = intervals->start_ns;
	for (size_t i = 0; i < intervals->overview->engine_count; i++) {
		if (!intervals->totals.engines[i])
			continue;

		const struct engine_usage *from = &intervals->totals.engines[i]->usage;
		struct engine_usage *to =
			&totals_obtain(&intervals->empty_run, &intervals->overview->engines[i])
				 ->usage;

		for (size_t cause = 0; cause < IDLE_CAUSES; cause++)
			to->activity_ns[cause] += from->activity_ns[cause];
		to->runnable_ns += from->runnable_ns;
		to->queued_ns += from->queued_ns;
		to->wait_ns += from->wait_ns;
	}
	totals_release(&intervals->totals);
}

static void take_ending(struct intervals *intervals, const struct ending *ending)
{
	intervals->eventful = true;
	if (ending->kind == OF_FRAME) {
		stream_sums_add(&intervals->frames, &ending->frame);
	} else if (ending->kind == OF_WAIT) {
		distribution_add(
			&totals_obtain(&intervals->totals, ending->wait.engine)->stages[STAGE_WAIT],
			ending->wait.end_ns - ending->wait.start_ns);
	} else if (ending->kind == OF_REQUEST) {
		totals_add_request(&intervals->totals, &ending->request);
		use_of(intervals, ending->request.client)->requests +=
			request_counts(&ending->request);
	}
}

static void take_endings(struct intervals *intervals, int64_t before_ns)
{
	for (; intervals->endings_used < intervals->endings.count; intervals->endings_used++) {
		const struct ending *ending = &intervals->endings.items[intervals->endings_used];

		if (ending->time_ns >= before_ns)
			break;
		take_ending(intervals, ending);
	}
}

static void close_interval(struct intervals *intervals)
{
	for (size_t i = 0; i < intervals->overview->engine_count; i++)
		if (intervals->states[i].engine)
			advance_engine(intervals, &intervals->states[i], intervals->end_ns);
	gpu_meter_advance(&intervals->gpu, intervals->end_ns);
	intervals->totals.gpu = intervals->gpu.usage;
	intervals->gpu.usage = (struct gpu_usage){ 0 };
	if (intervals->eventful || intervals->busy_engines) {
		give_empty_run(intervals);
		give(intervals, &intervals->totals, intervals->start_ns, intervals->end_ns);
	} else {
		add_to_empty_run(intervals);
	}
	intervals->eventful = false;
	intervals->start_ns = intervals->end_ns;
	intervals->end_ns += intervals->length_ns;
}

/* Makes the open interval as long as all those before `time_ns` in which nothing happens. */
static void skip_steady(struct intervals *intervals, int64_t time_ns)
{
	if (intervals->endings_used < intervals->endings.count)
		time_ns =
			min_ns(time_ns, intervals->endings.items[intervals->endings_used].time_ns);

	int64_t steady = (time_ns - intervals->start_ns) / intervals->length_ns;

	if (steady > (intervals->busy_engines ? MAX_STEADY_INTERVALS : 1))
		intervals->end_ns = intervals->start_ns + steady * intervals->length_ns;
}

/* Closes the intervals that end by `time_ns`. */
static void advance(struct intervals *intervals, int64_t time_ns)
{
	if (intervals->start_ns == UNKNOWN) {
		intervals->start_ns = intervals->overview->window.start_ns;
		intervals->end_ns = intervals->start_ns + intervals->length_ns;
		gpu_meter_advance(&intervals->gpu, intervals->start_ns);
	}
	while (intervals->end_ns <= time_ns) {
		take_endings(intervals, intervals->end_ns);
		close_interval(intervals);
		skip_steady(intervals, time_ns);
	}
}

static void see_state(void *self, const struct engine_state *state)
{
	struct intervals *intervals = self;
	struct engine_state *last = &intervals->states[state->engine->index];

	advance(intervals, state->time_ns);
	if (last->engine)
		advance_engine(intervals, last, state->time_ns);
	gpu_meter_advance(&intervals->gpu, state->time_ns);

	uint32_t busier =
		(uint32_t)(state->activity == ACTIVITY_BUSY) - (last->activity == ACTIVITY_BUSY);

	intervals->busy_engines += busier;
	intervals->eventful |=
		last->activity == ACTIVITY_BUSY && state->time_ns > intervals->start_ns;
	if (engine_is_in_gpu(state->engine))
		gpu_meter_count(&intervals->gpu, busier,
				(uint32_t)state->selected_busy - last->selected_busy,
				(uint32_t)state->clocked - last->clocked);
	*last = *state;
}

static void see_counter(void *self, const struct counter *counter)
{
	struct intervals *intervals = self;

	advance(intervals, counter->time_ns);
	gpu_meter_advance(&intervals->gpu, counter->time_ns);
	gpu_meter_set_frequency(&intervals->gpu, counter->time_ns, counter->mhz);
}

static void see_settled(void *self, int64_t time_ns)
{
	struct intervals *intervals = self;

	advance(intervals, time_ns - 1);
	take_endings(intervals, min_ns(time_ns, intervals->end_ns));
	ARRAY_DROP(intervals->endings, intervals->endings_used);
	intervals->endings_used = 0;
}

static void add_ending(struct intervals *intervals, struct ending ending)
{
	size_t place = intervals->endings.count;

	ARRAY_PUSH(intervals->endings) = ending;
	for (; place > intervals->endings_used &&
	       intervals->endings.items[place - 1].time_ns > ending.time_ns;
	     place--)
		intervals->endings.items[place] = intervals->endings.items[place - 1];
	intervals->endings.items[place] = ending;
}

static void see_request(void *self, const struct request *request)
{
	struct ending ending = { request->done_ns == UNKNOWN ? request->final_ns : request->done_ns,
				 OF_REQUEST, .request = *request };

	ending.request.id = NULL;
	if (request->in_window)
		add_ending(self, ending);
}

static void see_wait(void *self, const struct wait *wait)
{
	if (wait->in_window)
		add_ending(self, (struct ending){ wait->end_ns, OF_WAIT, .wait = *wait });
}

static void see_frame(void *self, const struct frame *frame)
{
	struct intervals *intervals = self;
	struct ending ending = { frame->when.end_ns, OF_FRAME, .frame = *frame };

	ending.frame.path = NULL;
	add_ending(intervals, ending);
	intervals->last_frame_ns = max_ns(intervals->last_frame_ns, frame->when.end_ns);
}

/* It has long been silent, so any of its frames that still wait go into the open interval. */
static void see_stream_end(void *self, const struct stream *stream)
{
	struct intervals *intervals = self;

	for (size_t i = intervals->endings_used; i < intervals->endings.count; i++) {
		struct ending *ending = &intervals->endings.items[i];

		if (ending->kind == OF_FRAME && ending->frame.stream == stream) {
			take_ending(intervals, ending);
			ending->kind = OF_NOTHING;
		}
	}
	stream_sums_end(&intervals->frames, stream);
}

struct intervals *intervals_new(struct records *records, int64_t length_ns, uint64_t top,
				interval_fn *settled, void *data)
{
	static const struct observer observer = { .request = see_request,
						  .wait = see_wait,
						  .engine_state = see_state,
						  .counter = see_counter,
						  .settled = see_settled,
						  .live_frame = see_frame,
						  .stream_end = see_stream_end };
	struct intervals *intervals = memory_zeroed(sizeof(*intervals));

	intervals->overview = &records->overview;
	intervals->length_ns = length_ns;
	intervals->settled = settled;
	intervals->data = data;
	intervals->frames.top = top;
	intervals->start_ns = intervals->empty_since_ns = UNKNOWN;
	records_observe(records, &observer, intervals);
	return intervals;
}

/* Closes the open interval early, if anything lies in it. What is left of it stays open. */
static void close_at(struct intervals *intervals, int64_t time_ns)
{
	advance(intervals, time_ns - 1);

	int64_t end_ns = intervals->end_ns;

	take_endings(intervals, INT64_MAX);
	if (time_ns <= intervals->start_ns && !intervals->eventful)
		return;
	intervals->end_ns = max_ns(time_ns, intervals->start_ns);
	close_interval(intervals);
	if (end_ns > time_ns)
		intervals->end_ns = end_ns;
}

void intervals_flush(struct intervals *intervals)
{
	const struct window *window = &intervals->overview->window;

	if (intervals->start_ns != UNKNOWN)
		close_at(intervals, min_ns(max_ns(window->last_event_ns, intervals->last_frame_ns),
					   window->to_ns));
}

void intervals_finish(struct intervals *intervals)
{
	close_at(intervals, intervals->overview->window.end_ns);
	give_empty_run(intervals);
}

void intervals_free(struct intervals *intervals)
{
	if (!intervals)
		return;
	totals_release(&intervals->totals);
	totals_release(&intervals->empty_run);
	ORDERED_MAP_RELEASE(intervals->uses);
	stream_sums_release(&intervals->frames);
	free(intervals->endings.items);
	free(intervals);
}
