#include "base/heap.h"

#include "base/memory.h"

void heap_add(struct heap *heap, int64_t key, void *value)
{
	size_t place = heap->count++;

	ARRAY_RESERVE(*heap, heap->count);
	for (; place && heap->items[(place - 1) / 2].key > key; place = (place - 1) / 2)
		heap->items[place] = heap->items[(place - 1) / 2];
	heap->items[place] = (struct heap_item){ key, value };
}

void *heap_take(struct heap *heap)
{
	struct heap_item *items = heap->items, last = items[--heap->count];
	void *first = items[0].value;
	size_t place = 0;

	for (size_t child = 1; child < heap->count; place = child, child = 2 * place + 1) {
		child += child + 1 < heap->count && items[child + 1].key < items[child].key;
		if (items[child].key >= last.key)
			break;
		items[place] = items[child];
	}
	items[place] = last;
	return first;
}
