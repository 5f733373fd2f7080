/*
 * Perfetto's events give only a thread id. Names come from the CPU scheduler's events and from
 * those of tasks, and processes from the process tree.
 */
#ifndef PARSE_PERFETTO_THREADS_H
#define PARSE_PERFETTO_THREADS_H

#include "parse/binary/rounds.h"
#include "parse/perfetto/wire.h"

/* The thread that a CPU runs. */
struct running {
	int32_t tid; /* -1 if it is unknown */
	char comm[COMM_BYTES];
};

void perfetto_threads_read_tree(struct tasks *tasks, struct wire tree);

void perfetto_threads_see_switch(struct rounds *rounds, struct running *running, int64_t time_ns,
				 int32_t next_tid, struct span next_comm);

/* Learns from an event of the thread `tid`, if its payload is one that names threads. */
void perfetto_threads_see_event(struct rounds *rounds, struct running *running, int64_t time_ns,
				int32_t tid, const struct wire_field *payload);

#endif
