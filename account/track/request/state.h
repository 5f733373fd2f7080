/* The life of a request. state.c has the table, and alone writes a request's state. */
#ifndef ACCOUNT_TRACK_REQUEST_STATE_H
#define ACCOUNT_TRACK_REQUEST_STATE_H

#include "account/track/request/tracked.h"

enum request_state {
	STATE_NEW,
	STATE_QUEUED,	   /* blocked on its dependencies */
	STATE_STALLED,	   /* a job, when no run of its entity is within the look-ahead */
	STATE_RUNNABLE,	   /* ready, and still with the driver */
	STATE_DISPATCHED,  /* given to the engine, which another request or none holds */
	STATE_RUNNING,	   /* holding the engine */
	STATE_UNCONFIRMED, /* its turn came, but its end is not within the look-ahead */
	STATE_SAVING,	   /* done, while the engine saves its context */
	/* The final states, in the order of enum outcome. */
	STATE_DONE,
	STATE_END_LOST,
	STATE_UNFINISHED,
	STATE_CANCELLED,
	STATE_COUNT,
};

enum transition {
	ON_ADD,
	ON_SUBMIT,
	ON_RUN_NOT_SEEN,
	ON_RUN_SEEN,
	ON_DISPATCH,
	ON_GAIN_ENGINE,
	ON_LOSE_ENGINE,
	ON_END_NOT_SEEN,
	ON_CONFIRM,
	ON_COMPLETE,
	ON_COMPLETE_IN_PORT,
	ON_SAVED,
	ON_END_LOST,
	ON_END_OF_TRACE,
	ON_CANCEL,
	TRANSITION_COUNT,
};

/*
 * Returns false, and changes nothing, if the transition does not apply in the request's state.
 * `clock_ns` is how much of the window has passed.
 */
bool state_change(struct tracked_request *request, enum transition transition, int64_t clock_ns);

/* Puts a new request on its engine, or moves one to another in the state that it has. */
void state_set_engine(struct tracked_request *request, struct tracked_engine *engine,
		      int64_t clock_ns);

/* These are for a job, whose wait before its run is charged in one go, or not at all. */
void state_waive_wait(struct tracked_request *request, int64_t clock_ns);
void state_charge_wait(struct tracked_request *request, enum queue queue, int64_t ns);

static inline bool state_is_ready(const struct tracked_request *request)
{
	return request->state >= STATE_RUNNABLE && request->state <= STATE_RUNNING;
}

static inline bool state_is_in_flight(const struct tracked_request *request)
{
	return request->state < STATE_SAVING;
}

static inline bool state_is_final(const struct tracked_request *request)
{
	return request->state >= STATE_DONE;
}

#endif
