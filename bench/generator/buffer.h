/* Bytes on their way to standard output. A zeroed buffer is empty. */
#ifndef BENCH_GENERATOR_BUFFER_H
#define BENCH_GENERATOR_BUFFER_H

#include <string.h>

#include "bench/generator/support.h"

struct buffer {
	char *bytes;
	size_t length, capacity;
};

void buffer_grow(struct buffer *buffer, size_t more);

static inline void buffer_add(struct buffer *buffer, const void *bytes, size_t count)
{
	if (buffer->length + count >= buffer->capacity)
		buffer_grow(buffer, count);
	memcpy(buffer->bytes + buffer->length, bytes, count);
	buffer->length += count;
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, text, strlen(text));
}

/* In this machine's byte order, as perf writes. `size` is 1, 2, 4 or 8. */
void buffer_add_integer(struct buffer *buffer, uint64_t value, size_t size);
void buffer_printf(struct buffer *buffer, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Adds zeros until the length is a multiple of `alignment`. */
void buffer_align(struct buffer *buffer, size_t alignment);

/* Writes the bytes, empties the buffer and returns their number. Dies if the write fails. */
size_t buffer_flush(struct buffer *buffer);
void buffer_release(struct buffer *buffer);

#endif
