/*
 * A scheduler job from its push to its run. It becomes runnable at a time that no event marks. Its
 * wait is charged only once it has run, because a job that never runs is charged nothing.
 */
#ifndef ACCOUNT_TRACK_SCHEDULER_JOBS_H
#define ACCOUNT_TRACK_SCHEDULER_JOBS_H

#include "account/track/request/requests.h"

/* After the job is begun. */
void jobs_see_push(struct tracker *tracker, struct tracked_request *job);

/* The look-ahead has met the run of a job that is tracked already. */
void jobs_preview_run(struct tracker *tracker, struct tracked_request *job);

/* `engine` is the one that the event names. The caller then updates the engines' occupancy. */
void jobs_see_run(struct tracker *tracker, struct tracked_request *job,
		  struct tracked_engine *engine);

/* Whether the job's signal means that it was dropped. Call it at that signal. */
bool jobs_is_cancelled(const struct tracked_request *job);

/* Makes the job runnable, if it is queued. The tracker's `due_jobs` say when. */
void jobs_submit(struct tracker *tracker, struct tracked_request *job);

#endif
