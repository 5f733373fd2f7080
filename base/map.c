#include "base/map.h"

#include <stdlib.h>

#include "base/memory.h"

/* Small maps are kept sparse, since a probe that hits at once is a branch well predicted. */
static size_t room_for(const struct map *map)
{
	return map->capacity <= 4096 ? map->capacity / 8 : map->capacity / 4 * 3;
}

static void grow(struct map *map)
{
	struct map old = *map;
	size_t capacity = old.capacity ? old.capacity * 2 : 64;

	map->entries = memory_zeroed(capacity * sizeof(*map->entries));
	map->capacity = capacity;
	map->shift = 64 - (uint32_t)__builtin_ctzll(capacity);
	for (size_t i = 0; i < old.capacity; i++)
		if (old.entries[i].value)
			*map_probe(map, old.entries[i].a, old.entries[i].b) = old.entries[i];
	free(old.entries);
}

void *map_put(struct map *map, uint64_t a, uint64_t b, void *value)
{
	if (map->count >= room_for(map))
		grow(map);

	struct map_entry *entry = map_probe(map, a, b);
	void *old = entry->value;

	map->count += !old;
	*entry = (struct map_entry){ a, b, value };
	return old;
}

void map_remove(struct map *map, uint64_t a, uint64_t b)
{
	if (!map_get(map, a, b))
		return;

	size_t mask = map->capacity - 1;
	size_t hole = (size_t)(map_probe(map, a, b) - map->entries);

	/* Later entries move back into the hole, so that no tombstones pile up. */
	for (size_t i = (hole + 1) & mask; map->entries[i].value; i = (i + 1) & mask) {
		size_t home = map_home(map, map->entries[i].a, map->entries[i].b);

		if (((i - home) & mask) >= ((i - hole) & mask)) {
			map->entries[hole] = map->entries[i];
			hole = i;
		}
	}
	map->entries[hole].value = NULL;
	map->count--;
}

void *map_add_zeroed(struct map *map, uint64_t a, uint64_t b, size_t size)
{
	void *value = memory_zeroed(size);

	map_put(map, a, b, value);
	return value;
}

void *map_next(const struct map *map, size_t *position)
{
	while (*position < map->capacity) {
		void *value = map->entries[(*position)++].value;

		if (value)
			return value;
	}
	return NULL;
}

void map_filter(struct map *map, bool (*keeps)(void *value, void *data), void *data)
{
	struct map old = *map;

	*map = (struct map){ 0 };
	for (size_t i = 0; i < old.capacity; i++)
		if (old.entries[i].value && keeps(old.entries[i].value, data))
			map_put(map, old.entries[i].a, old.entries[i].b, old.entries[i].value);
	free(old.entries);
}

void map_release(struct map *map, void (*release)(void *value))
{
	void *value;

	for (size_t position = 0; release && (value = map_next(map, &position));)
		release(value);
	free(map->entries);
	*map = (struct map){ 0 };
}
