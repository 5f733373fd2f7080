/* Engines that the driver feeds through two ports, with coalescing, preemption and timeslicing. */
#ifndef BENCH_GENERATOR_EXECLISTS_H
#define BENCH_GENERATOR_EXECLISTS_H

#include "bench/generator/model.h"

void execlists_submit(struct simulation *simulation, struct request *request);

#endif
