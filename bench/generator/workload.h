/* The programs that use the GPU, and the display and the frequency governor beside them. */
#ifndef BENCH_GENERATOR_WORKLOAD_H
#define BENCH_GENERATOR_WORKLOAD_H

#include "bench/generator/model.h"

void workload_start(struct simulation *simulation);
void workload_see_done(struct simulation *simulation, struct request *request);
void workload_release(struct simulation *simulation);

#endif
