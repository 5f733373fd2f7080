#include "base/pool.h"

#include <stdlib.h>

#define BLOCK_OBJECTS 128

void pool_grow(struct pool *pool, size_t size)
{
	char *block = memory_zeroed(BLOCK_OBJECTS * size);

	ARRAY_PUSH(pool->blocks) = block;
	for (size_t i = BLOCK_OBJECTS; i--;)
		pool_give(pool, block + i * size);
}

void pool_release(struct pool *pool)
{
	for (size_t i = 0; i < pool->blocks.count; i++)
		free(pool->blocks.items[i]);
	free(pool->blocks.items);
}
