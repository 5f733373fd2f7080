#include "account/conclude.h"

#include "account/account.h"
#include "account/clients.h"
#include "account/foresight.h"
#include "account/notify.h"
#include "account/occupancy.h"
#include "account/waits.h"

/* Drivers reset an engine after 2 to 10 s, and few requests take a tenth of that. */
#define HUNG_AFTER_NS NS_PER_S

static void work_out_stages(struct request *request)
{
	struct result *result = &request->result;
	const struct device *device = request->engine->device;
	int64_t submit_ns = device_shows_submits(device) ? request->submit_ns : UNKNOWN;
	int64_t ready_ns = time_between(submit_ns, result->done_ns);
	bool done = result->outcome == OUTCOME_DONE, executed = done && request->handed;

	result->stage_ns[STAGE_QUEUED] = time_between(request->add_ns, submit_ns);
	result->stage_ns[STAGE_EXECUTE] = executed ? request->execute_ns : UNKNOWN;
	result->stage_ns[STAGE_RUNNABLE] =
		executed ? time_between(request->execute_ns, ready_ns) : UNKNOWN;
	result->stage_ns[STAGE_LATENCY] = time_between(request->add_ns, result->done_ns);
	result->stage_ns[STAGE_CTXSAVE] =
		executed && request->ahead.completed_out && device->accuracy == ACCURACY_MEASURED
			? request->ctxsave_ns
			: UNKNOWN;
	if (executed && request->start_ns == UNKNOWN)
		request->start_ns = result->done_ns;
	result->partial =
		result->outcome == OUTCOME_END_LOST ||
		(done && (request->suspected || request->add_ns == UNKNOWN || !request->handed ||
			  (device_shows_submits(device) && submit_ns == UNKNOWN)));
}

static bool is_in_window(const struct window *window, const struct request *request)
{
	if (request->result.outcome == OUTCOME_UNFINISHED)
		return request->first_ns <= window->to_ns;
	return window_holds(window, request->result.outcome == OUTCOME_DONE
					    ? request->result.done_ns
					    : request->last_ns);
}

static void conclude(struct account *account, struct request *request)
{
	struct engine *engine = request->engine;

	request->over = true;
	request->in_window = is_in_window(&account->window, request);
	work_out_stages(request);
	account->loss.requests_in_window += request->in_window && !engine->ignored;
	engine->listed |= engine->selected && request_counts(request);
	if (engine->selected && request->client->selected) {
		if (request->in_window)
			totals_add_result(&account->totals, engine, &request->result);
		if (request_counts(request))
			client_add_request(request->client, &request->result, request->behind_ns);
		OBSERVERS_TELL(&account->observers, request, request);
	}
	identify_let_go(&account->identities, request);
}

static void withdraw(struct account *account, struct request *request)
{
	TAILQ_REMOVE(&request->context->requests, request, context_link);
	request->context->handed -= request->handed;
	occupancy_leave_line(request);
	occupancy_set_phase(account, request, PHASE_NONE);
	notify_expect(request, 0);
}

void conclude_save(struct account *account, struct engine *engine)
{
	struct request *request = engine->saving;

	engine->saving = NULL;
	occupancy_update(account, engine);
	conclude(account, request);
}

void conclude_done(struct account *account, struct request *request, int64_t done_ns,
		   enum evidence evidence)
{
	struct engine *engine = request->engine;
	const struct request *newest_in = request->context->newest_in;
	bool measured = engine->device->accuracy == ACCURACY_MEASURED;
	bool saves = measured && evidence_is_prompt(evidence) &&
		     request->ahead.saved_ns > done_ns && request->ahead.outs;

	claims_honour(account, request);
	if (request->phase == PHASE_READY)
		request->behind_ns = max_ns(
			occupancy_held_by_others(account, request) - request->others_base_ns, 0);
	request->result.done_ns = done_ns;
	request->result.evidence = (uint8_t)evidence;
	request->result.merged = measured && request->handed && newest_in &&
				 !seqno_reached(request->seqno, newest_in->seqno);
	loss_check_done(account, request);
	withdraw(account, request);
	waits_prune(account, request);
	if (saves && engine->saving)
		conclude_save(account, engine);
	if (saves)
		engine->saving = request;
	occupancy_update(account, engine);
	if (!saves)
		conclude(account, request);
}

void conclude_without_end(struct account *account, struct request *request, enum outcome outcome)
{
	request->result.outcome = (uint8_t)outcome;
	if (outcome == OUTCOME_END_LOST && request->job)
		loss_suspect(account, request, request->last_ns);
	claims_drop(account, request);
	withdraw(account, request);
	occupancy_update(account, request->engine);
	if (outcome == OUTCOME_UNFINISHED)
		waits_cut_off(account, request);
	else
		waits_prune(account, request);
	conclude(account, request);
}

static void check_for_hang(struct account *account, const struct request *request)
{
	struct doubts *doubts = &account->doubts;
	int64_t age_ns = account->window.last_event_ns - request->ahead.turn_ns;
	const struct engine *engine = request->engine;

	if (!request->handed || age_ns < HUNG_AFTER_NS || !engine->selected ||
	    request->ahead.turn_ns > account->window.to_ns)
		return;
	doubts->hung++;
	if (age_ns > doubts->oldest_hung.age_ns)
		doubts->oldest_hung = (struct hung){ engine, request->context->number,
						     request->seqno, age_ns, !request->claim };
}

void conclude_at_end_of_trace(struct account *account, struct request *request)
{
	bool lost = foresees_lost_end(request) ||
		    ((request->job || request->claim) && foresees_overtaking(request));

	if (!lost)
		check_for_hang(account, request);
	conclude_without_end(account, request, lost ? OUTCOME_END_LOST : OUTCOME_UNFINISHED);
}
