/* Keeps the items with the largest keys, out of any number, in memory for twice as many. */
#ifndef ACCOUNT_REPORT_RANKING_H
#define ACCOUNT_REPORT_RANKING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Every item starts with this. Of equal keys, the earlier item ranks higher. */
struct rank {
	int64_t key;
	uint64_t order;
};

/* Zero it to start, and free `items` to end. */
struct ranking {
	void *items;
	size_t count, capacity;
	uint64_t offered;
	int64_t floor;
};

/* The place for a new item, whose rank is filled in; NULL if it cannot be among the top. */
void *ranking_offer(struct ranking *ranking, int64_t key, size_t item_size, uint64_t top);

/* Leaves the top items, in descending order. */
void ranking_trim(struct ranking *ranking, size_t item_size, uint64_t top);

#endif
