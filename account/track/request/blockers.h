/*
 * Where no event names a request's dependencies, its blocker is taken to be the fence that was
 * signalled after its add and just before its submit.
 */
#ifndef ACCOUNT_TRACK_REQUEST_BLOCKERS_H
#define ACCOUNT_TRACK_REQUEST_BLOCKERS_H

#include "account/track/lookahead/lookup.h"
#include "account/track/request/tracked.h"

/* Zero it to start. */
struct last_signal {
	int64_t time_ns;
	struct blocker blocker;
};

void blockers_see_completion(struct last_signal *last, const struct tracked_request *request,
			     int64_t time_ns);

/* For a signal that completes no request. */
void blockers_see_signal(struct last_signal *last, const struct lookup *lookup,
			 const struct event *signal);

/* Once the request has its `submit_ns`. */
void blockers_see_submit(const struct last_signal *last, struct tracked_request *request);

#endif
