/*
 * Up to Linux 6.16 each scheduler numbers the jobs of all its entities with one counter. In a text
 * trace, a long run of ids that never turns up may be the only sign of lost events.
 */
#ifndef ACCOUNT_TRACK_SCHEDULER_IDS_H
#define ACCOUNT_TRACK_SCHEDULER_IDS_H

#include "account/track/lookahead/ahead.h"

/* Zero it to start. */
struct ids {
	struct map by_ring;
};

/* For a job's first event, before that is noted. Sets the job's `skipped_ids`. */
void ids_see_job(struct ids *ids, struct job_ahead *job, const struct engine_ahead *ring,
		 const struct event *event);

/* Whether a push that is not noted yet skips ids. `unnoted` other pushes come before it. */
bool ids_will_skip(const struct entity_ahead *entity, const struct engine_info *ring,
		   const struct event *push, uint32_t unnoted);

/* For a job with `skipped_ids`, before it is freed. */
void ids_forget(struct ids *ids, const struct job_ahead *job);

void ids_release(struct ids *ids);

#endif
