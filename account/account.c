/*
 * Events pass through three passes, and each only reads the one before. The look-ahead notes what
 * is going to happen, the tracker acts on each event, and the engines' states settle.
 */
#include "account/account.h"

#include <stdlib.h>

#include "account/filters.h"
#include "account/track/compute/import.h"
#include "account/track/display/boundaries.h"
#include "account/track/engine/model.h"
#include "account/track/events.h"
#include "account/track/lookahead/lookahead.h"
#include "account/track/request/loss.h"
#include "account/track/request/state.h"
#include "account/track/scheduler/jobs.h"
#include "base/sorted.h"

/* After so many of the events that only frames need, the look-ahead catches up. */
#define FRAME_EVENTS_BETWEEN_CHECKS CAPACITY(16384)

#define EXITS_BETWEEN_SWEEPS CAPACITY(4096)

struct account {
	struct lookahead lookahead;
	uint64_t previewed; /* a position in the look-ahead's ring */
	struct boundaries boundaries;
	uint64_t frame_events; /* since the last check */
	int64_t newest_ns; /* of all events so far; the coverage also has those that a reader holds
			    */
	int64_t checked_ns[2]; /* the times of the last two */
	struct coverage coverage;
	struct tracker tracker;
	struct import import;
};

struct account *account_new(struct records *records, const struct catalog *catalog,
			    const struct frame_options *frames, struct error *error)
{
	struct account *account = memory_zeroed(sizeof(*account));
	struct tracker *tracker = &account->tracker;

	lookahead_init(&account->lookahead, catalog, error);
	if (frames)
		boundaries_init(&account->boundaries, records, frames);
	tracker->records = tracker->occupancy.records = records;
	tracker->notes = &account->lookahead.notes;
	tracker->notes->keeps_retires = RECORDS_WANTED(records, step);
	tracker->engines.overview = &records->overview;
	tracker->engines.error = error;
	tracker->waits = (struct waits){ &tracker->occupancy.meter, .records = records };
	TAILQ_INIT(&tracker->occupancy.meter.unconfirmed);
	return account;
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
	for (; ended; ended = ended->job ? (const void *)job_of(ended)->next_sibling : NULL)
		if (ended->tracked && ended->tracked->unconfirmed)
			occupancy_confirm(occupancy, ended->tracked);
}

static bool needs_preview(const struct tracker *tracker)
{
	for (size_t i = 0; i < tracker->records->overview.engine_count; i++)
		if (tracker->engines.all[i].engine && model_previews(&tracker->engines.all[i]))
			return true;
	return tracker->notes->kinds.has_jobs ||
	       !TAILQ_EMPTY(&tracker->occupancy.meter.unconfirmed);
}

/* Reads what the look-ahead has newly learnt about requests that are tracked already. */
static void preview(struct tracker *tracker, const struct lookahead *lookahead, uint64_t position)
{
	for (; position < lookahead->ring.noted; position++) {
		const struct ring_entry *entry = ring_at(&lookahead->ring, position);
		const struct request_ahead *ahead = entry->request;

		if (!ahead || !ahead->context->tracked)
			continue;
		if (ahead->tracked && entry->event.kind == EVENT_RUN)
			jobs_preview_run(tracker, ahead->tracked);
		if (ahead->tracked && state_is_in_flight(ahead->tracked) &&
		    model_previews(ahead->tracked->engine))
			adds_preview(ahead->tracked);
		if (ahead->ends && ahead->context->tracked->unconfirmed)
			confirm_ended(&tracker->occupancy, ahead);
	}
}

static void track(struct account *account)
{
	struct lookahead *lookahead = &account->lookahead;
	struct tracker *tracker = &account->tracker;

	engines_update(&tracker->engines, &lookahead->notes.kinds);
	for (size_t i = 0; i < lookahead->late_losses.count; i++)
		loss_see_event(tracker->records, &lookahead->late_losses.items[i]);
	lookahead->late_losses.count = 0;
	if (needs_preview(tracker))
		preview(tracker, lookahead, account->previewed);
	account->previewed = lookahead->ring.noted;
	for (size_t count; (count = ring_run_length(lookahead->ring.taken, lookahead->ring.due));
	     lookahead->ring.taken += count)
		events_take(tracker, ring_at(&lookahead->ring, lookahead->ring.taken), count);
	for (struct context_ahead *stale;
	     (stale = lookup_stale_context(&tracker->notes->lookup));) {
		loss_finish_context(stale->tracked);
		ports_forget_context(stale->tracked);
		pool_give(&tracker->contexts, stale->tracked);
		lookup_forget_context(&tracker->notes->lookup, stale);
	}
}

/* With `until_ns`, it goes on to that time, and does not wait for unconfirmed jobs. */
static void settle(struct tracker *tracker, int64_t until_ns)
{
	struct window *window = &tracker->records->overview.window;
	struct stretch frames = tracker->records->live_frames;

	/* Live frames may come before any request and after the last, and time passes with them. */
	if (frames.start_ns && window->first_event_ns == UNKNOWN)
		window_see_event(window, window->marked.start_ns);

	int64_t time_ns = max_ns(until_ns, window->last_event_ns);

	time_ns =
		min_ns(frames.start_ns ? max_ns(time_ns, frames.start_ns) : time_ns, frames.end_ns);
	/* A request's record follows its context save, though it was done before. */
	for (size_t i = 0; i < tracker->records->overview.engine_count; i++)
		if (tracker->engines.all[i].saving)
			time_ns = min_ns(time_ns, tracker->engines.all[i].saving->done_ns);
	if (tracker->records->wants_states)
		(until_ns == UNKNOWN ? settle_confirmed : settle_until)(
			&tracker->occupancy.settle, tracker->records,
			&tracker->occupancy.meter.unconfirmed, time_ns);
}

static int compare_numbers(const void *a, const void *b)
{
	uint64_t left = (*(struct tracked_request *const *)a)->id.number,
		 right = (*(struct tracked_request *const *)b)->id.number;

	return (left > right) - (left < right);
}

static void finish_requests(struct tracker *tracker)
{
	ARRAY(struct tracked_request *) in_flight = { 0 };
	const struct context_ahead *context;
	struct tracked_request *request;

	for (size_t position = 0;
	     (context = map_next(&tracker->notes->lookup.contexts, &position));) {
		TAILQ_FOREACH(request, &context->tracked->requests, context_link)
			ARRAY_PUSH(in_flight) = request;
		loss_finish_context(context->tracked);
	}
	ARRAY_SORT(in_flight, compare_numbers);
	for (size_t i = 0; i < in_flight.count; i++)
		request_cut_off(tracker, in_flight.items[i]);
	free(in_flight.items);
}

static bool finish(struct account *account)
{
	struct tracker *tracker = &account->tracker;
	struct overview *overview = &tracker->records->overview;
	struct meter *meter = &tracker->occupancy.meter;

	if (tracker->engines.error->status)
		return false;
	/* Without requests, the window is that of the frames and the marks. */
	if (!overview->requests && stretch_length(overview->window.marked)) {
		if (account->coverage.overrun && account->coverage.last_cpu_ns > 0)
			window_await_cpus(&overview->window, account->coverage.last_cpu_ns);
		window_see_event(&overview->window, overview->window.marked.start_ns);
		window_see_event(&overview->window, overview->window.marked.end_ns);
	} else if (!overview->requests || !filters_check(overview, account->boundaries.has_selected,
							 tracker->engines.error)) {
		return false;
	}
	if (!window_close(&overview->window, tracker->engines.error))
		return false;
	meter->now_ns = max_ns(meter->now_ns, overview->window.end_ns);
	meter->clock_ns = window_elapsed(&overview->window, overview->window.end_ns);
	finish_requests(tracker);
	loss_check_ends(overview);
	for (size_t i = 0; i < overview->engine_count; i++)
		if (tracker->engines.all[i].engine)
			meter_read(meter, &tracker->engines.all[i]);
	counters_finish(&tracker->counters, tracker->notes->kinds.catalog, tracker->engines.all,
			overview);
	overview->gpu = meter->gpu.usage;
	overview->disorder = account->lookahead.disorder;
	RECORDS_GIVE(tracker->records, progress, INT64_MAX);
	settle(tracker, INT64_MAX);
	return true;
}

/* Accounts for the events in the ring by themselves, to see what they lack. */
static struct loss trial_run(const struct lookahead *lookahead)
{
	static const struct selection everything;
	struct error error = { 0 };
	struct records *records = records_new(&everything);
	struct account *account =
		account_new(records, lookahead->notes.kinds.catalog, NULL, &error);
	struct batch *batch = memory_zeroed(sizeof(*batch));

	for (uint64_t position = 0; position < lookahead->ring.entered; position++) {
		const struct event *event = &ring_at(&lookahead->ring, position)->event;

		if (event->kind != EVENT_MARK)
			batch->events[batch->count++] = *event;
		if (batch->count == BATCH_EVENTS || position + 1 == lookahead->ring.entered) {
			lookahead_feed(&account->lookahead, batch);
			track(account);
			batch->count = 0;
		}
	}
	lookahead_drain(&account->lookahead);
	track(account);
	finish(account);

	struct loss loss = records->overview.loss;

	account_free(account);
	records_free(records);
	free(batch);
	return loss;
}

/* A CPU's first event may be late just because it was idle, so loss must show that it was not. */
static bool cpus_began_apart(const struct account *account)
{
	const struct lookahead *lookahead = &account->lookahead;
	int64_t last_cpu_ns = account->coverage.last_cpu_ns;

	if (last_cpu_ns <= 0 || !lookahead_has_requests(lookahead, last_cpu_ns))
		return false;
	if (account->coverage.overrun)
		return true;
	if (lookahead_count_before(lookahead, last_cpu_ns) <= lookahead->ring.entered / 100)
		return false;

	struct loss loss = trial_run(lookahead);

	/* A CPU that starts late takes requests now and then, and one long loss in a row. */
	bool is_one_loss =
		loss.in_stretches > loss.suspected / 2 && loss.common.start_ns < loss.common.end_ns;

	return loss_is_widely_suspected(&loss) && !loss.lost_in_window && !is_one_loss &&
	       loss.last_suspected_since_ns < last_cpu_ns;
}

/* The window's start is decided once, before the first event is tracked. */
static void advance(struct account *account)
{
	if (!account->lookahead.ring.taken && account->lookahead.ring.due &&
	    cpus_began_apart(account))
		window_await_cpus(&account->tracker.records->overview.window,
				  account->coverage.last_cpu_ns);
	track(account);

	const struct ring *ring = &account->lookahead.ring;

	if (ring->taken && ring->taken < ring->entered)
		RECORDS_GIVE(account->tracker.records, progress,
			     ring_at(ring, ring->taken)->event.time_ns);
}

/* What only frames need would shorten the look-ahead. */
static void take_frame_events(struct account *account, struct batch *batch)
{
	struct event *kept = batch->events, *end = batch->events + batch->count;

	if (account->boundaries.options->is_live)
		threads_keep_clients(batch);
	boundaries_take(&account->boundaries, batch->events, batch->count);
	while (kept < end && !event_is_for_frames(kept->kind))
		kept++;
	for (const struct event *event = kept; event < end; event++)
		if (!event_is_for_frames(event->kind))
			*kept++ = *event;
		else
			event_release(event);
	account->frame_events += (size_t)(end - kept);
	batch->count = (size_t)(kept - batch->events);
}

/*
 * A frame is explained once the tracker has passed it, and the threads' states are kept until then.
 * So where the GPU has few events beside the CPUs', the tracker must not lag by a whole look-ahead.
 */
static void keep_up_with_threads(struct account *account)
{
	int64_t due_ns = lookahead_catch_up(&account->lookahead, account->checked_ns[1]);

	account->frame_events = 0;
	account->checked_ns[1] = account->checked_ns[0];
	account->checked_ns[0] = account->newest_ns;
	advance(account);
	RECORDS_GIVE(account->tracker.records, progress, due_ns);
}

void account_feed(struct account *account, struct batch *batch)
{
	struct tracker *tracker = &account->tracker;

	account->coverage = batch->coverage;
	if (batch->count)
		account->newest_ns =
			max_ns(account->newest_ns, batch->events[batch->count - 1].time_ns);
	window_see_recorded(&tracker->records->overview.window,
			    (struct stretch){ batch->coverage.first_ns, batch->coverage.last_ns });
	tracker->records->overview.loss.cut_short = batch->cut_short;
	if (threads_see_tasks(tracker->records, batch->newest_task))
		engines_select_clients(&tracker->engines);
	if (account->boundaries.options)
		take_frame_events(account, batch);
	lookahead_feed(&account->lookahead, batch);
	advance(account);
	if (account->frame_events >= FRAME_EVENTS_BETWEEN_CHECKS)
		keep_up_with_threads(account);
	settle(tracker, UNKNOWN);
}

bool account_catch_up(struct account *account, int64_t silent_ns)
{
	const struct records *records = account->tracker.records;
	struct lookahead *lookahead = &account->lookahead;
	int64_t now_ns = max_ns(lookahead->newest_ns, account->coverage.last_ns) + silent_ns,
		due_ns = lookahead_catch_up(lookahead, now_ns);

	advance(account);
	RECORDS_GIVE(account->tracker.records, progress, min_ns(due_ns, account->newest_ns + 1));

	/* The window may yet end with the last request event, so nothing past that is settled. */
	bool goes_on = lookahead_has_requests(lookahead, 0);

	settle(&account->tracker, goes_on ? max_ns(due_ns, 0) : 0);
	return !goes_on && records->live_frames.end_ns == INT64_MAX &&
	       due_ns > max_ns(records->overview.window.last_event_ns,
			       records->live_frames.start_ns);
}

bool account_forget_threads(struct account *account, struct task *newest)
{
	struct records *records = account->tracker.records;

	if (account->boundaries.threads.exits < EXITS_BETWEEN_SWEEPS ||
	    RECORDS_WANTED(records, frame))
		return false;
	thread_states_forget(&account->boundaries.threads, account->newest_ns - NS_PER_S);
	threads_forget_tasks(newest);
	threads_forget(&records->threads, records->forgotten_ns);
	return true;
}

bool account_finish(struct account *account)
{
	lookahead_drain(&account->lookahead);
	advance(account);
	return finish(account);
}

bool account_import(struct account *account, struct compute_profile *profile)
{
	return import_profile(&account->import, profile, account->tracker.records,
			      account->boundaries.options, account->tracker.engines.error);
}

void account_free(struct account *account)
{
	if (!account)
		return;

	struct tracker *tracker = &account->tracker;

	engines_release(&tracker->engines);
	meter_release(&tracker->occupancy.meter);
	pool_release(&tracker->requests);
	pool_release(&tracker->contexts);
	pool_release(&tracker->waits.pool);
	free(tracker->occupancy.settle.held.items);
	free(tracker->due_jobs.items);
	lookahead_release(&account->lookahead);
	boundaries_release(&account->boundaries);
	import_release(&account->import);
	free(account);
}
