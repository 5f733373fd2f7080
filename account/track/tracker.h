/* The second pass: takes the events that are due from the look-ahead, and acts on each. */
#ifndef ACCOUNT_TRACK_TRACKER_H
#define ACCOUNT_TRACK_TRACKER_H

#include "account/track/requests.h"

struct tracker {
	struct lookahead *lookahead;
	uint64_t previewed; /* a position in the look-ahead's ring */
	struct requests requests;
	struct sink sink;
	struct engines engines;
};

/* Borrows all three. The tracker starts zeroed, and must not move. */
void tracker_init(struct tracker *tracker, struct lookahead *lookahead,
		  const struct selection *selection, struct error *error);

void tracker_run(struct tracker *tracker);

/*
 * Gives out the engine states that are settled. Unless `until_ns` is UNKNOWN, that is all up to the
 * last event or to that time, without waiting for unconfirmed jobs.
 */
void tracker_settle(struct tracker *tracker, int64_t until_ns);

/* Ends the window and the requests in flight. False without requests, or with the error set. */
bool tracker_finish(struct tracker *tracker);

void tracker_release(struct tracker *tracker);

#endif
