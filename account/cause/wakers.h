/* The part of a walk that goes through threads, to whatever ended each of their sleeps. */
#ifndef ACCOUNT_CAUSE_WAKERS_H
#define ACCOUNT_CAUSE_WAKERS_H

#include "account/cause/walk.h"

/* These explain all of the stretch. The walk has room for MAX_WALK_DEPTH waiters. */
void wakers_walk_thread(struct walk *walk, const struct thread *thread, struct stretch stretch);

/* What follows the request's end has the cause `after`. */
void wakers_walk_request(struct walk *walk, const struct past_request *request, enum cause after,
			 struct stretch stretch);

#endif
