/* Ties the fences' own events to requests: the names of jobs' fences, and the waits for them. */
#ifndef ACCOUNT_TRACK_SCHEDULER_FENCES_H
#define ACCOUNT_TRACK_SCHEDULER_FENCES_H

#include "account/track/lookahead/kinds.h"
#include "account/track/lookahead/lookup.h"

struct new_fence {
	struct fence_name name; /* its context is 0 if none is known */
	uint16_t engine;
	bool is_guessed;
};

struct fences {
	struct map by_maker; /* the newest fences of each thread on each ring */
	struct map engines_by_queue;
};

/* For any event that names the fence of the job that its thread is about to push. */
void fences_see_init(struct fences *fences, const struct lookup *lookup, const struct event *event);

/* The fence of the job that is being pushed. */
struct new_fence fences_take_new(struct fences *fences, const struct lookup *lookup,
				 const struct event *push, const struct engine_info *ring);

void fences_see_placement(struct fences *fences, const struct job_ahead *job,
			  struct engine_ahead *engine);

/* The request that the wait is for, or NULL if the fence is not known to be an engine's. */
struct request_ahead *fences_see_wait(const struct fences *fences, struct lookup *lookup,
				      struct kinds *kinds, const struct event *wait);

void fences_release(struct fences *fences);

#endif
