/* Bytes that grow at their end. Zero them to start, and free `items` to end. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include "base/memory.h"
#include "base/span.h"

struct bytes {
	char *items;
	size_t count, capacity;
};

static inline void bytes_add(struct bytes *bytes, struct span added)
{
	if (!added.length)
		return;
	ARRAY_RESERVE(*bytes, bytes->count + added.length);
	memcpy(bytes->items + bytes->count, added.at, added.length);
	bytes->count += added.length;
}

static inline struct span bytes_span(const struct bytes *bytes)
{
	return (struct span){ bytes->items, bytes->count };
}

#endif
