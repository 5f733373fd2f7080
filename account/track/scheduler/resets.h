/* Timeouts and resets that a driver reports, each with the job that it was about. */
#ifndef ACCOUNT_TRACK_SCHEDULER_RESETS_H
#define ACCOUNT_TRACK_SCHEDULER_RESETS_H

#include "account/track/lookahead/notes.h"
#include "account/track/request/tracked.h"

void resets_see_event(struct overview *overview, const struct notes *notes,
		      const struct event *event);

#endif
