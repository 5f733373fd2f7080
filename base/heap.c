#include "base/heap.h"

#include "base/memory.h"

void heap_add(struct heap *heap, int64_t key, void *value)
{
	size_t place = heap->count++;

	ARRAY_RESERVE(*heap, heap->count);
	for (; place && heap->items[(place - 1) / 2].key > key; place = (place - 1) / 2)
		heap->items[place] = heap->items[(place - 1) / 2];
	heap->items[place] = (struct heap_item){ key, heap->added++, value };
}

void *heap_take(struct heap *heap)
{
	void *first = heap_first(heap);
	struct heap_item last = heap->items[--heap->count];

	heap->items[0].order = last.order;
	heap_replace_first(heap, last.key, last.value);
	return first;
}
