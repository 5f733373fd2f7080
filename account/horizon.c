#include "account/horizon.h"

#include <stdlib.h>

#include "account/account.h"
#include "account/track.h"

#define RING_ENTRIES 32768
#define CACHE_LINE_BYTES 64
#define LIVE_REORDER_NS (300 * NS_PER_MS)
#define LIVE_EVIDENCE_NS (1500 * NS_PER_MS)

/* A placement follows its run at once, but for what other processors trace in between. */
#define PLACE_SEARCH_EVENTS 256

_Static_assert(REORDER_EVENTS + EVIDENCE_EVENTS + BATCH_EVENTS <= RING_ENTRIES,
	       "the ring is too small");

static inline struct ring_entry *entry_at(const struct horizon *horizon, uint64_t position)
{
	return &horizon->ring[position % RING_ENTRIES];
}

void horizon_init(struct horizon *horizon)
{
	horizon->ring = memory_large(RING_ENTRIES * sizeof(*horizon->ring));
}

static void discard(const struct event *event)
{
	if (event->kind == EVENT_MARK)
		free(event->text);
}

/* Events of equal time keep the order of their lines. */
static void insert_earlier(struct account *account, struct event event)
{
	struct horizon *horizon = &account->horizon;
	uint64_t position = horizon->entered;
	bool is_damage = event.kind == EVENT_LOST || event.kind == EVENT_MALFORMED;

	if (is_damage && event.time_ns < horizon->identified_ns) {
		loss_see_note(account, &event);
		return;
	}
	if (!is_damage)
		horizon->furthest_back_ns =
			max_ns(horizon->furthest_back_ns, horizon->newest_ns - event.time_ns);
	if (event.time_ns < horizon->identified_ns) {
		horizon->too_late++;
		discard(&event);
		return;
	}
	horizon->reordered += !is_damage;
	for (; position > horizon->identified &&
	       entry_at(horizon, position - 1)->event.time_ns > event.time_ns;
	     position--)
		entry_at(horizon, position)->event = entry_at(horizon, position - 1)->event;
	entry_at(horizon, position)->event = event;
	horizon->entered++;
}

static struct request *find_run(const struct horizon *horizon, const struct event *place)
{
	uint64_t position = horizon->identified;

	for (size_t left = PLACE_SEARCH_EVENTS; left && position > horizon->accounted; left--) {
		const struct ring_entry *entry = entry_at(horizon, --position);

		if (entry->event.kind == EVENT_RUN && entry->request &&
		    entry->event.task == place->task && entry->event.value == place->value)
			return entry->request;
	}
	return NULL;
}

static inline void identify_next(struct account *account)
{
	struct horizon *horizon = &account->horizon;
	struct ring_entry *entry = entry_at(horizon, horizon->identified);

	if (entry->event.kind == EVENT_PLACE)
		identify_place(account, &entry->event, find_run(horizon, &entry->event));
	entry->request = identify_event(account, &entry->event);
	if (entry->request && (entry->request->seen || entry->request->context->claims))
		track_foresee(account, entry->request);
	horizon->identified_ns = entry->event.time_ns;
	horizon->identified++;
}

/* A request leaves the cache between its two looks, so each fetches the one after it. */
static inline void prefetch(const struct request *request)
{
#pragma GCC unroll 8
	for (size_t offset = 0; offset < sizeof(*request); offset += CACHE_LINE_BYTES)
		__builtin_prefetch((const char *)request + offset);
}

static inline void account_next(struct account *account)
{
	struct ring_entry *entry = entry_at(&account->horizon, account->horizon.accounted++);

	if (entry->event.kind == EVENT_ADD && entry->request && entry->request->next_added)
		prefetch(entry->request->next_added);
	track_event(account, &entry->event, entry->request);
	if (entry->request)
		identify_let_go(&account->identities, entry->request);
	discard(&entry->event);
}

static void advance(struct account *account, uint64_t reorder_events, uint64_t evidence_events)
{
	struct horizon *horizon = &account->horizon;

	while (horizon->entered - horizon->identified > reorder_events)
		identify_next(account);
	while (horizon->identified - horizon->accounted > evidence_events)
		account_next(account);
}

void horizon_feed(struct account *account, const struct batch *batch)
{
	struct horizon *horizon = &account->horizon;

	const struct event *event = batch->events, *end = event + batch->count;

	while (event < end) {
		/* In locals, which the stores to the ring cannot alias. */
		struct ring_entry *ring = horizon->ring;
		uint64_t entered = horizon->entered;
		int64_t newest_ns = horizon->newest_ns;

		for (; event < end && event->time_ns >= newest_ns; event++) {
			engines_see_event(account, &account->engines, event);
			newest_ns = event->time_ns;
			ring[entered++ % RING_ENTRIES].event = *event;
		}
		horizon->entered = entered;
		horizon->newest_ns = newest_ns;
		if (event < end) {
			engines_see_event(account, &account->engines, event);
			insert_earlier(account, *event++);
		}
	}
	advance(account, REORDER_EVENTS, EVIDENCE_EVENTS);
}

/* Nothing can be settled past the last event that is sure to lie in the window. */
static int64_t newest_request_event_ns(const struct account *account)
{
	const struct horizon *horizon = &account->horizon;

	for (uint64_t position = horizon->entered; position > horizon->accounted; position--) {
		const struct event *event = &entry_at(horizon, position - 1)->event;

		if (event_names_request(event->kind) && event->kind != EVENT_RETIRE)
			return event->time_ns;
	}
	return account->now_ns;
}

int64_t horizon_catch_up(struct account *account)
{
	struct horizon *horizon = &account->horizon;
	int64_t limit_ns = horizon->newest_ns - LIVE_EVIDENCE_NS;

	while (horizon->identified < horizon->entered &&
	       entry_at(horizon, horizon->identified)->event.time_ns <
		       horizon->newest_ns - LIVE_REORDER_NS)
		identify_next(account);
	while (horizon->accounted < horizon->identified &&
	       entry_at(horizon, horizon->accounted)->event.time_ns < limit_ns)
		account_next(account);
	return max_ns(account->now_ns, min_ns(limit_ns, newest_request_event_ns(account)));
}

void horizon_drain(struct account *account)
{
	advance(account, 0, 0);
}

void horizon_release(struct horizon *horizon)
{
	for (; horizon->accounted < horizon->entered; horizon->accounted++)
		discard(&entry_at(horizon, horizon->accounted)->event);
	free(horizon->ring);
}
