/* Sorts arrays, and finds places in those that are sorted. */
#ifndef BASE_SORTED_H
#define BASE_SORTED_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static inline int compare_integers(int64_t a, int64_t b)
{
	return (a > b) - (a < b);
}

/* Equal items end up in any order. An empty array may have no address, which qsort() needs. */
#define ARRAY_SORT(array, compare)                                                                \
	((array).count > 1 ? qsort((array).items, (array).count, sizeof(*(array).items), compare) \
			   : (void)0)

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

static inline size_t sorted_place(const void *items, size_t count, size_t item_size,
				  size_t key_offset, const void *key,
				  int (*compare)(const void *a, const void *b))
{
	size_t low = 0;

	while (low < count) {
		size_t middle = (low + count) / 2;

		if (compare((const char *)items + middle * item_size + key_offset, key) < 0)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

/* How many items go before the one that `item` points at. */
#define ARRAY_PLACE(array, item, compare) \
	sorted_place((array).items, (array).count, sizeof(*(array).items), 0, item, compare)

static inline int compare_integers_at(const void *a, const void *b)
{
	return compare_integers(*(const int64_t *)a, *(const int64_t *)b);
}

static inline size_t sorted_count_before(const void *items, size_t count, size_t item_size,
					 size_t key_offset, int64_t key)
{
	return sorted_place(items, count, item_size, key_offset, &key, compare_integers_at);
}

/* How many items have less than `key` in an int64_t member, by which they are in order. */
#define COUNT_BEFORE(array, member, key)                                          \
	sorted_count_before((array).items, (array).count, sizeof(*(array).items), \
			    offsetof(__typeof__(*(array).items), member), key)

#endif
