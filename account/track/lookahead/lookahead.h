/*
 * The first pass. Every event enters a ring in time order. A little later notes.c works out what it
 * means for its request. The tracker gets the event thousands of events after that, and so knows
 * what is going to happen.
 */
#ifndef ACCOUNT_TRACK_LOOKAHEAD_LOOKAHEAD_H
#define ACCOUNT_TRACK_LOOKAHEAD_LOOKAHEAD_H

#include "account/track/lookahead/notes.h"

struct lookahead {
	struct ring ring;
	int64_t noted_ns, newest_ns;
	struct disorder disorder;
	ARRAY(struct event) late_losses; /* too late for the ring, for the tracker to take */
	struct notes notes;
};

void lookahead_init(struct lookahead *lookahead, const struct catalog *catalog,
		    struct error *error);

/* The entries that are due must be taken before the next batch. */
void lookahead_feed(struct lookahead *lookahead, const struct batch *batch);

/* Bounds the look-ahead in time too. Returns the time before which all is due. */
int64_t lookahead_catch_up(struct lookahead *lookahead, int64_t now_ns);

/* Whether an entry that is not taken yet, and not before `from_ns`, will widen the window. */
bool lookahead_has_requests(const struct lookahead *lookahead, int64_t from_ns);

/* How many of the entries that are not taken yet lie before the time. */
uint64_t lookahead_count_before(const struct lookahead *lookahead, int64_t time_ns);

/* Makes everything due. */
void lookahead_drain(struct lookahead *lookahead);

void lookahead_release(struct lookahead *lookahead);

#endif
