/* Objects of one size that come and go all the time. Zero it to start. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include <string.h>

#include "base/memory.h"

struct pool {
	void *spare; /* a list through the objects' first words */
	ARRAY(void *) blocks;
};

void pool_grow(struct pool *pool, size_t size);

/* Past its first word, an object is as it was given back, or zeroed if it is new. */
static inline void *pool_take(struct pool *pool, size_t size)
{
	if (!pool->spare)
		pool_grow(pool, size);

	void *object = pool->spare;

	memcpy(&pool->spare, object, sizeof(pool->spare));
	return object;
}

static inline void pool_give(struct pool *pool, void *object)
{
	memcpy(object, &pool->spare, sizeof(pool->spare));
	pool->spare = object;
}

/* Frees every object, whether it was given back or not. */
void pool_release(struct pool *pool);

#endif
