/* Streaming gzip and zstd. */
#ifndef PARSE_IO_UNPACK_H
#define PARSE_IO_UNPACK_H

#include "base/error.h"
#include "base/span.h"

enum packing {
	PACKING_NONE,
	PACKING_GZIP, /* or zlib */
	PACKING_ZSTD,
};

struct unpacker;

enum packing unpack_detect(struct span start);
struct unpacker *unpack_new(enum packing packing);

/* Gives the next compressed bytes, which are copied. The last must have been used up. */
void unpack_give(struct unpacker *unpacker, struct span packed);

/* Returns how many bytes it wrote: 0 when it needs more input, or has set `error`. */
size_t unpack_take(struct unpacker *unpacker, char *into, size_t room, struct error *error);

/* Whether the data may end here. */
bool unpack_is_whole(const struct unpacker *unpacker);

/* Accepts NULL. */
void unpack_free(struct unpacker *unpacker);

#endif
