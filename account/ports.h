/*
 * Which contexts are in an engine's two ports. One rule serves the kernels that trace every
 * request of a run and those that trace every write of the ports.
 */
#ifndef ACCOUNT_PORTS_H
#define ACCOUNT_PORTS_H

#include "account/model.h"

struct account;

void ports_see_in(struct account *account, struct request *request, struct engine *engine,
		  bool second);
void ports_see_out(struct account *account, struct request *request, struct engine *engine,
		   bool completed);

/* Call before a signal or a notify ends the request. */
void ports_see_end(const struct request *request);

/* The oldest unfinished request, among those handed over, of the context in the first port. */
static inline struct request *ports_holder(const struct engine *engine)
{
	const struct context *context = engine->ports[0];
	struct request *request =
		context && context->handed ? TAILQ_FIRST(&context->requests) : NULL;

	for (uint32_t left = MAX_LIST_STEPS; request && !request->handed && left; left--)
		request = TAILQ_NEXT(request, context_link);
	return request && request->handed && request->engine == engine ? request : NULL;
}

#endif
