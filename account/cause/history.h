/*
 * The recent past: the last requests, and which thread held each engine and each CPU, and when.
 * Causes are worked out from this, once all that they depend on has happened.
 */
#ifndef ACCOUNT_CAUSE_HISTORY_H
#define ACCOUNT_CAUSE_HISTORY_H

#include <sys/queue.h>

#include "account/cause/thread_history.h"

struct past_request {
	uint64_t number, ctx;
	const struct thread *thread, *runner;
	const struct engine *engine;
	int64_t add_ns, ready_ns, end_ns;
	int64_t alone_until_ns; /* on an upper bound, when another client next added to its engine
				 */
	struct blocker blocker;
	uint32_t seqno;
	uint16_t doubts;
	bool is_open;	   /* it has had no last record, and its `end_ns` is INT64_MAX */
	bool is_complete;  /* the trace has all the events of its life */
	bool shows_submit; /* or else `ready_ns` is only a time by which it was ready */
};

struct past_slice {
	int64_t start_ns, end_ns;
	int64_t before_ns; /* the length of all the occupant's slices before it */
	uint64_t ctx;
	uint32_t seqno;
};

/* A thread on an engine. Where jobs run side by side, each of its contexts is one. */
struct occupant {
	const struct thread *thread;
	const struct engine *engine;
	uint64_t ctx;
	ARRAY(struct past_slice) slices; /* in order, and never empty */
	LIST_ENTRY(occupant) link;
};

struct past_end {
	int64_t end_ns;
	uint64_t number;
};

/* Zero it to start. */
struct history {
	const struct overview *overview;
	int64_t start_ns;	       /* it knows nothing before this */
	int64_t now_ns;		       /* the tracker's progress */
	struct past_request *requests; /* a ring, by number */
	uint64_t capacity;	       /* of that, a power of two */
	uint64_t last_number, oldest_open;
	struct map occupants;
	LIST_HEAD(, occupant) by_engine[MAX_ENGINES]; /* the one that held it last is first */
	uint64_t
		first_in_turn[MAX_ENGINES]; /* of the requests that one client has added in a row */

	/* These are kept only for frames. */
	struct thread_history threads;
	ARRAY(struct past_end) ends; /* of the requests that completed, in order */
	uint64_t slices_since_trim;
	int64_t trimmed_ns[2]; /* when that was last done, and before that */
};

/* Before any observer that reads it. The history must not move. */
void history_follow(struct history *history, struct records *records, bool has_frames);

/* NULL if it is unknown, or too long ago. */
static inline const struct past_request *history_request(const struct history *history,
							 uint64_t number)
{
	const struct past_request *request = &history->requests[number & (history->capacity - 1)];

	return number && request->number == number ? request : NULL;
}

struct past_request past_request_of(const struct request *request);

/* Every request that began before this time has had its last record, or cannot be waited for. */
int64_t history_settled_ns(struct history *history);

/* Is told of one who held an engine or a CPU, for how long, and from when at the earliest. */
typedef void occupant_fn(void *self, const struct culprit *occupant, int64_t start_ns, int64_t ns);

/* These tell who held it within the stretch: an engine's threads, or else each of their slices. */
void history_visit_engine(const struct history *history, const struct engine *engine,
			  struct stretch stretch, bool by_slice, occupant_fn *visit, void *self);

/* An idle CPU's occupant has no thread. What the history has forgotten is left out. */
void history_visit_cpu(const struct history *history, uint32_t cpu, struct stretch stretch,
		       occupant_fn *visit, void *self);

/* The same for the other work that held a request's engine while the request was ready. */
void history_visit_ahead_of(const struct history *history, const struct request *request,
			    bool by_slice, occupant_fn *visit, void *self);

/* The occupant's first slice that ends after this time; or else the end of its slices. */
const struct past_slice *occupant_slice_after(const struct occupant *occupant, int64_t time_ns);

static inline const struct past_slice *occupant_end(const struct occupant *occupant)
{
	return occupant->slices.items + occupant->slices.count;
}

/* Walks the occupants that have held the engine since a time. */
#define FOR_OCCUPANTS_SINCE(occupant, history, index, time_ns)            \
	for ((occupant) = LIST_FIRST(&(history)->by_engine[index]);       \
	     (occupant) && occupant_end(occupant)[-1].end_ns > (time_ns); \
	     (occupant) = LIST_NEXT(occupant, link))

void history_release(struct history *history);

#endif
