#include "bench/generator/protobuf.h"

#define WIRE_BYTES 2
#define PADDED_BYTES 4

void protobuf_add_varint(struct buffer *out, uint64_t value)
{
	uint8_t bytes[10];
	size_t count = 0;

	for (; value >= 0x80; value >>= 7)
		bytes[count++] = (uint8_t)(value | 0x80);
	bytes[count++] = (uint8_t)value;
	buffer_add(out, bytes, count);
}

void protobuf_add_number(struct buffer *out, uint32_t number, uint64_t value)
{
	protobuf_add_varint(out, (uint64_t)number << 3);
	protobuf_add_varint(out, value);
}

void protobuf_add_bytes(struct buffer *out, uint32_t number, const void *bytes, size_t count)
{
	protobuf_add_varint(out, (uint64_t)number << 3 | WIRE_BYTES);
	protobuf_add_varint(out, count);
	buffer_add(out, bytes, count);
}

void protobuf_add_text(struct buffer *out, uint32_t number, const char *text)
{
	protobuf_add_bytes(out, number, text, strlen(text));
}

size_t protobuf_begin(struct buffer *out, uint32_t number)
{
	protobuf_add_varint(out, (uint64_t)number << 3 | WIRE_BYTES);
	buffer_add_integer(out, 0, PADDED_BYTES);
	return out->length;
}

void protobuf_end(struct buffer *out, size_t start)
{
	size_t length = out->length - start;
	char *place = out->bytes + start - PADDED_BYTES;

	if (length < 0x80) {
		*place = (char)length;
		memmove(place + 1, place + PADDED_BYTES, length);
		out->length -= PADDED_BYTES - 1;
		return;
	}
	for (size_t i = 0; i < PADDED_BYTES; i++, length >>= 7)
		place[i] = (char)((length & 0x7f) | (i + 1 < PADDED_BYTES ? 0x80 : 0));
}
