#include "account/track/engine/ports.h"

#include "account/track/request/state.h"

/* Unless the engine is known to take longer, an `out` follows the done within this time. */
#define OUT_DUE_NS (100 * NS_PER_US)

static void promote_second(struct tracked_engine *engine)
{
	engine->ports[0] = engine->ports[1];
	engine->ports[1] = NULL;
}

static void vacate(struct tracked_engine *engine, const struct tracked_context *context)
{
	if (engine->ports[1] == context)
		engine->ports[1] = NULL;
	if (engine->ports[0] == context)
		promote_second(engine);
}

static bool is_newest_in(const struct tracked_request *request)
{
	const struct newest_in *newest = &request->context->newest_in;

	return newest->in_port && newest->seqno == request->id.seqno;
}

struct tracked_engine *ports_see_in(struct tracked_request *request, struct tracked_engine *engine,
				    const struct event *in)
{
	struct tracked_context *context = request->context;
	struct tracked_engine *left = context->port_engine == engine ? NULL : context->port_engine;
	struct newest_in *newest = &context->newest_in;
	bool second = in->flags & EVENT_SECOND_PORT;

	if (left)
		vacate(left, context);
	context->port_engine = engine;
	if (!request->had_in)
		request->second_port = second;
	request->had_in = true;
	request->port_entries++;
	/* The `in`s of one run share a time, and so may come in any order. */
	if (!newest->in_port || newest->time_ns != in->time_ns ||
	    seqno_reached(in->gpu.seqno, newest->seqno))
		*newest = (struct newest_in){ state_is_in_flight(request) ? request : NULL,
					      in->time_ns, in->gpu.seqno, true };
	engine->ports[second] = context;
	if (!second && engine->ports[1] == context)
		engine->ports[1] = NULL;
	return left;
}

void ports_see_out(struct tracked_request *request, struct tracked_engine *engine, bool completed)
{
	struct tracked_context *context = request->context;

	request->port_entries--;
	if (is_newest_in(request) && context->port_engine == engine &&
	    (completed || request->port_entries <= 0)) {
		vacate(engine, context);
		context->newest_in = (struct newest_in){ 0 };
	} else if (completed && !request->had_in && !engine->ports[0]) {
		/* It went into the first port before the trace began. */
		promote_second(engine);
	}
}

void ports_see_signal(const struct tracked_request *request)
{
	struct tracked_engine *engine = request->engine;

	/* The second port can have finished something only if the first is through. */
	if (engine->ports[1] == request->context && !ports_occupant(engine))
		promote_second(engine);
}

struct tracked_request *ports_occupant(const struct tracked_engine *engine)
{
	const struct tracked_context *context = engine->ports[0];

	if (!context || !context->dispatched)
		return NULL;

	struct tracked_request *request = TAILQ_FIRST(&context->requests);

	for (uint32_t left = MAX_LIST_STEPS; !request->dispatched; left--) {
		if (!left)
			return NULL;
		request = TAILQ_NEXT(request, context_link);
	}
	return request->engine == engine ? request : NULL;
}

static bool owes_out(const struct tracked_request *request)
{
	return request->port_entries > 0 && request->outs == request->ahead->outs;
}

struct tracked_request *ports_find_missing_out(const struct tracked_request *entering)
{
	const struct tracked_context *context = entering->context;
	struct tracked_request *last = context->newest_in.request;

	if (!last || !owes_out(last) || seqno_reached(last->id.seqno, entering->id.seqno))
		return NULL;
	if (context->port_engine->ports[0] == context || context->port_engine->ports[1] == context)
		return NULL;
	return last->last_event_ns < entering->last_event_ns ? last : NULL;
}

/* The last of a run needs no `out` if the trace ends first, or if the run is lengthened in time. */
static bool lacks_out(const struct tracked_request *request)
{
	const struct tracked_engine *engine = request->engine;
	int64_t next_in_ns = request->ahead->next_in_ns,
		due_ns = request->done_ns +
			 max_ns(OUT_DUE_NS, min_ns(engine->longest_save_ns, NS_PER_MS) * 2);

	return engine->ahead->last_in_ns > due_ns && (!next_in_ns || next_in_ns > due_ns);
}

struct port_exit ports_complete(struct tracked_request *request)
{
	const struct newest_in *newest = &request->context->newest_in;
	bool merged = request->dispatched && newest->in_port &&
		      !seqno_reached(request->id.seqno, newest->seqno),
	     prompt = completion_is_prompt(request->completion);

	/* An `out` or a retire comes long after the next request of the run has taken over. */
	if (merged && !prompt) {
		struct tracked_request *next = TAILQ_NEXT(request, context_link);

		request->doubts |= DOUBT_BIT(DOUBT_SHARED_END);
		if (next)
			next->doubts |= DOUBT_BIT(DOUBT_SHARED_END);
	}
	return (struct port_exit){
		.merged = merged,
		.saves = prompt && request->ahead->saved_ns > request->done_ns &&
			 request->outs != request->ahead->outs,
		.lacks_out = owes_out(request) && newest->request == request && lacks_out(request),
	};
}

void ports_forget_request(const struct tracked_request *request)
{
	if (request->context->newest_in.request == request)
		request->context->newest_in.request = NULL;
}

void ports_forget_context(const struct tracked_context *context)
{
	for (size_t port = 0; context->port_engine && port < 2; port++)
		if (context->port_engine->ports[port] == context)
			context->port_engine->ports[port] = NULL;
}
