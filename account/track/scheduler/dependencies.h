/*
 * Works out when each job was ready, which no event says. That is the latest of its push, the
 * signals of the fences that it depends on, and the time at which its entity's previous job was
 * ready. A dependency may be traced after its signal, so recent signals are remembered, and the
 * answer is found at the job's run.
 */
#ifndef ACCOUNT_TRACK_SCHEDULER_DEPENDENCIES_H
#define ACCOUNT_TRACK_SCHEDULER_DEPENDENCIES_H

#include "account/track/lookahead/kinds.h"
#include "account/track/lookahead/lookup.h"

/* Zero it to start. */
struct dependencies {
	struct map jobs_by_id; /* that go by a handle, and have not run */
	struct pool blockers;
	size_t blocker_count;
	struct past_signal *signals; /* a ring, made at the first */
	uint64_t signal_count;
	struct map signals_by_fence;
};

/* For a job that goes by a handle. */
void dependencies_see_push(struct dependencies *dependencies, struct job_ahead *job);

/* For EVENT_DEPENDENCY and EVENT_BLOCKED. */
void dependencies_see_event(struct dependencies *dependencies, const struct lookup *lookup,
			    const struct event *event);

/* `job` is the one that the signal is for, or NULL. */
void dependencies_see_signal(struct dependencies *dependencies, const struct event *signal,
			     const struct job_ahead *job);

/* Sets the job's `ready_ns`, and its doubts. Its dispatch is noted already. */
void dependencies_see_run(struct dependencies *dependencies, const struct lookup *lookup,
			  const struct kinds *kinds, struct job_ahead *job);

/* For a job that did not run. */
void dependencies_forget(struct dependencies *dependencies, struct job_ahead *job);

void dependencies_release(struct dependencies *dependencies);

#endif
