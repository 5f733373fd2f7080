#include "parse/perf/rounds.h"

#include <stdlib.h>

#include "base/units.h"

/* A file without rounds is ordered in stretches of this many records, which take 64 MiB. */
#define MAX_ITEMS (1 << 20)
#define MAX_THREADS (1 << 20)

struct thread {
	char comm[16];
	bool named;
	const struct task *task; /* NULL until it is needed under this name */
};

static void start_taking(struct rounds *rounds, int64_t ready_ns);

static inline void keep(struct rounds *rounds)
{
	const struct item *item = &rounds->items.items[rounds->items.count];
	if (rounds->runs.count && item[-1].time_ns <= item->time_ns)
		rounds->runs.items[rounds->runs.count - 1].end++;
	else
		ARRAY_PUSH(rounds->runs) =
			(struct run_of_items){ item->time_ns, (uint32_t)rounds->items.count,
					       (uint32_t)rounds->items.count + 1 };
	rounds->newest_ns = max_ns(rounds->newest_ns, item->time_ns);
	if (++rounds->items.count == MAX_ITEMS - 1)
		start_taking(rounds, rounds->newest_ns);
}

void rounds_add_event(struct rounds *rounds, bool has_task, int32_t pid, int32_t tid)
{
	struct item *item = &rounds->items.items[rounds->items.count];

	item->kind = has_task ? ITEM_EVENT_OF_TASK : ITEM_EVENT;
	item->pid = pid;
	item->tid = tid;
	keep(rounds);
}

void rounds_add_naming(struct rounds *rounds, struct naming naming, struct span comm)
{
	memcpy(naming.comm, comm.at,
	       comm.length < sizeof(naming.comm) ? comm.length : sizeof(naming.comm) - 1);
	rounds_reserve(rounds);
	rounds->items.items[rounds->items.count] =
		(struct item){ .naming = naming, .kind = ITEM_NAMING };
	keep(rounds);
}

/* Of equal times, the one that came first in the file goes first, as in perf script. */
static inline bool goes_before(struct run_of_items a, struct run_of_items b)
{
	return a.time_ns < b.time_ns + (a.next < b.next);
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

static void start_taking(struct rounds *rounds, int64_t ready_ns)
{
	rounds->ready_ns = ready_ns;
	rounds->taking = true;
	for (size_t place = rounds->runs.count / 2; place--;)
		sift_down(rounds, place);
}

void rounds_end(struct rounds *rounds)
{
	int64_t ready_ns = rounds->last_round_ns;

	rounds->last_round_ns = rounds->newest_ns;
	start_taking(rounds, ready_ns);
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

static const struct task *task_of(struct rounds *rounds, const struct item *item)
{
	struct thread *thread =
		map_obtain(&rounds->threads, (uint32_t)item->tid, 0, sizeof(*thread));
	struct span comm = { 0 };

	if (thread->named)
		comm = span_trim(span_of(thread->comm));
	else if (!item->tid)
		comm = span_of("swapper"); /* no record names the idle task */

	if (!thread->task || thread->task->pid != item->pid)
		thread->task = catalog_task(rounds->catalog, item->tid < 0 ? -1 : item->tid,
					    item->pid < 0 ? -1 : item->pid, comm);
	return thread->task;
}

static int compare_places(const void *a, const void *b)
{
	size_t left = ((const struct run_of_items *)a)->next,
	       right = ((const struct run_of_items *)b)->next;

	return (left > right) - (left < right);
}

/* Moves what is left to the front, in the order of the file. */
static void stop_taking(struct rounds *rounds)
{
	size_t count = 0;

	if (rounds->runs.count)
		qsort(rounds->runs.items, rounds->runs.count, sizeof(*rounds->runs.items),
		      compare_places);
	for (size_t i = 0; i < rounds->runs.count; i++) {
		struct run_of_items *run = &rounds->runs.items[i];
		size_t length = run->end - run->next;

		if (run->next != count)
			memmove(rounds->items.items + count, rounds->items.items + run->next,
				length * sizeof(struct item));
		*run = (struct run_of_items){ run->time_ns, (uint32_t)count,
					      (uint32_t)(count + length) };
		count += length;
	}
	rounds->items.count = count;
	rounds->taking = false;
}

/* Takes from the earliest run for as long as it stays the earliest. */
static struct event *take_from_first(struct rounds *rounds, struct event *event,
				     const struct event *full)
{
	struct run_of_items *heap = rounds->runs.items, first = heap[0],
			    rival = { rounds->ready_ns, UINT32_MAX, 0 };
	const struct item *items = rounds->items.items;

	for (size_t child = 1; child <= 2 && child < rounds->runs.count; child++)
		rival = goes_before(heap[child], rival) ? heap[child] : rival;
	do {
		const struct item *item = &items[first.next++];

		if (item->kind == ITEM_NAMING) {
			apply_naming(rounds, &item->naming);
		} else {
			*event = item->event;
			event->task =
				item->kind == ITEM_EVENT_OF_TASK ? task_of(rounds, item) : NULL;
			event++;
		}
		if (first.next == first.end) {
			first = heap[--rounds->runs.count];
			break;
		}
		first.time_ns = item[1].time_ns;
	} while (event < full && goes_before(first, rival));
	heap[0] = first;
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

void rounds_release(struct rounds *rounds)
{
	for (size_t i = 0; i < rounds->runs.count; i++) {
		for (size_t place = rounds->runs.items[i].next; place < rounds->runs.items[i].end;
		     place++) {
			const struct item *item = &rounds->items.items[place];

			if (item->kind != ITEM_NAMING)
				event_release(&item->event);
		}
	}
	free(rounds->items.items);
	free(rounds->runs.items);
	map_release(&rounds->threads, free);
}
