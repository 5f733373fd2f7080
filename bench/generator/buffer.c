#include "bench/generator/buffer.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void buffer_grow(struct buffer *buffer, size_t more)
{
	buffer->capacity = 2 * (buffer->length + more + 1);
	buffer->bytes = reallocate(buffer->bytes, buffer->capacity, 1);
}

void buffer_add_integer(struct buffer *buffer, uint64_t value, size_t size)
{
	if (size == 1)
		buffer_add(buffer, &(uint8_t){ (uint8_t)value }, 1);
	else if (size == 2)
		buffer_add(buffer, &(uint16_t){ (uint16_t)value }, 2);
	else if (size == 4)
		buffer_add(buffer, &(uint32_t){ (uint32_t)value }, 4);
	else
		buffer_add(buffer, &value, 8);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		die("out of memory");
	va_end(arguments);
	buffer_add_text(buffer, text);
	free(text);
}

void buffer_align(struct buffer *buffer, size_t alignment)
{
	while (buffer->length % alignment)
		buffer_add(buffer, "", 1);
}

size_t buffer_flush(struct buffer *buffer)
{
	size_t written = 0;

	while (written < buffer->length) {
		ssize_t count =
			write(STDOUT_FILENO, buffer->bytes + written, buffer->length - written);

		if (count < 0)
			die("cannot write the trace: %s", strerror(errno));
		written += (size_t)count;
	}
	buffer->length = 0;
	return written;
}

void buffer_release(struct buffer *buffer)
{
	free(buffer->bytes);
}
