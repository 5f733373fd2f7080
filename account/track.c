#include "account/track.h"

#include <stdlib.h>

#include "account/account.h"
#include "account/clients.h"
#include "account/conclude.h"
#include "account/foresight.h"
#include "account/instant.h"
#include "account/notify.h"
#include "account/occupancy.h"
#include "account/ports.h"
#include "account/waits.h"

static inline void move_clock(struct account *account, const struct engine *engine, int64_t time_ns)
{
	account->now_ns = time_ns;
	if (account->frequencies.count)
		occupancy_apply_frequencies(account);
	if (!engine->ignored)
		window_see_event(&account->window, time_ns);
}

static void join_context(struct request *request)
{
	struct request_list *list = &request->context->requests;
	struct request *before = TAILQ_LAST(list, request_list);

	if (before && !request->job && !seqno_reached(request->seqno, TAILQ_FIRST(list)->seqno))
		before = NULL;
	for (uint32_t left = MAX_LIST_STEPS;
	     left && before && !request->job && !seqno_reached(request->seqno, before->seqno);
	     left--)
		before = TAILQ_PREV(before, request_list, context_link);
	if (before)
		TAILQ_INSERT_AFTER(list, before, request, context_link);
	else
		TAILQ_INSERT_HEAD(list, request, context_link);
}

/* An add that does not go on from the last one means that the context's number is used afresh. */
static void restart_context(struct account *account, const struct request *request)
{
	struct context *context = request->context;
	struct request *old;

	if (!(context->has_add && seqno_reached(context->last_add, request->seqno)) &&
	    !(context->has_done && seqno_reached(context->done_seqno, request->seqno)))
		return;
	while (!request->job && (old = TAILQ_LAST(&context->requests, request_list)) &&
	       seqno_reached(old->seqno, request->seqno))
		conclude_without_end(account, old, OUTCOME_END_LOST);
	context->begun = context->has_add = context->has_done = false;
}

static void hand_over(struct account *account, struct request *request, struct engine *engine)
{
	if (engine != request->engine && engine->info->kind == ENGINE_REAL)
		occupancy_move(account, request, engine);
	if (request->handed)
		return;
	request->handed = true;
	request->context->handed++;
	occupancy_set_phase(account, request, PHASE_READY);
	if (request->engine->device->accuracy != ACCURACY_MEASURED)
		occupancy_join_line(request);
}

/* Without `execute`, the earlier requests of a run have no event to show their hand-over. */
static void hand_over_run(struct account *account, struct request *last, struct engine *engine)
{
	struct request *first = last, *before;

	while ((before = TAILQ_PREV(first, request_list, context_link)) &&
	       (!before->handed || before->engine != engine))
		first = before;
	for (; first != last; first = TAILQ_NEXT(first, context_link))
		hand_over(account, first, engine);
}

/* A job that was queued for longer than the horizon missed its placement, but its queue did not. */
static struct engine *placed_engine(const struct request *request, struct engine *named)
{
	struct engine *placed = request->context->ahead.engine;

	return request->engine->info->kind == ENGINE_UNPLACED && placed ? placed : named;
}

static void begin(struct account *account, const struct event *event, struct request *request)
{
	struct context *context = request->context;
	struct engine *engine = request->engine = placed_engine(request, request->engine);
	bool added = request->add_ns != UNKNOWN;
	bool outrun = !added && !request->job && context->has_done &&
		      seqno_reached(context->done_seqno, request->seqno);

	request->seen = true;
	request->client = clients_obtain(account, request->task, engine);
	/* A retire or a wait may name a request that was concluded and forgotten long ago. */
	if (outrun && seqno_reached(request->seqno, context->first_seqno)) {
		request->over = true;
		request->number = 0;
		return;
	}
	request->references++;
	request->doomed = foresees_lost_end(request);
	engine->device->accounted = true;
	account->requests++;
	if (!outrun)
		move_clock(account, engine, event->time_ns);
	if (added && !request->by_handle)
		restart_context(account, request);
	if (!context->begun)
		context->first_seqno = request->seqno;
	context->begun = true;
	loss_check_beginning(account, request);
	join_context(request);
	if (outrun) {
		conclude_done(account, request, context->done_ns, EVIDENCE_RETIRE);
		return;
	}
	if (added)
		occupancy_set_phase(account, request, PHASE_BLOCKED);
	if (engine->device->accuracy == ACCURACY_UPPER_BOUND) {
		notify_expect(request, request->ahead.global);
		if (added)
			hand_over(account, request, engine);
	}
}

static void end(struct account *account, struct request *last, int64_t time_ns,
		enum evidence evidence)
{
	struct context *context = last->context;
	struct request *earlier_one = TAILQ_FIRST(&context->requests);

	move_clock(account, last->engine, time_ns);
	if (evidence_is_prompt(evidence))
		ports_see_end(last);
	while (earlier_one != last) {
		struct request *next = TAILQ_NEXT(earlier_one, context_link);

		if (!last->job)
			conclude_done(account, earlier_one, time_ns, evidence);
		else if (foresees_lost_end(earlier_one))
			conclude_without_end(account, earlier_one, OUTCOME_END_LOST);
		else
			break;
		earlier_one = next;
	}
	context->has_done = !last->job;
	context->done_seqno = last->seqno;
	context->done_ns = time_ns;
	conclude_done(account, last, time_ns, evidence);
}

static void see_hand_over(struct account *account, const struct event *event,
			  struct request *request, struct engine *engine)
{
	if (event->kind == EVENT_IN && !device_has(engine->device, EVENT_EXECUTE))
		hand_over_run(account, request, engine);
	hand_over(account, request, engine);
	if (event->value)
		notify_renumber(request, event->value);
}

static void see_submit(struct account *account, const struct event *event, struct request *request)
{
	if (request->submit_ns != UNKNOWN)
		return;
	request->submit_ns = event->time_ns;
	if (request->start_ns == UNKNOWN && device_shows_submits(request->engine->device))
		request->ready_ns = event->time_ns;
	occupancy_set_phase(account, request, PHASE_READY);
}

static void see_out(struct account *account, const struct event *event, struct request *request,
		    struct engine *engine)
{
	bool completed = !(event->flags & EVENT_UNFINISHED);

	if (completed && request_is_open(request))
		end(account, request, event->time_ns, EVIDENCE_OUT);
	request->ahead.outs--;
	ports_see_out(account, request, engine, completed);
	if (engine->saving == request && completed && event->time_ns >= request->ahead.saved_ns)
		conclude_save(account, engine);
}

/* The events that matter only to a request that is not done yet. */
static void see_progress(struct account *account, const struct event *event,
			 struct request *request, struct engine *engine)
{
	switch (event->kind) {
	case EVENT_SUBMIT:
		see_submit(account, event, request);
		break;
	case EVENT_RUN:
		request->runner = event->task;
		see_submit(account, event, request);
		hand_over(account, request, placed_engine(request, engine));
		break;
	case EVENT_EXECUTE:
	case EVENT_IN:
		see_hand_over(account, event, request, engine);
		break;
	case EVENT_RETIRE:
		account->doubts.late_evidence += notify_was_missed(request, event->value);
		end(account, request, event->time_ns, EVIDENCE_RETIRE);
		break;
	default:
		break;
	}
}

static void see_request_event(struct account *account, const struct event *event,
			      struct request *request)
{
	struct engine *engine = &account->engines.all[event->engine];

	if (!request->seen)
		begin(account, event, request);
	if (event->kind != EVENT_RETIRE)
		move_clock(account, request->engine, event->time_ns);
	else if (!request_is_open(request))
		return;
	request->last_ns = event->time_ns;
	if (request_is_open(request))
		see_progress(account, event, request, engine);

	if (event->kind == EVENT_IN)
		ports_see_in(account, request, engine, event->flags & EVENT_SECOND_PORT);
	else if (event->kind == EVENT_OUT)
		see_out(account, event, request, engine);
	else if (event->kind == EVENT_WAIT_BEGIN)
		waits_begin(account, request, event->task);
	else if (event->kind == EVENT_WAIT_END)
		waits_end(account, request, event->task);
	occupancy_update(account, request->engine);
	if (engine != request->engine && engine->used)
		occupancy_update(account, engine);
}

static void see_signal(struct account *account, const struct event *event, struct request *request)
{
	if (!request_is_open(request))
		return;
	instant_see_end(request, event);
	end(account, request, event->time_ns, EVIDENCE_SIGNAL);
}

static void see_notify(struct account *account, const struct event *event)
{
	struct engine *engine = &account->engines.all[event->engine];

	for (struct request *request; (request = notify_next_reached(engine, event));)
		end(account, request, event->time_ns, EVIDENCE_NOTIFY);
}

static void see_activity(struct account *account, const struct event *event)
{
	struct engine *engine = &account->engines.all[event->engine];

	if (engine->info->kind == ENGINE_REAL)
		engines_use(account, engine);
	move_clock(account, engine, event->time_ns);
}

static void see_note(struct account *account, const struct event *event)
{
	if (event->kind == EVENT_LOST || event->kind == EVENT_MALFORMED) {
		loss_see_note(account, event);
		return;
	}
	if (event->kind == EVENT_MARK)
		window_see_mark(&account->window, event->time_ns, event->text);
	if (event->kind == EVENT_FREQUENCY)
		occupancy_note_frequency(account, event->time_ns, event->value);
	OBSERVERS_TELL(&account->observers, note, event);
}

void track_event(struct account *account, const struct event *event, struct request *request)
{
	if (account->observers.want_events)
		OBSERVERS_TELL(&account->observers, event, event, request);
	if (request && event->kind != EVENT_SIGNAL)
		see_request_event(account, event, request);
	else if (request)
		see_signal(account, event, request);
	else if (event->kind == EVENT_ACTIVITY)
		see_activity(account, event);
	else if (event->kind == EVENT_NOTIFY)
		see_notify(account, event);
	else if (event->kind >= EVENT_FREQUENCY)
		see_note(account, event);
}

void track_foresee(struct account *account, struct request *request)
{
	if (request->seen && request_is_open(request) &&
	    request->engine->device->accuracy == ACCURACY_UPPER_BOUND)
		notify_expect(request, request->ahead.global);
	if (request->ahead.ended && request->context->claims)
		claims_review(account, request);
}

static int compare_numbers(const void *a, const void *b)
{
	uint64_t left = (*(struct request *const *)a)->number,
		 right = (*(struct request *const *)b)->number;

	return (left > right) - (left < right);
}

void track_finish(struct account *account)
{
	ARRAY(struct request *) open = { 0 };

	for (uint32_t slot = 0; slot < account->identities.slots; slot++) {
		struct request *request = identify_slot(&account->identities, slot);

		if (request->references && request_is_open(request))
			ARRAY_PUSH(open) = request;
	}
	if (open.count)
		qsort(open.items, open.count, sizeof(struct request *), compare_numbers);
	for (size_t i = 0; i < open.count; i++)
		conclude_at_end_of_trace(account, open.items[i]);
	free(open.items);
}
