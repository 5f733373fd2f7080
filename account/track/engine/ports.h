/*
 * The model of an engine with two ports: the context in the first port holds it. One rule serves
 * the kernels that trace every request of a run and those that trace every write of the ports.
 */
#ifndef ACCOUNT_TRACK_ENGINE_PORTS_H
#define ACCOUNT_TRACK_ENGINE_PORTS_H

#include "account/track/request/tracked.h"

/* What the ports know of a request at its completion. */
struct port_exit {
	bool merged;	/* it shared its port with a later request */
	bool saves;	/* it stays in its port while its context is saved */
	bool lacks_out; /* an `out` that it must have had is not in the trace */
};

/* Returns the other engine whose ports the context has thereby left, or NULL. */
struct tracked_engine *ports_see_in(struct tracked_request *request, struct tracked_engine *engine,
				    const struct event *in);
void ports_see_out(struct tracked_request *request, struct tracked_engine *engine, bool completed);

/* Call before a signal or a notify ends the request. */
void ports_see_signal(const struct tracked_request *request);

/* The oldest unfinished request, among those dispatched, of the context in the first port. */
struct tracked_request *ports_occupant(const struct tracked_engine *engine);

/* Before an `in`: an earlier request of the context that left the ports unseen, or NULL. */
struct tracked_request *ports_find_missing_out(const struct tracked_request *entering);

/* The request has its `done_ns` and its completion. */
struct port_exit ports_complete(struct tracked_request *request);

/* These drop what points at a request that is finished, or at a context that is to be freed. */
void ports_forget_request(const struct tracked_request *request);
void ports_forget_context(const struct tracked_context *context);

#endif
