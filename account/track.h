/* Follows each request from its first event to its last. */
#ifndef ACCOUNT_TRACK_H
#define ACCOUNT_TRACK_H

#include "account/model.h"

struct account;

/* Events come in time order. `request` is the one that identify_event() found, or NULL. */
void track_event(struct account *account, const struct event *event, struct request *request);

/* Acts on what has just been foreseen of a request, or a context, that is already followed. */
void track_foresee(struct account *account, struct request *request);

/* Concludes the requests that are still in flight when the trace ends. */
void track_finish(struct account *account);

#endif
