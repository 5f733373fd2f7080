/* Global seqnos, by which a notify ends requests on kernels up to 5.0. */
#ifndef ACCOUNT_TRACK_ENGINE_NOTIFY_H
#define ACCOUNT_TRACK_ENGINE_NOTIFY_H

#include "account/track/request/tracked.h"

/* Has the request end at the first notify that reaches `global_seqno`. 0 takes that back. */
void notify_expect(struct tracked_request *request, uint32_t global_seqno);

/* The same for a number that is being given out, which preemption may have taken from others. */
void notify_renumber(struct tracked_request *request, uint32_t global_seqno);

/*
 * Finds the oldest requests that the notify ends, as far as they are of one context, and returns
 * the last of them, or NULL. The caller completes it, and asks again.
 */
struct tracked_request *notify_next_reached(struct tracked_engine *engine,
					    const struct event *notify);

/* Whether the notify that ended a request went by before its number was revealed. */
bool notify_was_missed(const struct tracked_request *request, uint32_t global_seqno);

#endif
