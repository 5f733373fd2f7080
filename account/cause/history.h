/*
 * The recent past of every engine and client: the last requests, and when each task held each
 * engine. Causes are worked out from this, once all that they depend on has happened.
 */
#ifndef ACCOUNT_CAUSE_HISTORY_H
#define ACCOUNT_CAUSE_HISTORY_H

#include <sys/queue.h>

#include "account/account.h"

#define HISTORY_REQUESTS CAPACITY(65536)

struct past_request {
	uint64_t number, ctx;
	const struct task *task;
	const struct engine *engine;
	int64_t add_ns, ready_ns, end_ns;
	struct blocker blocker;
	uint32_t seqno;
	uint16_t doubts;
	bool is_open;	   /* it has had no last record, and its `end_ns` is INT64_MAX */
	bool is_told;	   /* the trace has all the events of its life */
	bool shows_submit; /* or else `ready_ns` is only a time by which it was ready */
};

struct past_slice {
	int64_t start_ns, end_ns;
	int64_t before_ns; /* the length of all the holder's slices before it */
	uint64_t ctx;
	uint32_t seqno;
};

/* A task on an engine. Where jobs run side by side, each of its contexts is one. */
struct holder {
	const struct task *task;
	const struct engine *engine;
	uint64_t ctx;
	ARRAY(struct past_slice) slices; /* in order, and never empty */
	LIST_ENTRY(holder) link;
};

/* Zero it to start. */
struct history {
	const struct overview *overview;
	int64_t start_ns;	       /* it knows nothing before this */
	int64_t now_ns;		       /* the tracker's progress */
	struct past_request *requests; /* a ring, by number */
	uint64_t last_number, oldest_open;
	struct map holders;
	LIST_HEAD(, holder) by_engine[MAX_ENGINES]; /* the one that held it last is first */
	ARRAY(struct stretch) losses;		    /* in order of their ends */
	uint64_t slices_since_trim;
	int64_t trimmed_ns[2]; /* when that was last done, and before that */
};

/* Before any observer that reads it. The history must not move. */
void history_follow(struct history *history, struct account *account);

/* NULL if it is unknown, or too long ago. */
static inline const struct past_request *history_request(const struct history *history,
							 uint64_t number)
{
	const struct past_request *request = &history->requests[number % HISTORY_REQUESTS];

	return number && request->number == number ? request : NULL;
}

struct past_request past_request_of(const struct request *request);

/* Every request that began before this time has had its last record, or cannot be waited for. */
int64_t history_settled_ns(struct history *history);

bool history_has_loss(const struct history *history, struct stretch stretch);

/* The holder's first slice that ends after this time; or else the end of its slices. */
const struct past_slice *holder_slice_after(const struct holder *holder, int64_t time_ns);

int64_t holder_time_in(const struct holder *holder, struct stretch stretch);

static inline const struct past_slice *holder_end(const struct holder *holder)
{
	return holder->slices.items + holder->slices.count;
}

/* Walks the holders that have held the engine since a time. */
#define FOR_HOLDERS_SINCE(holder, history, index, time_ns)          \
	for ((holder) = LIST_FIRST(&(history)->by_engine[index]);   \
	     (holder) && holder_end(holder)[-1].end_ns > (time_ns); \
	     (holder) = LIST_NEXT(holder, link))

void history_release(struct history *history);

#endif
