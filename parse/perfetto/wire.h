/*
 * Protobuf's wire format. No length in it is trusted. Reading a number may touch WIRE_MARGIN bytes
 * past the end of its message.
 */
#ifndef PARSE_PERFETTO_WIRE_H
#define PARSE_PERFETTO_WIRE_H

#include <endian.h>

#include "base/span.h"

#define WIRE_MARGIN 32
#define WIRE_VARINT_TAG(number) ((number) << 3 | WIRE_VARINT)
#define WIRE_BYTES_TAG(number) ((number) << 3 | WIRE_BYTES)

enum wire_type {
	WIRE_VARINT,
	WIRE_FIXED64,
	WIRE_BYTES,
	WIRE_FIXED32 = 5,
};

/* What is left of a message, or of a packed array. */
struct wire {
	const char *at, *end;
	bool *damaged; /* is shared with the messages around it, so one test serves for all */
};

/* A field has a value or bytes, and the other of the two is zero. */
struct wire_field {
	uint32_t number;
	uint64_t value;
	struct wire bytes;
};

static inline struct wire wire_of(struct span span, bool *damaged)
{
	return (struct wire){ span.at, span_end(span), damaged };
}

static inline bool wire_is_empty(struct wire wire)
{
	return wire.at == wire.end;
}

static inline struct span wire_text(struct wire wire)
{
	return wire.at ? span_between(wire.at, wire.end) : span_of("");
}

/* Moves `*at` on by at most ten bytes, whatever they hold. */
static inline uint64_t wire_varint_at(const char **at)
{
	const uint8_t *bytes = (const uint8_t *)*at;
	uint64_t word;

	if (bytes[0] < 0x80) {
		++*at;
		return bytes[0];
	}
	if (bytes[1] < 0x80) {
		*at += 2;
		return (bytes[0] & 0x7fU) | (uint64_t)bytes[1] << 7;
	}
	/* Times, addresses and padded lengths are long, so eight bytes are decoded at once. */
	memcpy(&word, bytes, sizeof(word));
	word = le64toh(word);

	uint64_t last = ~word & UINT64_C(0x8080808080808080);

	word &= (last ^ (last - 1)) & UINT64_C(0x7f7f7f7f7f7f7f7f);
	word = (word & UINT64_C(0x007f007f007f007f)) | (word & UINT64_C(0x7f007f007f007f00)) >> 1;
	word = (word & UINT64_C(0x00003fff00003fff)) | (word & UINT64_C(0x3fff00003fff0000)) >> 2;
	word = (word & UINT64_C(0x000000000fffffff)) | (word & UINT64_C(0x0fffffff00000000)) >> 4;
	if (last) {
		*at += (size_t)__builtin_ctzll(last) / 8 + 1;
		return word;
	}
	word |= (uint64_t)(bytes[8] & 0x7f) << 56;
	*at += bytes[8] < 0x80 ? 9 : 10;
	return bytes[8] < 0x80 ? word : word | (uint64_t)bytes[9] << 63;
}

/* Ends the message. Returns false. */
static inline bool wire_fail(struct wire *wire)
{
	wire->at = wire->end;
	*wire->damaged = true;
	return false;
}

/* The next number of a packed array. Past its end, that is damage, and gives 0. */
static inline uint64_t wire_take(struct wire *array)
{
	if (wire_is_empty(*array))
		return wire_fail(array);

	uint64_t value = wire_varint_at(&array->at);

	return array->at <= array->end ? value : wire_fail(array);
}

/* Takes the next tag if it is this one, which must fit in a byte. */
static inline bool wire_take_tag(struct wire *wire, uint8_t tag)
{
	if (wire_is_empty(*wire) || (uint8_t)*wire->at != tag)
		return false;
	wire->at++;
	return true;
}

/* Takes a length and that many bytes. If they do not fit, that is damage, and gives none. */
static inline struct wire wire_take_bytes(struct wire *wire)
{
	uint64_t length = wire_take(wire);
	const char *start = wire->at;

	if (length > (size_t)(wire->end - start))
		length = wire_fail(wire);
	else
		wire->at += length;
	return (struct wire){ start, start + length, wire->damaged };
}

/* False at the end of the message, or at damage. */
static inline bool wire_next(struct wire *wire, struct wire_field *field)
{
	const char *at = wire->at;

	if (wire_is_empty(*wire))
		return false;

	uint64_t tag = wire_varint_at(&at), type = tag & 7, length = 0;

	*field = (struct wire_field){ (uint32_t)(tag >> 3), 0, { NULL, NULL, wire->damaged } };
	if (type == WIRE_VARINT) {
		field->value = wire_varint_at(&at);
	} else if (type == WIRE_BYTES) {
		length = wire_varint_at(&at);
	} else if (type == WIRE_FIXED64 || type == WIRE_FIXED32) {
		memcpy(&field->value, at, sizeof(field->value));
		field->value =
			le64toh(field->value) & (type == WIRE_FIXED64 ? UINT64_MAX : UINT32_MAX);
		at += type == WIRE_FIXED64 ? 8 : 4;
	} else {
		return wire_fail(wire);
	}
	if (at > wire->end || length > (size_t)(wire->end - at) || !field->number)
		return wire_fail(wire);
	wire->at = at + length;
	if (type == WIRE_BYTES)
		field->bytes = (struct wire){ at, wire->at, wire->damaged };
	return true;
}

/* Takes fields up to the next one of this number. */
static inline bool wire_next_of(struct wire *wire, uint32_t number, struct wire_field *field)
{
	while (wire_next(wire, field))
		if (field->number == number)
			return true;
	return false;
}

/* The first field of this number. If there is none, the result's number is 0, and it is empty. */
static inline struct wire_field wire_find(struct wire wire, uint32_t number)
{
	struct wire_field field;

	return wire_next_of(&wire, number, &field)
		       ? field
		       : (struct wire_field){ .bytes.damaged = wire.damaged };
}

static inline struct span wire_find_text(struct wire wire, uint32_t number)
{
	return wire_text(wire_find(wire, number).bytes);
}

#endif
