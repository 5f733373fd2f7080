/*
 * A number takes seven bits a byte, lowest first. Its code is its size, a bit for its sign, and a
 * bit that says whether it counts thousands, as all times of a trace in microseconds do.
 * The first bytes of all numbers, their second bytes and the rest are three planes, which deflate
 * better apart.
 */
#include "emit/timeline/column.h"

#include <stdlib.h>

#define IN_THOUSANDS 1
#define NEGATIVE 2

/* Times are mostly noise, in which short repeats are chance and a long search finds little. */
#define DEFLATE_LEVEL 5

static void deflate_pending(struct plane *plane, int flush)
{
	z_stream *deflater = &plane->deflater;

	if (!plane->deflating &&
	    deflateInit2(deflater, DEFLATE_LEVEL, Z_DEFLATED, MAX_WBITS, 8, Z_FILTERED) != Z_OK)
		memory_exhausted();
	plane->deflating = true;
	deflater->next_in = plane->pending;
	deflater->avail_in = (uInt)plane->pending_length;
	do {
		ARRAY_RESERVE(plane->packed, plane->packed.count + sizeof(plane->pending));
		deflater->next_out = plane->packed.items + plane->packed.count;
		deflater->avail_out = sizeof(plane->pending);
		deflate(deflater, flush);
		plane->packed.count += sizeof(plane->pending) - deflater->avail_out;
	} while (!deflater->avail_out);
	plane->pending_length = 0;
}

static void put_byte(struct plane *plane, uint8_t byte)
{
	if (plane->pending_length == sizeof(plane->pending))
		deflate_pending(plane, Z_NO_FLUSH);
	plane->pending[plane->pending_length++] = byte;
}

static void put_code(struct column *column, uint64_t code)
{
	size_t plane = 0;

	for (; code >= 0x80; code >>= 7, plane += plane < PLANES - 1)
		put_byte(&column->planes[plane], (uint8_t)(code | 0x80));
	put_byte(&column->planes[plane], (uint8_t)code);
}

void column_put(struct column *column, int64_t value)
{
	uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value,
		 sign = value < 0 ? NEGATIVE : 0;

	put_code(column,
		 sign | (size && size % 1000 == 0 ? size / 1000 << 2 | IN_THOUSANDS : size << 2));
}

void column_put_near(struct column *column, int64_t ns, int64_t guess_ns)
{
	if (ns == UNKNOWN)
		put_code(column, NEGATIVE); /* minus zero */
	else
		column_put(column, ns - guess_ns);
}

void column_put_text(struct column *column, const char *text)
{
	for (; *text; text++)
		column_put(column, (uint8_t)*text);
	column_put(column, 0);
}

static void write_base64(const uint8_t *bytes, size_t length, FILE *stream)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (size_t at = 0; at < length; at += 3) {
		size_t left = length - at;
		uint32_t bits = 0;

		for (size_t i = 0; i < 3; i++)
			bits = bits << 8 | (i < left ? bytes[at + i] : 0U);
		for (size_t i = 0; i < 4; i++)
			putc_unlocked(i <= left ? digits[bits >> (18 - 6 * i) & 63] : '=', stream);
	}
}

void column_write(struct column *column, FILE *stream)
{
	for (struct plane *plane = column->planes; plane < column->planes + PLANES; plane++) {
		if (plane->pending_length)
			deflate_pending(plane, Z_FINISH);
		write_base64(plane->packed.items, plane->packed.count, stream);
		fputc(' ', stream);
	}
}

void column_release(struct column *column)
{
	for (struct plane *plane = column->planes; plane < column->planes + PLANES; plane++) {
		if (plane->deflating)
			deflateEnd(&plane->deflater);
		free(plane->packed.items);
	}
}
