#include "base/ranking.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct order {
	int (*compare)(const void *a, const void *b, void *data);
	void *data;
};

static int compare_pointed_at(const void *a, const void *b, void *self)
{
	const struct order *order = self;
	const char *left = *(char *const *)a, *right = *(char *const *)b;
	int result = order->compare(left, right, order->data);

	return result ? result : (left > right) - (left < right);
}

void sort_stably(void *items, size_t count, size_t item_size,
		 int (*compare)(const void *a, const void *b, void *data), void *data)
{
	if (count < 2)
		return;

	char *copy = memory_copy(items, count * item_size);
	char **pointers = memory_alloc(count * sizeof(*pointers));

	for (size_t i = 0; i < count; i++)
		pointers[i] = copy + i * item_size;
	qsort_r(pointers, count, sizeof(*pointers), compare_pointed_at,
		&(struct order){ compare, data });
	for (size_t i = 0; i < count; i++)
		memcpy((char *)items + i * item_size, pointers[i], item_size);
	free(pointers);
	free(copy);
}

struct key {
	size_t offset;
	enum direction direction;
};

static int compare_keys(const void *a, const void *b, void *self)
{
	const struct key *key = self;
	int64_t left, right;

	memcpy(&left, (const char *)a + key->offset, sizeof(left));
	memcpy(&right, (const char *)b + key->offset, sizeof(right));
	return key->direction * ((left > right) - (left < right));
}

void sort_by_key(void *items, size_t count, size_t item_size, size_t key_offset,
		 enum direction direction)
{
	sort_stably(items, count, item_size, compare_keys, &(struct key){ key_offset, direction });
}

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
