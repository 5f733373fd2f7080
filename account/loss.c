#include "account/loss.h"

#include "account/account.h"

/* Unless the engine is known to take longer, an `out` follows the done within this time. */
#define OUT_DUE_NS (100 * NS_PER_US)

void loss_see_note(struct account *account, const struct event *event)
{
	struct loss *loss = &account->loss;
	bool placed = event->time_ns != UNKNOWN;

	if (placed && !window_holds(&account->window, event->time_ns))
		return;
	if (event->kind == EVENT_MALFORMED) {
		loss->malformed_in_window = true;
		loss->last_malformed_ns = max_ns(loss->last_malformed_ns, event->time_ns);
	} else {
		loss->lost_in_window = true;
		loss->lost_at_unknown_time |= !placed;
		loss->last_lost_ns = max_ns(loss->last_lost_ns, event->time_ns);
	}
	if (placed)
		OBSERVERS_TELL(&account->observers, note, event);
}

static void count(struct account *account, const struct engine *engine, int64_t time_ns,
		  uint64_t requests)
{
	struct loss *loss = &account->loss;
	struct event note = { .kind = EVENT_LOST, .time_ns = time_ns, .value = 1 };

	if (engine->ignored)
		return;
	loss->suspected += requests;
	if (!window_holds(&account->window, time_ns))
		return;
	loss->suspected_in_window += requests;
	loss->last_suspected_ns = max_ns(loss->last_suspected_ns, time_ns);
	OBSERVERS_TELL(&account->observers, note, &note);
}

void loss_suspect(struct account *account, struct request *request, int64_t time_ns)
{
	if (!request->suspected)
		count(account, request->engine, time_ns, 1);
	request->suspected = true;
}

static void check_missing_add(struct account *account, struct request *request)
{
	struct context *context = request->context;

	if (!context->has_add || seqno_reached(context->first_add, request->seqno))
		return;
	/* If a later add has come, this one was counted among the seqnos that it skipped. */
	request->suspected =
		!request->by_handle && seqno_reached(context->last_add, request->seqno);
	context->missing_adds += !request->suspected;
	loss_suspect(account, request, request->first_ns);
}

void loss_check_beginning(struct account *account, struct request *request)
{
	struct context *context = request->context;

	if (request->add_ns == UNKNOWN) {
		check_missing_add(account, request);
		return;
	}
	if (context->has_add && !request->by_handle && context->ahead.step &&
	    request->seqno - context->last_add > context->ahead.step) {
		uint32_t skipped = (request->seqno - context->last_add - 1) / context->ahead.step;

		if (skipped > context->missing_adds)
			count(account, request->engine, request->add_ns,
			      skipped - context->missing_adds);
	}
	if (!context->has_add)
		context->first_add = request->seqno;
	context->has_add = true;
	context->last_add = request->seqno;
	context->missing_adds = 0;
}

static bool owes_out(const struct request *request)
{
	return request->port_entries > 0 && !request->ahead.outs &&
	       request->engine->device->accuracy == ACCURACY_MEASURED;
}

/* A run that has left the ports unseen, and is not the one to come back, has lost its `out`. */
void loss_check_return_to_port(struct account *account, const struct request *request)
{
	const struct context *context = request->context;
	struct request *last = context->newest_in;

	if (last && request_is_open(last) && owes_out(last) &&
	    !seqno_reached(last->seqno, request->seqno) &&
	    context->port_engine->ports[0] != context &&
	    context->port_engine->ports[1] != context && last->last_ns < request->last_ns)
		loss_suspect(account, last, last->last_ns);
}

/* The last of a run needs no `out` if the trace ends first, or if the run is lengthened in time. */
static bool lacks_out(const struct request *request)
{
	const struct engine *engine = request->engine;
	int64_t due_ns = request->result.done_ns +
			 max_ns(OUT_DUE_NS, min_ns(engine->longest_save_ns, NS_PER_MS) * 2);

	return request->context->newest_in == request && owes_out(request) &&
	       engine->ahead.in_ns > due_ns &&
	       (request->ahead.next_in_ns == UNKNOWN || request->ahead.next_in_ns > due_ns);
}

void loss_check_done(struct account *account, struct request *request)
{
	bool lacks_submit =
		device_shows_submits(request->engine->device) && request->submit_ns == UNKNOWN;

	if ((request->add_ns != UNKNOWN && (lacks_submit || !request->handed)) ||
	    lacks_out(request))
		loss_suspect(account, request, request->result.done_ns);
}

bool loss_is_widely_suspected(const struct loss *loss)
{
	return loss->suspected_in_window > loss->requests_in_window / 100;
}

bool loss_is_damaging(const struct account *account)
{
	const struct loss *loss = &account->loss;

	return loss->lost_in_window || loss->malformed_in_window ||
	       loss_is_widely_suspected(loss) ||
	       account->horizon.too_late > account->horizon.entered / 100;
}
