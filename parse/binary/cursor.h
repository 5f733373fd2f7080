/* Reads from bytes whose sizes and counts are not trusted. Past the end, it gives zeros. */
#ifndef PARSE_BINARY_CURSOR_H
#define PARSE_BINARY_CURSOR_H

#include "base/span.h"

struct cursor {
	struct span rest;
	bool overrun;
};

static inline struct span cursor_bytes(struct cursor *cursor, uint64_t length)
{
	struct span taken = { cursor->rest.at, 0 };

	if (length > cursor->rest.length) {
		cursor->overrun = true;
		cursor->rest.length = 0;
		return taken;
	}
	taken.length = (size_t)length;
	cursor->rest = span_after(cursor->rest, taken.length);
	return taken;
}

/* An unsigned integer of 1, 2, 4 or 8 bytes, in our own byte order. */
static inline uint64_t number_at(const char *at, size_t size)
{
	uint16_t u16;
	uint32_t u32;
	uint64_t u64;

	switch (size) {
	case sizeof(u64):
		memcpy(&u64, at, sizeof(u64));
		return u64;
	case sizeof(u32):
		memcpy(&u32, at, sizeof(u32));
		return u32;
	case sizeof(u16):
		memcpy(&u16, at, sizeof(u16));
		return u16;
	default:
		return size ? (uint8_t)*at : 0;
	}
}

static inline uint64_t cursor_number(struct cursor *cursor, size_t size)
{
	struct span bytes = cursor_bytes(cursor, size);

	return bytes.length == size ? number_at(bytes.at, size) : 0;
}

/* Takes the terminating NUL too. */
static inline struct span cursor_string(struct cursor *cursor)
{
	struct span text = { cursor->rest.at, strnlen(cursor->rest.at, cursor->rest.length) };

	cursor_bytes(cursor, text.length + 1);
	return text;
}

#endif
