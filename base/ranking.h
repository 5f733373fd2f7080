/* Keeps the items with the largest keys, out of any number, in memory for twice as many. */
#ifndef BASE_RANKING_H
#define BASE_RANKING_H

#include <stddef.h>
#include <stdint.h>

/* Zero it to start, and free `items` to end. Each item starts with its key, an int64_t. */
struct ranking {
	void *items;
	size_t count, capacity;
	int64_t floor;
	void (*release)(void *item); /* of one that drops out; may be NULL */
};

/* The place for a new item, which is zeroed but for its key; NULL if it cannot be among the top. */
void *ranking_offer(struct ranking *ranking, int64_t key, size_t item_size, uint64_t top);

/* Leaves the top items, in descending order. Of equal keys, the earlier item ranks higher. */
void ranking_trim(struct ranking *ranking, size_t item_size, uint64_t top);

/* As qsort_r(), but equal items keep their order. */
void sort_stably(void *items, size_t count, size_t item_size,
		 int (*compare)(const void *a, const void *b, void *data), void *data);

enum direction {
	ASCENDING = 1,
	DESCENDING = -1,
};

/* The same, by the int64_t at `key_offset` in each item. */
void sort_by_key(void *items, size_t count, size_t item_size, size_t key_offset,
		 enum direction direction);

#define SORT_BY(items, count, member, direction)                                            \
	sort_by_key(items, count, sizeof(*(items)), offsetof(__typeof__(*(items)), member), \
		    direction)

#endif
