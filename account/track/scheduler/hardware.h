/*
 * Moves a job's run and its end to the times that the hardware gives. The driver ties the
 * hardware's clock to the trace's when it flushes the job to its ring, and reports the times after
 * its end.
 */
#ifndef ACCOUNT_TRACK_SCHEDULER_HARDWARE_H
#define ACCOUNT_TRACK_SCHEDULER_HARDWARE_H

#include "account/track/lookahead/ring.h"

/* For a flush that is not itself the job's run, since the scheduler's events are used. */
void hardware_see_flush(const struct ring *ring, uint64_t position);

/*
 * For the entry that is being noted, whose place another may then have. Returns the job, or NULL if
 * its events keep their times. `last_end_ns` carries the end of one job to the call for the next.
 */
const struct job_ahead *hardware_see_report(const struct ring *ring, uint64_t position,
					    int64_t *last_end_ns);

#endif
