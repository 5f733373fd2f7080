/* Pointers in the order of their keys, lowest first. Zero it to start, and free `items` to end. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <stddef.h>
#include <stdint.h>

struct heap {
	struct heap_item {
		int64_t key;
		void *value;
	} * items;
	size_t count, capacity;
};

void heap_add(struct heap *heap, int64_t key, void *value);

/* Takes out the value of the lowest key. The heap must not be empty. */
void *heap_take(struct heap *heap);

/* INT64_MAX if the heap is empty. */
static inline int64_t heap_first_key(const struct heap *heap)
{
	return heap->count ? heap->items[0].key : INT64_MAX;
}

#endif
