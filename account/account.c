/*
 * Events pass through three passes, and each only reads the one before. The look-ahead notes what
 * is going to happen, the tracker acts on each event, and the engines' states settle.
 */
#include "account/account.h"

#include <stdlib.h>

#include "account/track/events.h"
#include "account/track/loss.h"
#include "account/track/model.h"
#include "account/track/state.h"

struct account {
	struct lookahead lookahead;
	uint64_t previewed; /* a position in the look-ahead's ring */
	struct tracker tracker;
};

struct account *account_new(const struct selection *selection, const struct catalog *catalog,
			    struct error *error)
{
	struct account *account = memory_zeroed(sizeof(*account));
	struct tracker *tracker = &account->tracker;

	lookahead_init(&account->lookahead, catalog, error);
	window_init(&tracker->sink.overview.window, selection);
	tracker->sink.overview.selection = selection;
	tracker->lookup = &account->lookahead.lookup;
	tracker->engines.overview = &tracker->sink.overview;
	tracker->engines.error = error;
	tracker->occupancy.sink = &tracker->sink;
	tracker->waits = (struct waits){ &tracker->occupancy.meter, .sink = &tracker->sink };
	TAILQ_INIT(&tracker->occupancy.meter.unconfirmed);
	return account;
}

void account_observe(struct account *account, const struct observer *observer, void *self)
{
	struct sink *sink = &account->tracker.sink;

	/* An output such as the table follows nothing, and should cost no record a detour. */
	if (!memcmp(observer, &(struct observer){ 0 }, sizeof(*observer)))
		return;
	ARRAY_PUSH(sink->observers) = (struct subscription){ *observer, self };
	sink->wants_states |= observer->engine_state || observer->counter || observer->settled;
	sink->wants_steps |= observer->step != NULL;
	account->lookahead.keeps_retires = sink->wants_steps;
}

const struct overview *account_overview(const struct account *account)
{
	return &account->tracker.sink.overview;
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
	return !TAILQ_EMPTY(&tracker->occupancy.meter.unconfirmed);
}

/* Reads what the look-ahead has newly learnt about requests that are tracked already. */
static void preview(struct tracker *tracker, const struct lookahead *lookahead, uint64_t position)
{
	for (; position < lookahead->noted; position++) {
		const struct request_ahead *ahead = lookahead_entry(lookahead, position)->request;

		if (!ahead || !ahead->context->tracked)
			continue;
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

	engines_update(&tracker->engines, lookahead);
	for (size_t i = 0; i < lookahead->late_losses.count; i++)
		loss_see_event(&tracker->sink, &lookahead->late_losses.items[i]);
	lookahead->late_losses.count = 0;
	if (needs_preview(tracker))
		preview(tracker, lookahead, account->previewed);
	account->previewed = lookahead->noted;
	for (size_t count; (count = lookahead_run_length(lookahead->taken, lookahead->due));
	     lookahead->taken += count)
		events_take(tracker, lookahead_entry(lookahead, lookahead->taken), count);
	for (struct context_ahead *stale; (stale = lookup_stale_context(tracker->lookup));) {
		loss_finish_context(stale->tracked);
		ports_forget_context(stale->tracked);
		pool_give(&tracker->contexts, stale->tracked);
		lookup_forget_context(tracker->lookup, stale);
	}
}

/* With `until_ns`, it goes on to that time, and does not wait for unconfirmed jobs. */
static void settle(struct tracker *tracker, int64_t until_ns)
{
	int64_t time_ns = max_ns(until_ns, tracker->sink.overview.window.last_event_ns);

	/* A request's record follows its context save, though it was done before. */
	for (size_t i = 0; i < tracker->sink.overview.engine_count; i++)
		if (tracker->engines.all[i].saving)
			time_ns = min_ns(time_ns, tracker->engines.all[i].saving->done_ns);
	if (tracker->sink.wants_states)
		(until_ns == UNKNOWN ? settle_confirmed : settle_until)(
			&tracker->occupancy.settle, &tracker->sink,
			&tracker->occupancy.meter.unconfirmed, time_ns);
}

void account_feed(struct account *account, const struct batch *batch)
{
	lookahead_feed(&account->lookahead, batch);
	track(account);
	settle(&account->tracker, UNKNOWN);
}

void account_catch_up(struct account *account)
{
	int64_t until_ns = lookahead_catch_up(&account->lookahead);

	track(account);
	settle(&account->tracker, until_ns);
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

	for (size_t position = 0; (context = map_next(&tracker->lookup->contexts, &position));) {
		TAILQ_FOREACH(request, &context->tracked->requests, context_link)
			ARRAY_PUSH(in_flight) = request;
		loss_finish_context(context->tracked);
	}
	if (in_flight.count)
		qsort(in_flight.items, in_flight.count, sizeof(struct tracked_request *),
		      compare_numbers);
	for (size_t i = 0; i < in_flight.count; i++)
		request_cut_off(tracker, in_flight.items[i]);
	free(in_flight.items);
}

bool account_finish(struct account *account)
{
	struct tracker *tracker = &account->tracker;
	struct overview *overview = &tracker->sink.overview;
	struct meter *meter = &tracker->occupancy.meter;

	lookahead_drain(&account->lookahead);
	track(account);
	if (tracker->engines.error->status || !overview->requests ||
	    !engines_check_selection(&tracker->engines) ||
	    !window_close(&overview->window, tracker->engines.error))
		return false;
	meter->now_ns = max_ns(meter->now_ns, overview->window.end_ns);
	meter->clock_ns = window_elapsed(&overview->window, overview->window.end_ns);
	finish_requests(tracker);
	for (size_t i = 0; i < overview->engine_count; i++)
		if (tracker->engines.all[i].engine)
			meter_read(meter, &tracker->engines.all[i]);
	overview->gpu = meter->gpu.usage;
	overview->disorder = account->lookahead.disorder;
	settle(tracker, INT64_MAX);
	return true;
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
	free(tracker->sink.observers.items);
	lookahead_release(&account->lookahead);
	free(account);
}
