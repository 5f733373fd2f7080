/*
 * A frame or a request ends when it does because of one chain of waits, its critical path. A walk
 * follows that chain backwards, and gives each moment its cause.
 */
#ifndef ACCOUNT_CAUSE_WALK_H
#define ACCOUNT_CAUSE_WALK_H

#include "account/cause/breakdown.h"
#include "account/cause/history.h"

#define MAX_WALK_DEPTH 256
#define MAX_WALK_LINKS 64

/* The links so far, in no order. */
struct links {
	struct path_link items[MAX_WALK_LINKS];
	size_t count;
	int64_t near_ns; /* links that are alike and no further apart than this are one */
	bool wants_profile;
	struct profile profile;
};

struct walk {
	const struct history *history;
	const struct thread *client; /* whose work is `gpu`, and not a `dependency` */
	struct breakdown *breakdown;
	struct links *links; /* NULL if they are not wanted */
	bool names_requests; /* or only their clients, which takes less time */

	/* The threads that wait, each for the next. */
	const struct thread **waiters;
	size_t depth;
	size_t steps; /* also counts those that lead from a thread to itself */
	const struct thread
		*in_kernel; /* the last of those whose sleep is uninterruptible, or NULL */

	struct culprit request; /* that the walk is at, if any */
	uint32_t idle_cpu;
	int64_t idle_cpu_ns;
};

void walk_add_link(struct walk *walk, enum cause cause, const struct culprit *culprit,
		   int64_t start_ns, int64_t ns);

/* Adds `ns` from `start_ns` on. `culprit` may be NULL. */
static inline void walk_add(struct walk *walk, enum cause cause, const struct culprit *culprit,
			    int64_t start_ns, int64_t ns)
{
	if (ns <= 0)
		return;
	breakdown_add(walk->breakdown, cause, culprit, ns);
	if (walk->links)
		walk_add_link(walk, cause, culprit, start_ns, ns);
}

static inline void walk_add_stretch(struct walk *walk, enum cause cause,
				    const struct culprit *culprit, struct stretch stretch)
{
	walk_add(walk, cause, culprit, stretch.start_ns, stretch_length(stretch));
}

/* Keeps the main links, and the profile. */
void links_finish(struct links *links, int64_t shortest_ns, struct critical_path *path);

void critical_path_release(struct critical_path *path);

#endif
