/* A hash table from a pair of integers to a pointer. Zero it to start. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map_entry {
	uint64_t a, b;
	void *value; /* NULL in a free entry */
};

struct map {
	struct map_entry *entries;
	size_t capacity, count;
	uint32_t shift; /* leaves as many of a hash's top bits as the capacity needs */
};

static inline size_t map_home(const struct map *map, uint64_t a, uint64_t b)
{
	return (size_t)((a * 0x9e3779b97f4a7c15U + b * 0xc2b2ae3d27d4eb4fU) >> map->shift);
}

/* The key's entry, or the free one where it would go. The map must have a capacity. */
static inline struct map_entry *map_probe(const struct map *map, uint64_t a, uint64_t b)
{
	for (size_t i = map_home(map, a, b);; i = (i + 1) & (map->capacity - 1)) {
		struct map_entry *entry = &map->entries[i];

		if ((entry->a == a && entry->b == b) || !entry->value)
			return entry;
	}
}

static inline void *map_get(const struct map *map, uint64_t a, uint64_t b)
{
	return map->count ? map_probe(map, a, b)->value : NULL;
}

/* Returns the value that `value` replaces, or NULL. */
void *map_put(struct map *map, uint64_t a, uint64_t b, void *value);
void map_remove(struct map *map, uint64_t a, uint64_t b);

void *map_add_zeroed(struct map *map, uint64_t a, uint64_t b, size_t size)
	__attribute__((returns_nonnull));

/* The key's value, made as `size` zeroed bytes if it is new. */
static inline void *map_obtain(struct map *map, uint64_t a, uint64_t b, size_t size)
{
	void *value = map_get(map, a, b);

	return value ? value : map_add_zeroed(map, a, b, size);
}

/* Walks the values in no set order. Start with `*position` at 0; NULL ends the walk. */
void *map_next(const struct map *map, size_t *position);

/* Keeps only the values of which `keeps` says so. It may release the others. */
void map_filter(struct map *map, bool (*keeps)(void *value, void *data), void *data);

/* Empties the map, passing each value to `release` unless that is NULL. */
void map_release(struct map *map, void (*release)(void *value));

#endif
