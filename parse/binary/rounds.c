#include "parse/binary/rounds.h"

#include <stdlib.h>

#include "base/units.h"

#define BACKWARD_FACTOR 16

void rounds_init(struct rounds *rounds, struct catalog *catalog, const char *idle_name)
{
	*rounds = (struct rounds){ 0 };
	tasks_init(&rounds->tasks, catalog, idle_name);
	ARRAY_RESERVE(rounds->current, 1);
	ARRAY_RESERVE(rounds->previous, 1);
}

OUT_OF_LINE void rounds_make_room(struct rounds *rounds)
{
	if (rounds->current.count >= MAX_ROUND_ITEMS * (rounds->is_backward ? BACKWARD_FACTOR : 1))
		rounds_end_all(rounds);
	else
		ARRAY_RESERVE(rounds->current, rounds->current.count + 1);
}

void rounds_add_events(struct rounds *rounds, const struct event *events, size_t count)
{
	ARRAY_RESERVE(rounds->current, rounds->current.count + count + 1);
	for (size_t i = 0; i < count; i++)
		rounds->current.items[rounds->current.count++] =
			(struct item){ .event = events[i] };
	rounds_make_room(rounds);
}

/* A loss is reported when it is over, and frames must know of it from its start. */
void rounds_add_loss(struct rounds *rounds, int64_t since_ns, int64_t time_ns)
{
	const struct event loss[] = { { time_ns, .kind = EVENT_LOST },
				      { since_ns, .kind = EVENT_GAP, .gap.until_ns = time_ns } };

	rounds_add_events(rounds, loss, since_ns > 0 && since_ns < time_ns ? 2 : 1);
}

void rounds_add_naming(struct rounds *rounds, struct naming naming, struct span comm)
{
	span_copy_to(naming.comm, sizeof(naming.comm), comm);
	*rounds_reserve(rounds) = (struct item){ .naming = naming, .kind = ITEM_NAMING };
	rounds_keep(rounds);
}

static void add_runs(struct rounds *rounds)
{
	struct item *item = rounds->current.items, *end = item + rounds->current.count;

	for (; item < end; item++) {
		heap_add(&rounds->runs, item->time_ns, item);
		for (; item + 1 < end && item->time_ns <= item[1].time_ns; item++)
			item->ends_run = false;
		item->ends_run = true;
		rounds->newest_ns = max_ns(rounds->newest_ns, item->time_ns);
	}
}

static void start_taking(struct rounds *rounds, int64_t ready_ns)
{
	add_runs(rounds);
	rounds->ready_ns = ready_ns;
	rounds->taking = true;
}

/* All that is no newer than the last round's newest is ready, and that includes the last round. */
void rounds_end(struct rounds *rounds)
{
	start_taking(rounds, rounds->newest_ns);
}

void rounds_end_all(struct rounds *rounds)
{
	start_taking(rounds, LATEST_NS);
}

static void apply_naming(struct tasks *tasks, const struct naming *naming)
{
	struct span comm = span_of(naming->comm);

	if (naming->is_exit) {
		tasks_see_exit(tasks, naming->tid);
		return;
	}
	if (naming->parent_tid >= 0) {
		const struct known_thread *parent = tasks_thread(tasks, naming->parent_tid);

		comm = parent->naming ? span_of(parent->comm) : (struct span){ 0 };
	}
	tasks_set_name(tasks_thread(tasks, naming->tid), comm);
}

/* What is left stays where it is, and the next round goes to the other array. */
static void stop_taking(struct rounds *rounds)
{
	if (rounds->runs.count) {
		struct round emptied = rounds->previous;

		rounds->previous = rounds->current;
		rounds->current = emptied;
	}
	rounds->current.count = 0;
	rounds->taking = false;
}

/* Takes from the earliest run for as long as it stays the earliest. */
static struct event *take_from_first(struct rounds *rounds, struct event *event,
				     const struct event *full)
{
	struct item *item = heap_first(&rounds->runs);
	int64_t until_ns = heap_first_until(&rounds->runs, rounds->ready_ns);

	do {
		memcpy(event, &item->event, sizeof(*event));
		if (item->kind == ITEM_EVENT)
			event++->task = NULL;
		else if (item->kind == ITEM_EVENT_OF_TASK)
			event++->task =
				tasks_find(&rounds->tasks, item->thread.tid, item->thread.pid);
		else
			apply_naming(&rounds->tasks, &item->naming);
		if (item++->ends_run) {
			heap_take(&rounds->runs);
			return event;
		}
	} while (item->time_ns <= until_ns && event < full);
	heap_replace_first(&rounds->runs, item->time_ns, item);
	return event;
}

void rounds_take(struct rounds *rounds, struct batch *batch)
{
	struct event *event = batch->events + batch->count, *full = batch->events + BATCH_EVENTS;

	while (event < full && heap_first_key(&rounds->runs) <= rounds->ready_ns)
		event = take_from_first(rounds, event, full);
	batch->count = (size_t)(event - batch->events);
	if (event < full)
		stop_taking(rounds);
}

static void release_run(const struct item *item)
{
	do {
		if (item->kind != ITEM_NAMING)
			event_release(&item->event);
	} while (!item++->ends_run);
}

void rounds_release(struct rounds *rounds)
{
	if (!rounds->taking)
		add_runs(rounds);
	while (rounds->runs.count)
		release_run(heap_take(&rounds->runs));
	free(rounds->current.items);
	free(rounds->previous.items);
	free(rounds->runs.items);
	tasks_release(&rounds->tasks);
}
