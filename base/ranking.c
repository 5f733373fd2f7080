#include "base/ranking.h"

#include <string.h>

#include "base/memory.h"
#include "base/sorted.h"

static int64_t *key_at(const struct ranking *ranking, size_t index, size_t item_size)
{
	return (void *)((char *)ranking->items + index * item_size);
}

void ranking_trim(struct ranking *ranking, size_t item_size, uint64_t top)
{
	sort_by_key(ranking->items, ranking->count, item_size, 0, DESCENDING);
	if (ranking->count < top)
		return;
	for (size_t i = top; ranking->release && i < ranking->count; i++)
		ranking->release(key_at(ranking, i, item_size));
	ranking->count = top;
	ranking->floor = *key_at(ranking, top - 1, item_size) + 1;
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

	int64_t *item = memset(key_at(ranking, ranking->count++, item_size), 0, item_size);

	*item = key;
	return item;
}
