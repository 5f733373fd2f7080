/* Moves a job's run and its end to the times at which the hardware says that it started and ended.
 */
#ifndef ACCOUNT_TRACK_HARDWARE_H
#define ACCOUNT_TRACK_HARDWARE_H

#include "account/track/ring.h"

/* For the entry that is being noted, which has the times. Another may then be in its place.
 * Returns the job, or NULL if its events stay as they are. */
const struct job_ahead *hardware_time_job(const struct ring *ring, uint64_t position);

#endif
