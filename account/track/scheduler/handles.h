/*
 * Up to Linux 6.16 a job's end names only its fence's address, which is soon used again. Where
 * events were lost, the end may therefore be that of a job which the trace lacks.
 */
#ifndef ACCOUNT_TRACK_SCHEDULER_HANDLES_H
#define ACCOUNT_TRACK_SCHEDULER_HANDLES_H

#include "account/track/lookahead/kinds.h"
#include "account/track/lookahead/lookup.h"
#include "account/track/lookahead/ring.h"

/* The job that the entry ends, or NULL. Its address is free from then on. */
struct job_ahead *handles_take_ended(struct lookup *lookup, const struct kinds *kinds,
				     const struct ring *ring, const struct ring_entry *end);

#endif
