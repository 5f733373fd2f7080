#include "account/ports.h"

#include "account/account.h"
#include "account/occupancy.h"

static void move_up(struct engine *engine)
{
	engine->ports[0] = engine->ports[1];
	engine->ports[1] = NULL;
}

static void vacate(struct engine *engine, const struct context *context)
{
	if (engine->ports[1] == context)
		engine->ports[1] = NULL;
	if (engine->ports[0] == context)
		move_up(engine);
}

static void set_newest_in(struct account *account, struct context *context, struct request *request)
{
	struct request *old = context->newest_in;

	if (request)
		request->references++;
	context->newest_in = request;
	if (old)
		identify_let_go(&account->identities, old);
}

void ports_see_in(struct account *account, struct request *request, struct engine *engine,
		  bool second)
{
	struct context *context = request->context;
	struct engine *previous = context->port_engine;
	const struct request *newest = context->newest_in;

	loss_check_return_to_port(account, request);
	if (previous && previous != engine) {
		vacate(previous, context);
		occupancy_update(account, previous);
	}
	context->port_engine = engine;
	if (!request->had_in)
		request->second_port = second;
	request->had_in = true;
	request->port_entries++;
	/* The `in`s of one run share a time, and so may come in any order. */
	if (!newest || newest->last_ns != request->last_ns ||
	    seqno_reached(request->seqno, newest->seqno))
		set_newest_in(account, context, request);
	engine->ports[second] = context;
	if (!second && engine->ports[1] == context)
		engine->ports[1] = NULL;
}

void ports_see_out(struct account *account, struct request *request, struct engine *engine,
		   bool completed)
{
	struct context *context = request->context;

	request->port_entries--;
	if (context->newest_in == request && context->port_engine == engine &&
	    (completed || request->port_entries <= 0)) {
		vacate(engine, context);
		set_newest_in(account, context, NULL);
	} else if (completed && !request->had_in && !engine->ports[0]) {
		/* It went into the first port before the trace began. */
		move_up(engine);
	}
}

void ports_see_end(const struct request *request)
{
	struct engine *engine = request->engine;

	/* The second port can have finished something only if the first is through. */
	if (engine->ports[1] == request->context && !ports_holder(engine))
		move_up(engine);
}
