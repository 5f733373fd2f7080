#include "parse/perfetto/packets.h"

#include <inttypes.h>

#include "parse/io/unpack.h"

#define TRACE_PACKET 1
#define SEQUENCE_STATE_CLEARED 1

/* Perfetto writes none that is longer. */
#define MAX_PACKET_BYTES (UINT64_C(256) << 20)
#define UNPACKED_BYTES CAPACITY((size_t)128 << 10)

/* The start of a field of bytes, which may be cut short. */
struct header {
	uint64_t tag, length;
	size_t size; /* of the tag and the length; 0 if even those are cut short */
};

static struct header peek(struct span bytes)
{
	const char *at = bytes.at;
	uint64_t tag = wire_varint_at(&at), length = wire_varint_at(&at);

	if (at > span_end(bytes))
		return (struct header){ 0 };
	return (struct header){ tag, length, (size_t)(at - bytes.at) };
}

static bool is_packet(struct header header)
{
	return header.tag == WIRE_BYTES_TAG(TRACE_PACKET) && header.length <= MAX_PACKET_BYTES;
}

static bool is_whole(struct header header, struct span bytes)
{
	return header.size && header.length <= bytes.length - header.size;
}

/* Text may have colours, which start with an escape. */
static bool is_text(struct span bytes)
{
	for (const char *byte = bytes.at; byte < span_end(bytes); byte++)
		if ((uint8_t)*byte < ' ' && !is_blank(*byte) && *byte != '\n' && *byte != '\x1b')
			return false;
	return true;
}

/* A packet's tag is a newline, and text that starts with one may even look like fields. */
bool packets_begin(struct span start)
{
	struct header packet = peek(start), last;
	bool damaged = false;

	if (!is_packet(packet) || is_text(span_clip(start, PACKETS_SAMPLE_BYTES)))
		return false;

	struct span body = span_clip(span_after(start, packet.size), packet.length);
	struct wire wire = wire_of(body, &damaged);
	struct span rest = body;

	for (struct wire_field field; wire_next(&wire, &field);)
		rest = wire_text(wire);
	if (!damaged)
		return wire.end == span_end(start) || *wire.end == *PACKETS_FIRST_BYTE;
	if (body.length == packet.length)
		return false;
	/* The last field may go on beyond the sample, but not beyond the packet. */
	last = peek(rest);
	return !last.size || ((last.tag & 7) == WIRE_BYTES && last.length < packet.length);
}

bool packets_damaged(const struct packets *packets, const char *what)
{
	return error_no_answer(
		packets->error, "damaged_input",
		"%s is damaged at offset %" PRIu64 " (0x%" PRIx64 "): %s\n"
		"hint: copy or record it again; head -c %" PRIu64 " keeps what is whole",
		packets->source->name, packets->offset, packets->offset, what, packets->offset);
}

static struct span unused_bytes(const struct packets *packets)
{
	return (struct span){ packets->bytes.items + packets->used,
			      packets->bytes.count - packets->used };
}

/* Drops the bytes that are used, and returns a place for more. */
static char *make_room(struct packets *packets, size_t length)
{
	if (packets->used)
		ARRAY_DROP(packets->bytes, packets->used);
	packets->used = 0;
	ARRAY_RESERVE(packets->bytes, packets->bytes.count + length + WIRE_MARGIN);
	return packets->bytes.items + packets->bytes.count;
}

static void keep_bytes(struct packets *packets, size_t length)
{
	packets->bytes.count += length;
	memset(packets->bytes.items + packets->bytes.count, 0, WIRE_MARGIN);
}

static void unpack_more(struct packets *packets)
{
	struct error error = { 0 };
	size_t length = unpack_take(packets->unpacking, make_room(packets, UNPACKED_BYTES),
				    UNPACKED_BYTES, &error);

	keep_bytes(packets, length);
	if (length)
		return;
	if (error.status && !strcmp(error.code, "limit"))
		*packets->error = error;
	else if (error.status || (!packets->cut_short &&
				  (packets->bytes.count || !unpack_is_whole(packets->unpacking))))
		packets_damaged(packets, "compressed packets cannot be unpacked");
	packets->unpacking = NULL;
}

static bool is_compressed(uint64_t kind)
{
	return kind == PACKET_DEFLATED || kind == PACKET_ZSTD;
}

static void start_unpacking(struct packets *packets, uint64_t kind, struct span packed)
{
	struct unpacker **unpacker = kind == PACKET_ZSTD ? &packets->zstd : &packets->zlib;

	if (packets->unpacking) {
		packets_damaged(packets, "compressed packets hold compressed packets");
		return;
	}
	if (!*unpacker)
		*unpacker = unpack_new(kind == PACKET_ZSTD ? PACKING_ZSTD : PACKING_GZIP);
	unpack_give(packets->unpacking = *unpacker, packed);
	packets->used = packets->bytes.count = 0;
	unpack_more(packets);
}

/* Of a packet that is cut short, only the packets that are compressed within it can be saved. */
static void end_within(struct packets *packets, struct span body)
{
	struct header first = peek(body);

	packets->cut_short = true;
	if ((first.tag & 7) == WIRE_BYTES && is_compressed(first.tag >> 3))
		start_unpacking(packets, first.tag >> 3,
				span_clip(span_after(body, first.size), first.length));
}

/* The room grows only with the bytes that come, and not with the length that is claimed. */
static struct span gather(struct packets *packets, uint64_t length)
{
	struct source *source = packets->source;

	packets->used = packets->bytes.count = 0;
	do {
		struct span more = span_clip(source_unread(source), length - packets->bytes.count);

		memcpy(make_room(packets, more.length), more.at, more.length);
		keep_bytes(packets, more.length);
		source->next += more.length;
	} while (packets->bytes.count < length && source_refill(source));
	return unused_bytes(packets);
}

/* Returns whether the packet is one for the caller. */
static bool parse(struct packets *packets, struct span body, struct packet *packet)
{
	struct wire wire = wire_of(body, &packets->damaged);

	*packet = (struct packet){ .interned.damaged = wire.damaged };
	for (struct wire_field field; wire_next(&wire, &field);) {
		if (field.number == PACKET_SEQUENCE) {
			packet->sequence = (uint32_t)field.value;
		} else if (field.number == PACKET_PREVIOUS_DROPPED) {
			packet->follows_drop = field.value;
		} else if (field.number == PACKET_FIRST_ON_SEQUENCE) {
			packet->starts_sequence = field.value;
		} else if (field.number == PACKET_SEQUENCE_FLAGS) {
			packet->clears_interned = field.value & SEQUENCE_STATE_CLEARED;
		} else if (field.number == PACKET_MACHINE) {
			packet->is_remote = field.value;
		} else if (field.number == PACKET_INTERNED_DATA) {
			packet->interned = field.bytes;
		} else if (field.bytes.at && field.number != PACKET_DEFAULTS &&
			   (!packet->kind || field.number < packet->kind)) {
			/* What a later Perfetto adds beside the payload has a higher number. */
			packet->kind = field.number;
			packet->payload = field.bytes;
		}
	}
	if (packets->damaged)
		return packets_damaged(packets, "a packet's fields do not fit it");
	if (!is_compressed(packet->kind))
		return true;
	start_unpacking(packets, packet->kind, wire_text(packet->payload));
	return false;
}

enum packets_step packets_next(struct packets *packets, struct packet *packet)
{
	struct source *source = packets->source;

	while (!packets->error->status) {
		struct span bytes =
			packets->unpacking ? unused_bytes(packets) : source_unread(source);
		struct header header = peek(bytes);
		struct span body = span_clip(span_after(bytes, header.size), header.length);

		if (!packets->unpacking)
			packets->offset = source_offset(source);
		if (header.size && !is_packet(header)) {
			packets_damaged(packets, "a packet's tag or length is impossible");
		} else if (is_whole(header, bytes)) {
			if (packets->unpacking)
				packets->used += header.size + body.length;
			else
				source->next += header.size + body.length;
			if (parse(packets, body, packet))
				return PACKETS_READ;
		} else if (packets->unpacking) {
			unpack_more(packets);
		} else if (!bytes.length && source->finished) {
			break;
		} else if (source->finished || header.size + header.length > SOURCE_CAPACITY) {
			source->next += header.size ? header.size : bytes.length;
			body = gather(packets, header.length);
			if (!header.size || body.length < header.length)
				end_within(packets, body);
			else if (parse(packets, body, packet))
				return PACKETS_READ;
		} else if (source_refill_or_lag(source)) {
			return PACKETS_LAG;
		}
	}
	return PACKETS_END;
}

void packets_release(struct packets *packets)
{
	unpack_free(packets->zlib);
	unpack_free(packets->zstd);
	free(packets->bytes.items);
}
