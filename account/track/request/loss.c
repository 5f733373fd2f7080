#include "account/track/request/loss.h"

/* Drivers reset an engine after 2 to 10 s, and few requests take a tenth of that. */
#define HUNG_AFTER_NS NS_PER_S

/* On an upper bound the retire may be the only sign of an end, and it may run on a timer. */
#define RETIRED_WITHIN_NS NS_PER_S

/* No hardware ends a job this soon. A signal in the thread that ran the job may be later. */
#define AT_DISPATCH_NS (10 * NS_PER_US)
#define AT_DISPATCH_IN_THREAD_NS (100 * NS_PER_US)

/* A ring holds far fewer at once. */
#define MANY_RUNNING_JOBS 64

void loss_see_event(struct records *records, const struct event *event)
{
	const struct window *window = &records->overview.window;
	struct loss *loss = &records->overview.loss;
	struct mark mark = { MARK_LOST_EVENTS, .time_ns = event->time_ns,
			     .since_ns = event->time_ns };
	bool placed = event->time_ns != UNKNOWN;

	if (placed && (!window_holds(window, event->time_ns) ||
		       (event->kind == EVENT_LOST && window_excuses(window, event->time_ns))))
		return;
	if (event->kind == EVENT_MALFORMED) {
		mark.kind = MARK_MALFORMED_LINE;
		loss->malformed_in_window = true;
		loss->last_malformed_ns = max_ns(loss->last_malformed_ns, event->time_ns);
	} else {
		loss->lost_in_window = true;
		loss->lost_at_unknown_time |= !placed;
		loss->last_lost_ns = max_ns(loss->last_lost_ns, event->time_ns);
	}
	if (placed)
		records_give_mark(records, &mark);
}

/* The work may have begun at the previous signal, so a short window may lie between the two. */
COLD void loss_see_user_queue(struct overview *overview, int64_t time_ns)
{
	struct loss *loss = &overview->loss;

	loss->user_queues_in_window |=
		window_holds(&overview->window, time_ns) ||
		(loss->last_user_queue_ns && time_ns - loss->last_user_queue_ns < HUNG_AFTER_NS &&
		 window_overlap(&overview->window, loss->last_user_queue_ns, time_ns));
	loss->last_user_queue_ns = time_ns;
}

/* The events that the requests lack lie somewhere in `when`. */
COLD static void count(struct records *records, const struct tracked_engine *engine,
		       struct stretch when, uint64_t requests)
{
	const struct window *window = &records->overview.window;
	struct loss *loss = &records->overview.loss;
	struct mark mark = { MARK_SUSPECTED_LOSS, .time_ns = when.end_ns,
			     .since_ns = min_ns(when.start_ns, when.end_ns) };

	if (engine->ignored)
		return;
	loss->suspected += requests;
	/* A loss that goes on past the window counts by its share of time within it. */
	if (mark.time_ns > window->to_ns && mark.time_ns > mark.since_ns)
		requests = (uint64_t)((double)requests *
				      (double)window_overlap(window, mark.since_ns, mark.time_ns) /
				      (double)(mark.time_ns - mark.since_ns));
	else if (!window_holds(window, mark.time_ns))
		return;
	if (!requests || window_excuses(window, mark.since_ns))
		return;
	loss->suspected_in_window += requests;
	loss->last_suspected_ns = max_ns(loss->last_suspected_ns, mark.time_ns);
	loss->last_suspected_since_ns = max_ns(loss->last_suspected_since_ns, mark.since_ns);
	records_give_mark(records, &mark);
}

/* For requests that passed unseen between two others. */
static void note_stretch(struct loss *loss, const struct tracked_engine *engine,
			 struct stretch when, uint32_t requests)
{
	if (engine->ignored)
		return;
	if (!loss->in_stretches || when.end_ns < loss->common.end_ns)
		loss->common.end_ns = when.end_ns;
	loss->common.start_ns = max_ns(loss->common.start_ns, when.start_ns);
	loss->in_stretches += requests;
}

/* For requests that only a jump in the numbers shows, which `next` comes after. */
static void count_skipped(struct records *records, const struct tracked_request *next,
			  int64_t since_ns, uint32_t requests)
{
	struct stretch when = { since_ns, next->id.add_ns };

	note_stretch(&records->overview.loss, next->engine, when, requests);
	count(records, next->engine, when, requests);
}

void loss_suspect(struct records *records, struct tracked_request *request, int64_t time_ns)
{
	int64_t since_ns =
		request->ahead->added ? request->id.add_ns : request->context->last_add_ns;

	if (!request->suspected)
		count(records, request->engine,
		      (struct stretch){ since_ns ? since_ns : request->id.first_ns, time_ns }, 1);
	request->suspected = true;
}

COLD void loss_check_queue(struct records *records, struct tracked_request *job,
			   const struct tracked_request *later, int64_t now_ns)
{
	struct stretch when = { max_ns(job->context->done_ns, job->id.add_ns),
				later->dispatched ? later->ahead->dispatch.time_ns : now_ns };

	if (job->dispatched || job->suspected || when.end_ns < when.start_ns)
		return;
	note_stretch(&records->overview.loss, job->engine, when, 1);
	when.end_ns = max_ns(when.start_ns, min_ns(when.end_ns, records->overview.window.to_ns));
	count(records, job->engine, when, 1);
	job->suspected = true;
}

static void check_missing_add(struct records *records, struct tracked_request *request,
			      bool needs_no_add)
{
	struct tracked_context *context = request->context;

	if (!context->has_add || seqno_reached(context->first_add, request->id.seqno))
		return;
	/* If a later add has come, this one was counted among the seqnos that it skipped. */
	request->suspected = seqno_reached(context->last_add, request->id.seqno) &&
			     (!request->ahead->context->by_handle || context->skipped_ids);
	if (request->suspected && context->skipped_ids)
		context->skipped_ids--;
	context->missing_adds += !request->suspected;
	if (needs_no_add || request->suspected)
		return;
	note_stretch(&records->overview.loss, request->engine,
		     (struct stretch){ context->last_add_ns, request->id.first_ns }, 1);
	loss_suspect(records, request, request->id.first_ns);
}

static void check_ids(struct records *records, const struct tracked_request *request)
{
	const struct job_ahead *job = job_of(request->ahead);

	request->context->skipped_ids += job->skipped_ids;
	if (job->skipped_ids)
		count_skipped(records, request,
			      max_ns(job->skipped_since_ns, request->context->last_add_ns),
			      job->skipped_ids);
}

void loss_check_first_event(struct records *records, struct tracked_request *request,
			    bool needs_no_add)
{
	struct tracked_context *context = request->context;
	const struct context_ahead *ahead = request->ahead->context;
	uint32_t seqno = request->id.seqno;

	if (!request->ahead->added) {
		check_missing_add(records, request, needs_no_add);
		return;
	}
	if (ahead->by_handle)
		check_ids(records, request);
	if (!context->has_add) {
		context->first_add = seqno;
	} else if (seqno - context->last_add > ahead->seqno_step && ahead->seqno_step &&
		   !ahead->by_handle) {
		uint32_t skipped = (seqno - context->last_add - 1) / ahead->seqno_step;

		if (skipped > context->missing_adds)
			count_skipped(records, request, context->last_add_ns,
				      skipped - context->missing_adds);
	}
	context->has_add = true;
	context->last_add = seqno;
	context->last_add_ns = request->id.add_ns;
	context->missing_adds = 0;
}

void loss_check_completion(struct records *records, struct tracked_request *request, bool lacks_out)
{
	bool lacks_submit = request->submit_ns == UNKNOWN && request->engine->shows_submits;

	if (((lacks_submit || !request->dispatched) && request->ahead->added) || lacks_out)
		loss_suspect(records, request, request->done_ns);
}

/* A request that is behind others does not age while those finish. */
static bool is_stuck(const struct tracked_request *request, int64_t now_ns)
{
	const struct dispatch *dispatch = &request->ahead->dispatch,
			      *done = &request->engine->last_done;
	int64_t since_ns = max_ns(dispatch->time_ns, request->context->done_ns);
	bool may_end_late = !request->ahead->job &&
			    request->engine->engine->device->accuracy == ACCURACY_UPPER_BOUND;

	if (done->order < dispatch->order)
		since_ns = max_ns(since_ns, done->time_ns);
	return now_ns - since_ns >= HUNG_AFTER_NS + (may_end_late ? RETIRED_WITHIN_NS : 0);
}

static void count_stuck(const struct window *window, struct stuck *stuck,
			const struct tracked_request *request, int64_t end_ns)
{
	/* Until it is dispatched, this is the time of its add. */
	int64_t since_ns = request->ahead->dispatch.time_ns;

	if (!request->engine->selected || since_ns > window->to_ns ||
	    since_ns < window->all_cpus_ns)
		return;
	stuck->count++;
	if (end_ns - since_ns > stuck->age_ns)
		*stuck = (struct stuck){ stuck->count, request->engine->engine, request->id,
					 end_ns - since_ns, !request->unconfirmed };
}

/* An engine that shares out its time goes on with other contexts while one hangs. */
bool loss_may_hang_aside(const struct overview *overview, const struct tracked_request *request)
{
	const struct tracked_engine *engine = request->engine;
	const struct loss *loss = &overview->loss;

	if (loss->suspected || loss->lost_in_window || loss->malformed_in_window ||
	    ahead_shows_end_lost(request->ahead))
		return false;
	return request->ahead->job ? engine->info->driver->has_firmware_scheduler
				   : tracked_engine_has(engine, EVENT_RETIRE);
}

void loss_check_hang(struct overview *overview, const struct tracked_request *request)
{
	const struct window *window = &overview->window;
	int64_t end_ns = window->recorded.end_ns;

	if (request->dispatched) {
		if (is_stuck(request, end_ns))
			count_stuck(window, &overview->hung, request, end_ns);
	} else if (request->ahead->job && !ahead_shows_run(request->ahead) &&
		   end_ns - request->ahead->dispatch.time_ns >= HUNG_AFTER_NS) {
		count_stuck(window, &overview->never_ran, request, end_ns);
	}
}

void loss_check_ends(struct overview *overview)
{
	uint64_t completed[MAX_ENGINES] = { 0 }, never_completed[MAX_ENGINES] = { 0 }, in_all = 0;

	for (const struct engine *engine = overview->engines;
	     engine < overview->engines + overview->engine_count; engine++) {
		if (!engine->device)
			continue;
		in_all += engine->completed;
		completed[engine->device->index] += engine->completed;
		never_completed[engine->device->index] +=
			engine->selected ? engine->never_completed : 0;
		/* They are charged nothing, so the engine would seem idle once its ends stop. */
		overview->loss.lacks_ends |= engine->selected &&
					     engine->jobs_left_running > MANY_RUNNING_JOBS &&
					     engine->jobs_left_running > engine->completed;
	}
	/* Beside a GPU that has its ends, a lone job without one is only unfinished. */
	for (size_t device = 0; device < MAX_ENGINES; device++)
		overview->loss.lacks_ends |=
			!completed[device] && never_completed[device] > (in_all > 0);
}

void loss_check_signal(const struct tracked_request *job, const struct event *signal)
{
	if (!job->ahead->dispatched)
		return;

	bool in_thread = event_thread(signal) && event_thread(signal) == job->runner;

	job->context->jobs++;
	job->context->completed_at_dispatch +=
		signal->time_ns - job->ahead->dispatch.time_ns <=
		(in_thread ? AT_DISPATCH_IN_THREAD_NS : AT_DISPATCH_NS);
}

/* A queue that misreports its jobs does so for nearly all. A quick job among slow ones is quick. */
void loss_finish_context(const struct tracked_context *context)
{
	if (context->completed_at_dispatch > context->jobs / 2)
		context->client->engine->engine->completed_at_dispatch +=
			context->completed_at_dispatch;
}
