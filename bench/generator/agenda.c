#include "bench/generator/agenda.h"

#include <stdlib.h>

static bool precedes(const struct appointment *a, const struct appointment *b)
{
	return a->time_ns != b->time_ns ? a->time_ns < b->time_ns : a->order < b->order;
}

void agenda_add(struct agenda *agenda, int64_t time_ns, action_fn *action, void *subject)
{
	struct appointment added = { time_ns, agenda->added++, action, subject };
	size_t at = agenda->count++;

	if (agenda->count > agenda->capacity) {
		agenda->capacity = 2 * agenda->count;
		agenda->heap = reallocate(agenda->heap, agenda->capacity, sizeof(added));
	}
	for (; at && precedes(&added, &agenda->heap[(at - 1) / 2]); at = (at - 1) / 2)
		agenda->heap[at] = agenda->heap[(at - 1) / 2];
	agenda->heap[at] = added;
}

bool agenda_take(struct agenda *agenda, struct appointment *earliest)
{
	if (!agenda->count)
		return false;

	struct appointment *heap = agenda->heap, moved = heap[--agenda->count];
	size_t at = 0;

	*earliest = heap[0];
	for (size_t child; (child = 2 * at + 1) < agenda->count; at = child) {
		child += child + 1 < agenda->count && precedes(&heap[child + 1], &heap[child]);
		if (!precedes(&heap[child], &moved))
			break;
		heap[at] = heap[child];
	}
	heap[at] = moved;
	return true;
}

void agenda_release(struct agenda *agenda)
{
	free(agenda->heap);
}
