/* A stall at the far end of a chain of threads, each of which waits for the next. */
#ifndef BENCH_GENERATOR_CHAIN_H
#define BENCH_GENERATOR_CHAIN_H

#include "bench/generator/format.h"
#include "bench/generator/model.h"

#define LONGEST_CHAIN 5

enum stall {
	STALL_CPU,
	STALL_CPU_CONTENTION,
	STALL_SLEEP,
	STALL_KERNEL_WAIT,
	STALL_STOPPED,
	STALL_COUNT
};

struct chain {
	const struct task *tasks[LONGEST_CHAIN + 1]; /* the first waits for the rest */
	uint32_t length, at;
	enum stall stall;
	int64_t stall_ns;
	const struct task *const
		*bystander; /* on which the timer's and the disk's interrupts land */
	action_fn *then;    /* once the first task runs again */
	void *subject;
};

/* Chooses the helpers and the stall, and writes them to the truth as this frame's. */
void chain_plan(struct simulation *simulation, struct chain *chain, int64_t stall_ns);

/* An action, for a chain whose first task is running. */
void chain_start(struct simulation *simulation, void *chain);

#endif
