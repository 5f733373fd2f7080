/*
 * Which request holds an engine depends on the events that its kernel has. Each model has its own
 * file: ports.c, fifo.c, parallel.c and adds.h. Only this file chooses between them.
 */
#ifndef ACCOUNT_TRACK_ENGINE_MODEL_H
#define ACCOUNT_TRACK_ENGINE_MODEL_H

#include "account/track/engine/adds.h"
#include "account/track/engine/fifo.h"
#include "account/track/engine/parallel.h"
#include "account/track/engine/ports.h"

static inline enum model model_for(const struct device *device, const struct engine_ahead *ahead)
{
	static const enum model models[] = {
		[ACCURACY_UPPER_BOUND] = MODEL_ADDS,
		[ACCURACY_INFERRED] = MODEL_FIFO,
		[ACCURACY_MEASURED] = MODEL_PORTS,
	};

	if (device->accuracy == ACCURACY_INFERRED && ahead->side_by_side)
		return MODEL_PARALLEL;
	return models[device->accuracy];
}

/* Whether several requests may hold the engine at once. */
static inline bool model_is_parallel(const struct tracked_engine *engine)
{
	return engine->model == MODEL_PARALLEL;
}

/* At a request's first event. Returns whether it counts as dispatched already. */
static inline bool model_begin(struct tracked_request *request)
{
	return request->engine->model == MODEL_ADDS && adds_begin(request);
}

/* Whether the model acts on events of a request in flight as soon as the look-ahead has them. */
static inline bool model_previews(const struct tracked_engine *engine)
{
	return engine->model == MODEL_ADDS;
}

static inline void model_dispatch(struct tracked_request *request)
{
	if (request->engine->model != MODEL_PORTS)
		fifo_append(request);
}

/* A preemption takes requests back from the engine. Ports show that by themselves. */
static inline void model_unsubmit(struct tracked_request *request)
{
	if (request->engine->model == MODEL_FIFO)
		fifo_remove(request);
}

static inline void model_resubmit(struct tracked_request *request)
{
	if (request->engine->model == MODEL_FIFO && !request->in_fifo && !request->unconfirmed)
		fifo_append(request);
}

/* A kind of event that turns up late changes the model, so this asks the request instead. */
static inline void model_withdraw(struct tracked_request *request)
{
	fifo_remove(request);
	notify_expect(request, 0);
}

/* The request whose turn it is. If the model does not trust it, it becomes unconfirmed. */
static inline struct tracked_request *model_occupant(const struct tracked_engine *engine)
{
	return engine->model == MODEL_PORTS ? ports_occupant(engine) : fifo_occupant(engine);
}

static inline bool model_trusts(const struct tracked_request *occupant)
{
	return occupant->engine->model == MODEL_PORTS || fifo_trusts(occupant);
}

static inline struct tracked_request *model_find_missing_out(const struct tracked_request *entering)
{
	return entering->engine->model == MODEL_PORTS ? ports_find_missing_out(entering) : NULL;
}

/* Whether the requests of a context that are dispatched together run back to back. */
static inline bool model_coalesces(const struct tracked_engine *engine)
{
	return engine->model == MODEL_PORTS;
}

/* Adds the doubts that the model has about the request. */
static inline struct port_exit model_complete(struct tracked_request *request)
{
	if (request->engine->model == MODEL_PORTS)
		return ports_complete(request);
	if (request->engine->model == MODEL_FIFO)
		fifo_complete(request);
	return (struct port_exit){ 0 };
}

#endif
