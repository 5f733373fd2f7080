/* Threads that wait for requests. The caller publishes the engine's state afterwards. */
#ifndef ACCOUNT_TRACK_REQUEST_WAITS_H
#define ACCOUNT_TRACK_REQUEST_WAITS_H

#include "account/track/engine/meter.h"

struct waits {
	const struct meter *meter;
	struct records *records;
	struct pool pool;
};

void waits_begin(struct waits *waits, struct tracked_request *request, const struct thread *thread);
void waits_end(struct waits *waits, struct tracked_request *request, const struct thread *thread);

/* A wait outlives its request only if its end is in sight, so that a lost one does not run on. */
void waits_prune(struct waits *waits, struct tracked_request *request);

/* Ends the waits for a request that the trace leaves unfinished. */
void waits_cut_off(struct waits *waits, struct tracked_request *request);

/* Call before the request moves to this engine. */
void waits_move(const struct waits *waits, const struct tracked_request *request,
		struct tracked_engine *engine);

#endif
