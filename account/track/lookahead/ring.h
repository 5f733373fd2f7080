/* The look-ahead's buffer of events, in time order. */
#ifndef ACCOUNT_TRACK_LOOKAHEAD_RING_H
#define ACCOUNT_TRACK_LOOKAHEAD_RING_H

#include "account/track/lookahead/ahead.h"

#define RING_ENTRIES CAPACITY(32768)

/* This many entries past any other may be read, also at the end of the ring. */
#define RING_MARGIN 16

struct ring_entry {
	struct event event;
	struct request_ahead *request; /* NULL if the event names none, or tells nothing new */
};

struct ring {
	struct ring_entry *entries;
	/* Positions, oldest first. The tracker takes the entries before `due`. */
	uint64_t taken, due, noted, entered;
};

static inline struct ring_entry *ring_at(const struct ring *ring, uint64_t position)
{
	return &ring->entries[position % RING_ENTRIES];
}

/* Of an entry that is not taken yet. */
static inline uint64_t ring_position_of(const struct ring *ring, const struct ring_entry *entry)
{
	return ring->taken + ((uint64_t)(entry - ring->entries) - ring->taken) % RING_ENTRIES;
}

#define NO_POSITION UINT64_MAX

/* A driver's event about a run follows it at once, apart from other CPUs' events in between. */
#define RUN_SEARCH_EVENTS 256

/* The run of the job that the entry's thread has just taken from this queue. */
static inline uint64_t ring_find_run(const struct ring *ring, uint64_t position, uint32_t queue)
{
	const struct thread *thread = event_thread(&ring_at(ring, position)->event);

	for (size_t left = RUN_SEARCH_EVENTS; left && position > ring->taken; left--) {
		const struct ring_entry *run = ring_at(ring, --position);

		if (run->event.kind == EVENT_RUN && run->request &&
		    event_thread(&run->event) == thread && run->event.gpu.queue == queue)
			return position;
	}
	return NO_POSITION;
}

/* How many entries from `position` on lie side by side, before `end` and the end of the ring. */
static inline size_t ring_run_length(uint64_t position, uint64_t end)
{
	size_t room = RING_ENTRIES - position % RING_ENTRIES;

	return end - position < room ? (size_t)(end - position) : room;
}

#endif
