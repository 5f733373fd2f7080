/*
 * Which request holds an engine depends on the events that its kernel has. Each model has its own
 * file: ports.c, fifo.c and adds.h. Only model.c chooses between them.
 */
#ifndef ACCOUNT_TRACK_MODEL_H
#define ACCOUNT_TRACK_MODEL_H

#include "account/track/ports.h"

enum model model_for(const struct device *device);

/* At a request's first event. Returns whether it counts as dispatched already. */
bool model_begin(struct tracked_request *request);

/* Whether the model acts on events of a request in flight as soon as the look-ahead has them. */
bool model_previews(const struct tracked_engine *engine);
void model_preview(struct tracked_request *request);

/* A request is given to its engine, or is taken from it: it is finished, or it moves. */
void model_dispatch(struct tracked_request *request);
void model_withdraw(struct tracked_request *request);

/* The request whose turn it is, or NULL. If the model does not trust it, it becomes unconfirmed. */
struct tracked_request *model_holder(const struct tracked_engine *engine);
bool model_trusts(const struct tracked_request *holder);

/* As their namesakes in ports.h. They find nothing on an engine without ports. */
struct tracked_request *model_find_missing_out(const struct tracked_request *entering);
struct port_exit model_complete(const struct tracked_request *request);

#endif
