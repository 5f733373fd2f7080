/*
 * Puts records in time order and names their tasks. perf empties each processor's buffer in turn,
 * and marks the end of each such round. Nothing in a round is older than the round before the last.
 */
#ifndef PARSE_PERF_ROUNDS_H
#define PARSE_PERF_ROUNDS_H

#include "parse/catalog.h"
#include "parse/event.h"

/* A thread gets a name, or with a parent its parent's. */
struct naming {
	int64_t time_ns;
	int32_t tid, parent_tid;
	char comm[16];
};

struct item {
	union {
		int64_t time_ns;
		struct event event;
		struct naming naming;
	};
	int32_t pid, tid;
	enum {
		ITEM_EVENT,
		ITEM_EVENT_OF_TASK,
		ITEM_NAMING,
	} kind;
};

/* Items in rising order of time, from `next` up to `end`. */
struct run_of_items {
	int64_t time_ns; /* of the next */
	uint32_t next, end;
};

/* Zero it to start, and set `catalog`. */
struct rounds {
	struct catalog *catalog;
	ARRAY(struct item) items;
	ARRAY(struct run_of_items) runs; /* a heap while items are taken */
	int64_t newest_ns, last_round_ns, ready_ns;
	bool taking;
	struct map threads;
};

/* A place for the next event, which the adding functions then keep. */
static inline struct event *rounds_reserve(struct rounds *rounds)
{
	ARRAY_RESERVE(rounds->items, rounds->items.count + 1);
	return &rounds->items.items[rounds->items.count].event;
}

void rounds_add_event(struct rounds *rounds, bool has_task, int32_t pid, int32_t tid);
void rounds_add_naming(struct rounds *rounds, struct naming naming, struct span comm);

/* These set `taking`. Nothing may be added until rounds_take() has cleared it. */
void rounds_end(struct rounds *rounds);
void rounds_end_all(struct rounds *rounds);

/* Moves events that are ready into the batch, as long as there is room. */
void rounds_take(struct rounds *rounds, struct batch *batch);

void rounds_release(struct rounds *rounds);

#endif
