/*
 * Puts records in time order and names their tasks. perf and Perfetto empty each CPU's buffer in
 * turn, round after round. Nothing in a round is older than the round before the last.
 */
#ifndef PARSE_BINARY_ROUNDS_H
#define PARSE_BINARY_ROUNDS_H

#include "base/heap.h"
#include "parse/binary/tasks.h"
#include "parse/event.h"

/* A longer round is ordered in stretches of this many records, which take 64 MiB. */
#define MAX_ROUND_ITEMS ((size_t)1 << 20)

/* A thread gets a name, or with a parent its parent's, or it exits. */
struct naming {
	int64_t time_ns;
	int32_t tid, parent_tid;
	char comm[COMM_BYTES];
	bool is_exit;
};

struct item {
	union {
		int64_t time_ns;
		struct event event;
		struct naming naming;
	};
	struct thread_ids {
		int32_t pid, tid; /* as in a sample; the pid is -1 if the record has none */
	} thread;
	enum {
		ITEM_EVENT,
		ITEM_EVENT_OF_TASK,
		ITEM_NAMING,
	} kind;
	bool ends_run; /* of items in rising order of time */
};

struct round {
	struct item *items;
	size_t count, capacity;
};

struct rounds {
	struct round current, previous; /* each item is taken within two rounds */
	struct heap runs; /* of each, its next item; as in perf script, the first wins a tie */
	int64_t newest_ns, ready_ns;
	bool taking;
	bool is_backward; /* so all is one round, which the buffers' size bounds */
	struct tasks tasks;
};

void rounds_init(struct rounds *rounds, struct catalog *catalog, const char *idle_name);
void rounds_make_room(struct rounds *rounds);

/* Whether a few more items can be added without setting `taking`. */
static inline bool rounds_has_room(const struct rounds *rounds)
{
	return rounds->current.count < MAX_ROUND_ITEMS - 16;
}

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
void rounds_add_loss(struct rounds *rounds, int64_t since_ns, int64_t time_ns); /* 0 if unknown */
void rounds_add_naming(struct rounds *rounds, struct naming naming, struct span comm);

/* These set `taking`. Nothing may be added until rounds_take() has cleared it. */
void rounds_end(struct rounds *rounds);
void rounds_end_all(struct rounds *rounds);

/* Moves events that are ready into the batch, as long as there is room. */
void rounds_take(struct rounds *rounds, struct batch *batch);

void rounds_release(struct rounds *rounds);

#endif
