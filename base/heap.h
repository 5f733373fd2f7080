/*
 * Pointers in the order of their keys, lowest first. Of equal keys, the one that was added first
 * goes first. Zero it to start, and free `items` to end.
 *
 * It also merges sorted lists, such as the records of several CPUs. Each list is then one item,
 * whose key is the time of its next record.
 */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct heap {
	struct heap_item {
		int64_t key;
		uint64_t order;
		void *value;
	} * items;
	size_t count, capacity;
	uint64_t added;
};

void heap_add(struct heap *heap, int64_t key, void *value);

/* Takes out the first value. The heap must not be empty, here and below. */
void *heap_take(struct heap *heap);

static inline void *heap_first(const struct heap *heap)
{
	return heap->items[0].value;
}

static inline bool heap_goes_before(const struct heap_item *a, const struct heap_item *b)
{
	return a->key < b->key || (a->key == b->key && a->order < b->order);
}

/* Gives the first item another key and value. It keeps its rank among equal keys. */
static inline void heap_replace_first(struct heap *heap, int64_t key, void *value)
{
	struct heap_item *items = heap->items, moving = { key, items[0].order, value };
	size_t place = 0;

	for (size_t child = 1; child < heap->count; place = child, child = 2 * place + 1) {
		if (child + 1 < heap->count && heap_goes_before(&items[child + 1], &items[child]))
			child++;
		if (!heap_goes_before(&items[child], &moving))
			break;
		items[place] = items[child];
	}
	items[place] = moving;
}

/* The highest key, up to `most`, with which the first item would stay the first. */
static inline int64_t heap_first_until(const struct heap *heap, int64_t most)
{
	for (size_t child = 1; child <= 2 && child < heap->count; child++) {
		const struct heap_item *other = &heap->items[child];
		int64_t until = other->order < heap->items[0].order ? other->key - 1 : other->key;

		most = until < most ? until : most;
	}
	return most;
}

/* INT64_MAX if the heap is empty. */
static inline int64_t heap_first_key(const struct heap *heap)
{
	return heap->count ? heap->items[0].key : INT64_MAX;
}

#endif
