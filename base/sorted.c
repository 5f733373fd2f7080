#include "base/sorted.h"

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
	return key->direction * compare_integers(left, right);
}

void sort_by_key(void *items, size_t count, size_t item_size, size_t key_offset,
		 enum direction direction)
{
	sort_stably(items, count, item_size, compare_keys, &(struct key){ key_offset, direction });
}
