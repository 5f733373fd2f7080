#include "account/track/lookahead/lookahead.h"

#include <inttypes.h>
#include <stdlib.h>

#define REORDER_EVENTS CAPACITY(4096)
#define LIVE_REORDER_NS (300 * NS_PER_MS)
#define LIVE_LOOKAHEAD_NS (1500 * NS_PER_MS)

/* No recording that matters goes so long between its first two events, or its last two. */
#define LONE_NS (900 * NS_PER_S)

_Static_assert(REORDER_EVENTS + LOOKAHEAD_EVENTS + BATCH_EVENTS <= RING_ENTRIES,
	       "the ring is too small");

void lookahead_init(struct lookahead *lookahead, const struct catalog *catalog, struct error *error)
{
	lookahead->ring.entries =
		memory_large((RING_ENTRIES + RING_MARGIN) * sizeof(struct ring_entry));
	notes_init(&lookahead->notes, catalog, error);
}

static void note_until(struct lookahead *lookahead, uint64_t end)
{
	if (lookahead->ring.noted >= end)
		return;
	notes_take(&lookahead->notes, &lookahead->ring, end);
	lookahead->noted_ns = ring_at(&lookahead->ring, end - 1)->event.time_ns;
	lookahead->disorder.doubled = lookahead->notes.doubled;
}

/* Events of equal time keep the order of their lines. */
static void enter_out_of_order(struct lookahead *lookahead, const struct event *event)
{
	struct disorder *disorder = &lookahead->disorder;
	bool too_late = event->time_ns < lookahead->noted_ns;

	kinds_see(&lookahead->notes.kinds, event);
	if (event->kind != EVENT_LOST && event->kind != EVENT_MALFORMED) {
		disorder->furthest_back_ns =
			max_ns(disorder->furthest_back_ns, lookahead->newest_ns - event->time_ns);
		disorder->too_late += too_late;
		disorder->reordered += !too_late;
	} else if (too_late) {
		ARRAY_PUSH(lookahead->late_losses) = *event;
	}
	if (too_late) {
		event_release(event);
		return;
	}

	uint64_t position = lookahead->ring.entered++;

	for (; position > lookahead->ring.noted &&
	       ring_at(&lookahead->ring, position - 1)->event.time_ns > event->time_ns;
	     position--)
		*ring_at(&lookahead->ring, position) = *ring_at(&lookahead->ring, position - 1);
	ring_at(&lookahead->ring, position)->event = *event;
}

/* Returns how many it entered: it stops at one that is out of order, or at the end of the ring. */
FLATTEN static size_t enter_in_order(struct lookahead *lookahead, const struct event *events,
				     size_t count)
{
	const struct event *event = events,
			   *end = event + ring_run_length(lookahead->ring.entered,
							  lookahead->ring.entered + count);
	struct ring_entry *entry = ring_at(&lookahead->ring, lookahead->ring.entered);
	int64_t newest_ns = lookahead->newest_ns;

	for (; event < end && event->time_ns >= newest_ns; event++, entry++) {
		/* The other thread wrote the events, and the ring is larger than the cache. */
		memory_prefetch(event, 32 * sizeof(*event));
		memory_prefetch(entry, 32 * sizeof(*entry));
		newest_ns = event->time_ns;
		kinds_see(&lookahead->notes.kinds, event);
		memcpy(&entry->event, event, sizeof(*event));
	}
	lookahead->ring.entered += (size_t)(event - events);
	lookahead->newest_ns = newest_ns;
	return (size_t)(event - events);
}

static void check_lone(struct lookahead *lookahead, uint64_t position, uint64_t neighbour)
{
	const struct event *event = &ring_at(&lookahead->ring, position)->event,
			   *other = &ring_at(&lookahead->ring, neighbour)->event;

	if ((event_names_engine(event->kind) || event->kind == EVENT_SIGNAL) &&
	    imaxabs(event->time_ns - other->time_ns) > LONE_NS)
		lookahead->disorder.lone_ns = max_ns(event->time_ns, 1);
}

void lookahead_feed(struct lookahead *lookahead, const struct batch *batch)
{
	kinds_see_listed(&lookahead->notes.kinds, batch->listed_kinds);
	for (size_t done = 0; done < batch->count;) {
		if (batch->events[done].time_ns >= lookahead->newest_ns)
			done += enter_in_order(lookahead, batch->events + done,
					       batch->count - done);
		else
			enter_out_of_order(lookahead, &batch->events[done++]);
	}
	lookahead->disorder.events = lookahead->ring.entered;
	if (!lookahead->ring.taken && lookahead->ring.entered > 1)
		check_lone(lookahead, 0, 1);
	if (lookahead->ring.entered > REORDER_EVENTS)
		note_until(lookahead, lookahead->ring.entered - REORDER_EVENTS);
	if (lookahead->ring.noted > lookahead->ring.due + LOOKAHEAD_EVENTS)
		lookahead->ring.due = lookahead->ring.noted - LOOKAHEAD_EVENTS;
}

/* The first position from `position` up to `end` whose event is not before `time_ns`. */
static uint64_t position_at(const struct lookahead *lookahead, uint64_t position, uint64_t end,
			    int64_t time_ns)
{
	while (position < end && ring_at(&lookahead->ring, position)->event.time_ns < time_ns)
		position++;
	return position;
}

int64_t lookahead_catch_up(struct lookahead *lookahead, int64_t now_ns)
{
	int64_t limit_ns = now_ns - LIVE_LOOKAHEAD_NS;

	note_until(lookahead, position_at(lookahead, lookahead->ring.noted, lookahead->ring.entered,
					  now_ns - LIVE_REORDER_NS));
	lookahead->ring.due =
		position_at(lookahead, lookahead->ring.due, lookahead->ring.noted, limit_ns);
	return limit_ns;
}

bool lookahead_has_requests(const struct lookahead *lookahead, int64_t from_ns)
{
	for (uint64_t position = lookahead->ring.entered; position > lookahead->ring.taken;
	     position--) {
		const struct event *event = &ring_at(&lookahead->ring, position - 1)->event;

		if (event_names_request(event->kind) && event->kind != EVENT_RETIRE)
			return event->time_ns >= from_ns;
	}
	return false;
}

uint64_t lookahead_count_before(const struct lookahead *lookahead, int64_t time_ns)
{
	return position_at(lookahead, lookahead->ring.taken, lookahead->ring.entered, time_ns) -
	       lookahead->ring.taken;
}

void lookahead_drain(struct lookahead *lookahead)
{
	if (lookahead->ring.entered > 1)
		check_lone(lookahead, lookahead->ring.entered - 1, lookahead->ring.entered - 2);
	note_until(lookahead, lookahead->ring.entered);
	frequency_finish(&lookahead->notes.cycles, &lookahead->notes.kinds, &lookahead->ring);
	lookahead->ring.due = lookahead->ring.entered;
	lookahead->notes.are_complete = true;
}

void lookahead_release(struct lookahead *lookahead)
{
	for (; lookahead->ring.taken < lookahead->ring.entered; lookahead->ring.taken++)
		event_release(&ring_at(&lookahead->ring, lookahead->ring.taken)->event);
	free(lookahead->ring.entries);
	free(lookahead->late_losses.items);
	notes_release(&lookahead->notes);
}
