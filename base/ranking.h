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

#endif
