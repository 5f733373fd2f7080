/* What is going to happen, in order of time. Appointments of one time keep their order. */
#ifndef BENCH_GENERATOR_AGENDA_H
#define BENCH_GENERATOR_AGENDA_H

#include "bench/generator/support.h"

struct simulation;

typedef void action_fn(struct simulation *simulation, void *subject);

struct appointment {
	int64_t time_ns;
	uint64_t order;
	action_fn *action;
	void *subject;
};

struct agenda {
	struct appointment *heap;
	size_t count, capacity;
	uint64_t added;
};

void agenda_add(struct agenda *agenda, int64_t time_ns, action_fn *action, void *subject);

/* Removes the earliest appointment, or returns false if there is none. */
bool agenda_take(struct agenda *agenda, struct appointment *earliest);
void agenda_release(struct agenda *agenda);

#endif
