/* Engines that the driver feeds through two ports, with coalescing, preemption and timeslicing. */
#ifndef BENCH_GENERATOR_EXECLISTS_H
#define BENCH_GENERATOR_EXECLISTS_H

#include "bench/generator/model.h"

/* One more request of the context is ready. */
void execlists_submit(struct simulation *simulation, struct context *context);

#endif
