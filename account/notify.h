/* Engine-wide seqnos, by which a notify ends requests on kernels up to 5.0. */
#ifndef ACCOUNT_NOTIFY_H
#define ACCOUNT_NOTIFY_H

#include "account/model.h"

/* Has the request end at the first notify that reaches `global`. 0 takes that back. */
void notify_expect(struct request *request, uint32_t global);

/* The same for a number that is being given out, which preemption may have taken from others. */
void notify_renumber(struct request *request, uint32_t global);

/* The next request that the notify ends, or NULL. The caller must end it. */
struct request *notify_next_reached(struct engine *engine, const struct event *notify);

/* Whether the notify that ended a request went by before its number was revealed. */
bool notify_was_missed(const struct request *request, uint32_t global);

#endif
