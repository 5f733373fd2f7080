/*
 * The first pass. Every event enters a ring in time order. A little later its request is looked up,
 * and what the event means for that request is noted in the structs of ahead.h. The tracker gets
 * the event thousands of events after that, and so knows what is going to happen.
 */
#ifndef ACCOUNT_TRACK_LOOKAHEAD_H
#define ACCOUNT_TRACK_LOOKAHEAD_H

#include "account/records.h"
#include "account/track/lookup.h"

#define RING_ENTRIES 32768

/* This many entries past any other may be read, also at the end of the ring. */
#define RING_MARGIN 16

struct ring_entry {
	struct event event;
	struct request_ahead *request; /* NULL if the event names none, or tells nothing new */
};

struct lookahead {
	struct ring_entry *ring;
	/* Positions in the ring, oldest first. The tracker takes the entries before `due`. */
	uint64_t taken, due, noted, entered;
	uint64_t last_dispatch;
	int64_t noted_ns, newest_ns;
	struct disorder disorder;
	ARRAY(struct event) late_losses; /* too late for the ring, for the tracker to take */
	bool keeps_retires;		 /* even those that tell nothing new */
	bool has_scheduler_runs, has_duplicates;
	struct lookup lookup;

	const struct catalog *catalog;
	uint32_t kinds_version; /* changes with `device_kinds`, and when an engine turns up */
	uint32_t device_kinds[MAX_ENGINES];
	uint64_t engine_kinds[MAX_ENGINES]; /* the high half is for EVENT_DUPLICATE */
	struct engine_ahead engines[MAX_ENGINES];
};

void lookahead_init(struct lookahead *lookahead, const struct catalog *catalog,
		    struct error *error);

/* The entries that are due must be taken before the next batch. */
void lookahead_feed(struct lookahead *lookahead, const struct batch *batch);

/* Bounds the look-ahead in time too. Returns the time before which all is due. */
int64_t lookahead_catch_up(struct lookahead *lookahead, int64_t now_ns);

/* These are about the entries that are not taken yet. The first asks for one that widens the
 * window. */
bool lookahead_has_requests(const struct lookahead *lookahead, int64_t from_ns);
uint64_t lookahead_count_before(const struct lookahead *lookahead, int64_t time_ns);

/* Makes everything due. */
void lookahead_drain(struct lookahead *lookahead);

void lookahead_release(struct lookahead *lookahead);

static inline struct ring_entry *lookahead_entry(const struct lookahead *lookahead,
						 uint64_t position)
{
	return &lookahead->ring[position % RING_ENTRIES];
}

/* How many entries from `position` on lie side by side, before `end` and the end of the ring. */
static inline size_t lookahead_run_length(uint64_t position, uint64_t end)
{
	size_t room = RING_ENTRIES - position % RING_ENTRIES;

	return end - position < room ? (size_t)(end - position) : room;
}

#endif
