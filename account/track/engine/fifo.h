/* The model of an engine without ports: the oldest unfinished request dispatched to it holds it. */
#ifndef ACCOUNT_TRACK_ENGINE_FIFO_H
#define ACCOUNT_TRACK_ENGINE_FIFO_H

#include "account/track/request/tracked.h"

void fifo_append(struct tracked_request *request);

/* Puts a request back at its place in the order of dispatch. */
void fifo_requeue(struct tracked_request *request);

/* Does nothing for a request that is not in the FIFO. */
void fifo_remove(struct tracked_request *request);

struct tracked_request *fifo_occupant(const struct tracked_engine *engine);

/*
 * Whether the occupant may be taken to run. Nothing else would free the engine if its end is lost.
 */
bool fifo_trusts(const struct tracked_request *occupant);

/* A request that ends before an older one shows that the engine was no FIFO for the two. */
void fifo_complete(struct tracked_request *request);

#endif
