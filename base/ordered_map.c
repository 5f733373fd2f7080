#include "base/ordered_map.h"

#include <stdlib.h>

void *ordered_map_add_zeroed(struct ordered_map *map, uint64_t a, uint64_t b, size_t size)
{
	return ARRAY_PUSH(*map) = map_add_zeroed(&map->by_key, a, b, size);
}

void ordered_map_release(struct ordered_map *map)
{
	map_release(&map->by_key, free);
	free(map->items);
	*map = (struct ordered_map){ 0 };
}
