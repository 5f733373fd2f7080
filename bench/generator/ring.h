/* Engines that run requests in the order in which they get them: GuC and the DRM scheduler. */
#ifndef BENCH_GENERATOR_RING_H
#define BENCH_GENERATOR_RING_H

#include "bench/generator/model.h"

void ring_submit(struct simulation *simulation, struct request *request);

/* Takes out the client's jobs that have not been run. */
void ring_withdraw(struct engine *engine, const struct client *client);

#endif
