/*
 * A game at 60 frames a second, some of which are late through a cause that is planted among
 * decoys.
 */
#ifndef BENCH_GENERATOR_GAME_H
#define BENCH_GENERATOR_GAME_H

#include "bench/generator/model.h"

/* Those of the CPU scheduler, and a probe on the present call. */
extern const struct tracepoint game_tracepoints[];

void game_start(struct simulation *simulation);
void game_see_done(struct simulation *simulation, struct request *request);

#endif
