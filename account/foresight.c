#include "account/foresight.h"

#include "account/account.h"

void foresee_engine(struct request *request, struct engine *engine)
{
	request->context->ahead.engine = engine;
	if (!request->seen)
		request->engine = engine;
}

void foresee_notify(struct engine *engine, uint32_t global)
{
	if (global != engine->ahead.notified)
		engine->ahead.last_ended = 0;
	engine->ahead.notified = global;
}

static void take_turn(struct account *account, struct request *request, int64_t time_ns)
{
	request->ahead.turn = ++account->identities.turns;
	request->ahead.turn_ns = time_ns;
}

static void foresee_add(struct account *account, const struct event *event, struct request *request)
{
	struct context *context = request->context;
	uint32_t step = event->seqno - context->ahead.last_add;

	request->add_ns = event->time_ns;
	request->task = event->task;
	if (!request->ahead.handed)
		take_turn(account, request, event->time_ns);
	if (context->ahead.has_add && !seqno_reached(context->ahead.last_add, event->seqno) &&
	    (!context->ahead.step || step < context->ahead.step))
		context->ahead.step = step;
	/* The context's number is being used afresh. */
	if (context->ahead.has_end && seqno_reached(context->ahead.ended_seqno, event->seqno) &&
	    !request->ahead.ended)
		context->ahead.has_end = false;
	context->ahead.has_add = true;
	context->ahead.last_add = event->seqno;
}

static void foresee_hand_over(struct account *account, const struct event *event,
			      struct request *request, struct engine *engine)
{
	if (request->ahead.handed)
		return;
	request->ahead.handed = true;
	take_turn(account, request, event->time_ns);
	if (engine->info->kind != ENGINE_UNPLACED)
		foresee_engine(request, engine);
}

static void foresee_in(const struct event *event, struct request *request, struct engine *engine)
{
	struct request *previous = request->context->ahead.last_in;

	if (previous && previous != request)
		previous->ahead.next_in_ns = event->time_ns;
	request->context->ahead.last_in = request;
	engine->ahead.in_ns = event->time_ns;
}

static void foresee_end(struct request *request, struct engine *engine)
{
	struct context *context = request->context;

	if (request->ahead.ended)
		return;
	if (!foresees_end(request))
		engine->ahead.last_ended = request->number;
	request->ahead.ended = true;
	if (!context->ahead.has_end || seqno_reached(request->seqno, context->ahead.ended_seqno))
		context->ahead.ended_seqno = request->seqno;
	context->ahead.has_end = true;
	if (request->add_ns != UNKNOWN && request->number > context->ahead.ended_number)
		context->ahead.ended_number = request->number;
	if (request->ahead.turn > engine->ahead.ended_turn &&
	    (request->ahead.handed || engine->device->accuracy == ACCURACY_UPPER_BOUND)) {
		engine->ahead.ended_turn = request->ahead.turn;
		engine->ahead.ended_turn_ns = request->ahead.turn_ns;
	}
}

/* Only the engine's latest request to end has a context save. */
static void foresee_completed_out(const struct event *event, struct request *request,
				  struct engine *engine)
{
	if (engine->ahead.last_ended
		    ? engine->ahead.last_ended == request->number
		    : request->ahead.global && request->ahead.global == engine->ahead.notified)
		request->ahead.saved_ns = event->time_ns;
	request->ahead.completed_out = true;
	foresee_end(request, engine);
}

/* A signal names no engine, and a virtual request may have moved from its first. */
static struct engine *last_engine_of(const struct request *request)
{
	struct engine *latest = request->context->ahead.engine;

	return request->ahead.handed && !request->job && latest ? latest : request->engine;
}

void foresee_event(struct account *account, const struct event *event, struct request *request)
{
	if (event->kind == EVENT_SIGNAL) {
		foresee_end(request, last_engine_of(request));
		return;
	}

	struct engine *engine = &account->engines.all[event->engine];

	if (event->value && !request->job)
		request->ahead.global = event->value;
	if (engine != request->engine && engine->info->kind == ENGINE_REAL &&
	    request->engine->info->kind == ENGINE_VIRTUAL)
		foresee_engine(request, engine);

	switch (event->kind) {
	case EVENT_ADD:
		foresee_add(account, event, request);
		break;
	case EVENT_IN:
		foresee_in(event, request, engine);
		request->context->ahead.engine = engine;
		/* fall through */
	case EVENT_EXECUTE:
	case EVENT_RUN:
		foresee_hand_over(account, event, request, engine);
		break;
	case EVENT_OUT:
		request->ahead.outs++;
		if (!(event->flags & EVENT_UNFINISHED))
			foresee_completed_out(event, request, engine);
		break;
	case EVENT_RETIRE:
		foresee_end(request, engine);
		break;
	case EVENT_WAIT_END:
		request->ahead.wait_ends++;
		break;
	default:
		break;
	}
}
