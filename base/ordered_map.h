/* A map that owns its values, and lists them in the order in which their keys first came. */
#ifndef BASE_ORDERED_MAP_H
#define BASE_ORDERED_MAP_H

#include "base/map.h"
#include "base/memory.h"

struct ordered_map {
	struct map by_key;
	void **items;
	size_t count, capacity;
};

/* Zero it to start. It is walked as an ARRAY() of pointers, which may also be sorted. */
#define ORDERED_MAP(type)                                                      \
	union {                                                                \
		struct ordered_map untyped;                                    \
		struct {                                                       \
			struct map by_key;                                     \
			type **items; /* NOLINT(bugprone-macro-parentheses) */ \
			size_t count, capacity;                                \
		};                                                             \
	}

void *ordered_map_add_zeroed(struct ordered_map *map, uint64_t a, uint64_t b, size_t size)
	__attribute__((returns_nonnull));

static inline void *ordered_map_obtain(struct ordered_map *map, uint64_t a, uint64_t b, size_t size)
{
	void *value = map_get(&map->by_key, a, b);

	return value ? value : ordered_map_add_zeroed(map, a, b, size);
}

/* The key's value, which is zeroed if it is new. */
#define ORDERED_MAP_OBTAIN(map, a, b) \
	ordered_map_obtain(&(map).untyped, a, b, sizeof(**(map).items))

/* Frees the values, and leaves it empty. */
void ordered_map_release(struct ordered_map *map);

#define ORDERED_MAP_RELEASE(map) ordered_map_release(&(map).untyped)

#endif
