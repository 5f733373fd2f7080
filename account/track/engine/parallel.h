/*
 * The model of an engine whose jobs run side by side. Each executes from its run, or from the end
 * of its entity's previous job, and the engine is busy while any does. The engine's FIFO holds only
 * the jobs whose turn may have come.
 */
#ifndef ACCOUNT_TRACK_ENGINE_PARALLEL_H
#define ACCOUNT_TRACK_ENGINE_PARALLEL_H

#include "account/track/request/tracked.h"

/* Takes the next job whose turn it is, or gives NULL. */
struct tracked_request *parallel_next(struct tracked_engine *engine);

/* Gives the turn to the entity's next job. Call it before `job` leaves its context's list. */
void parallel_pass_on(const struct tracked_request *job);

/* These keep the list of the jobs that hold the engine. */
void parallel_start(struct tracked_request *job, int64_t since_ns);
void parallel_stop(struct tracked_request *job);

static inline bool parallel_is_running(const struct tracked_request *request)
{
	return request->context->running == request;
}

#endif
