/* A request's life, as far as it is the same on every kernel. */
#ifndef BENCH_GENERATOR_REQUEST_H
#define BENCH_GENERATOR_REQUEST_H

#include "bench/generator/model.h"

/* `after`, if given, must be unfinished. The result is valid until 50 us after it is done. */
struct request *request_add(struct simulation *simulation, struct context *context, int64_t work_ns,
			    struct request *after);

/* Puts a request on the engine. `ended` gets the engine when the work would be through. */
void request_start(struct simulation *simulation, struct engine *engine, struct request *request,
		   action_fn *ended);

/* Takes the running request off the engine, with whatever work it has left. */
void request_stop(struct simulation *simulation, struct engine *engine);

/* Ends the running request. `merged` says that a later one shares its port. */
void request_finish(struct simulation *simulation, struct engine *engine, bool merged);

/* For the job that heads its context. The scheduler looks at it only while its ring has room. */
void request_meet_blocker(struct simulation *simulation, struct request *job);
void request_drop_blocker(struct simulation *simulation, struct request *job);
void requests_cancel(struct simulation *simulation, struct context *context);
void requests_release(struct simulation *simulation);

#endif
