#include "account/report/ranking.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static int compare_ranks(const void *a, const void *b)
{
	const struct rank *left = a, *right = b;

	if (left->key != right->key)
		return left->key > right->key ? -1 : 1;
	return (left->order > right->order) - (left->order < right->order);
}

static struct rank *rank_at(const struct ranking *ranking, size_t index, size_t item_size)
{
	return (void *)((char *)ranking->items + index * item_size);
}

void ranking_trim(struct ranking *ranking, size_t item_size, uint64_t top)
{
	if (ranking->count)
		qsort(ranking->items, ranking->count, item_size, compare_ranks);
	if (ranking->count < top)
		return;
	ranking->count = top;
	ranking->floor = rank_at(ranking, top - 1, item_size)->key + 1;
}

void *ranking_offer(struct ranking *ranking, int64_t key, size_t item_size, uint64_t top)
{
	if (key < ranking->floor)
		return NULL;
	if (ranking->count >= 2 * top)
		ranking_trim(ranking, item_size, top);
	if (ranking->count == ranking->capacity)
		ranking->items = memory_grow(ranking->items, &ranking->capacity, ranking->count + 1,
					     item_size);

	struct rank *rank = memset(rank_at(ranking, ranking->count++, item_size), 0, item_size);

	*rank = (struct rank){ key, ranking->offered++ };
	return rank;
}
