#include "parse/perf/rounds.h"

#include <stdlib.h>

#include "base/units.h"

/* A file without rounds is ordered in stretches of this many records, which take 64 MiB. */
#define MAX_ITEMS (1 << 20)
#define MAX_THREADS (1 << 20)

struct thread {
	char comm[COMM_BYTES];
	bool named;
	const struct task *task; /* NULL until it is needed under this name */
};

void rounds_init(struct rounds *rounds, struct catalog *catalog)
{
	*rounds = (struct rounds){ .catalog = catalog };
	ARRAY_RESERVE(rounds->current, 1);
	ARRAY_RESERVE(rounds->previous, 1);
}

void rounds_make_room(struct rounds *rounds)
{
	if (rounds->current.count >= MAX_ITEMS)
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

void rounds_add_naming(struct rounds *rounds, struct naming naming, struct span comm)
{
	span_copy_to(naming.comm, sizeof(naming.comm), comm);
	*rounds_reserve(rounds) = (struct item){ .naming = naming, .kind = ITEM_NAMING };
	rounds_keep(rounds);
}

/* Of equal times, the one that came first in the file goes first, as in perf script. */
static inline bool goes_before(struct run_of_items a, struct run_of_items b)
{
	return a.time_ns < b.time_ns + (a.order < b.order);
}

static inline void sift_down(struct rounds *rounds, size_t place)
{
	struct run_of_items *heap = rounds->runs.items, moving = heap[place];

	for (size_t child; (child = 2 * place + 1) < rounds->runs.count; place = child) {
		child +=
			child + 1 < rounds->runs.count && goes_before(heap[child + 1], heap[child]);
		if (!goes_before(heap[child], moving))
			break;
		heap[place] = heap[child];
	}
	heap[place] = moving;
}

static void add_runs(struct rounds *rounds)
{
	const struct item *item = rounds->current.items, *end = item + rounds->current.count;

	while (item < end) {
		const struct item *first = item++;

		while (item < end && item[-1].time_ns <= item->time_ns)
			item++;
		ARRAY_PUSH(rounds->runs) =
			(struct run_of_items){ first->time_ns, ++rounds->last_order, first, item };
		rounds->newest_ns = max_ns(rounds->newest_ns, item[-1].time_ns);
	}
}

static void start_taking(struct rounds *rounds, int64_t ready_ns)
{
	add_runs(rounds);
	rounds->ready_ns = ready_ns;
	rounds->taking = true;
	for (size_t place = rounds->runs.count / 2; place--;)
		sift_down(rounds, place);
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

static void apply_naming(struct rounds *rounds, const struct naming *naming)
{
	const struct thread *parent =
		naming->parent_tid < 0 ? NULL
				       : map_get(&rounds->threads, (uint32_t)naming->parent_tid, 0);
	struct thread named = { .named = naming->parent_tid < 0 || (parent && parent->named) };

	if (rounds->threads.count >= MAX_THREADS) {
		error_no_answer(
			rounds->catalog->error, "limit",
			"the recording passes the limit of %d threads\nhint: record for a shorter time",
			MAX_THREADS);
		return;
	}
	memcpy(named.comm, parent ? parent->comm : naming->comm, sizeof(named.comm));
	*(struct thread *)map_obtain(&rounds->threads, (uint32_t)naming->tid, 0, sizeof(named)) =
		named;
}

/* A process is called after its main thread, which may fire no event itself. */
static void add_main_thread(struct rounds *rounds, const struct item *item)
{
	const struct thread *thread = map_get(&rounds->threads, (uint32_t)item->pid, 0);

	if (item->pid > 0 && thread && thread->named)
		catalog_task(rounds->catalog, item->pid, item->pid,
			     span_trim(span_of(thread->comm)));
}

static const struct task *task_of(struct rounds *rounds, const struct item *item)
{
	struct thread *thread =
		map_obtain(&rounds->threads, (uint32_t)item->tid, 0, sizeof(*thread));
	struct span comm = { 0 };

	if (thread->named)
		comm = span_trim(span_of(thread->comm));
	else if (!item->tid)
		comm = span_of("swapper"); /* no record names the idle task */

	if (!thread->task || thread->task->pid != item->pid) {
		add_main_thread(rounds, item);
		thread->task = catalog_task(rounds->catalog, item->tid < 0 ? -1 : item->tid,
					    item->pid < 0 ? -1 : item->pid, comm);
	}
	return thread->task;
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
	struct run_of_items *heap = rounds->runs.items,
			    runner_up = { rounds->ready_ns, UINT64_MAX, NULL, NULL };
	const struct item *item = heap->next, *end = heap->end;

	for (size_t child = 1; child <= 2 && child < rounds->runs.count; child++)
		runner_up = goes_before(heap[child], runner_up) ? heap[child] : runner_up;

	int64_t limit_ns = runner_up.time_ns + (heap->order < runner_up.order);

	do {
		if (item->kind == ITEM_NAMING) {
			apply_naming(rounds, &item->naming);
			continue;
		}
		memcpy(event, &item->event, sizeof(*event));
		event++->task = item->kind == ITEM_EVENT_OF_TASK ? task_of(rounds, item) : NULL;
	} while (++item < end && item->time_ns < limit_ns && event < full);
	if (item < end) {
		heap->next = item;
		heap->time_ns = item->time_ns;
	} else {
		*heap = heap[--rounds->runs.count];
	}
	sift_down(rounds, 0);
	return event;
}

void rounds_take(struct rounds *rounds, struct batch *batch)
{
	struct event *event = batch->events + batch->count, *full = batch->events + BATCH_EVENTS;

	while (event < full && rounds->runs.count &&
	       rounds->runs.items[0].time_ns <= rounds->ready_ns)
		event = take_from_first(rounds, event, full);
	batch->count = (size_t)(event - batch->events);
	if (event < full)
		stop_taking(rounds);
}

static void release_items(const struct item *item, const struct item *end)
{
	for (; item < end; item++)
		if (item->kind != ITEM_NAMING)
			event_release(&item->event);
}

void rounds_release(struct rounds *rounds)
{
	if (!rounds->taking)
		add_runs(rounds);
	for (size_t i = 0; i < rounds->runs.count; i++)
		release_items(rounds->runs.items[i].next, rounds->runs.items[i].end);
	free(rounds->current.items);
	free(rounds->previous.items);
	free(rounds->runs.items);
	map_release(&rounds->threads, free);
}
