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
	char comm[COMM_BYTES];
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
	uint64_t order;	 /* in the file */
	const struct item *next, *end;
};

struct round {
	struct item *items;
	size_t count, capacity;
};

struct rounds {
	struct catalog *catalog;
	struct round current, previous;	 /* each item is taken within two rounds */
	ARRAY(struct run_of_items) runs; /* a heap */
	uint64_t last_order;
	int64_t newest_ns, ready_ns;
	bool taking;
	struct map threads;
};

void rounds_init(struct rounds *rounds, struct catalog *catalog);
void rounds_make_room(struct rounds *rounds);

/* A place for the next item, which rounds_keep() then keeps. */
static inline struct item *rounds_reserve(struct rounds *rounds)
{
	return &rounds->current.items[rounds->current.count];
}

/* This may set `taking`, in a file without rounds. */
static inline void rounds_keep(struct rounds *rounds)
{
	if (++rounds->current.count == rounds->current.capacity)
		rounds_make_room(rounds);
}

/* These may set `taking` too. The events must name no task. */
void rounds_add_events(struct rounds *rounds, const struct event *events, size_t count);
void rounds_add_naming(struct rounds *rounds, struct naming naming, struct span comm);

/* These set `taking`. Nothing may be added until rounds_take() has cleared it. */
void rounds_end(struct rounds *rounds);
void rounds_end_all(struct rounds *rounds);

/* Moves events that are ready into the batch, as long as there is room. */
void rounds_take(struct rounds *rounds, struct batch *batch);

void rounds_release(struct rounds *rounds);

#endif
