/* perf.data input: cuts it into records, and deals with those that perf itself adds. */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdlib.h>

#include "parse/format.h"
#include "parse/io/unpack.h"
#include "parse/perf/cursor.h"
#include "parse/perf/header.h"

#define RECORD_HEADER_BYTES 8
#define UNPACKED_BYTES ((size_t)256 << 10)

enum perf_own_record {
	RECORD_ATTRIBUTE = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE = 71,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED_PADDED = 83,
	RECORD_IMPOSSIBLE = 256,
};

struct record {
	uint32_t type;
	size_t size; /* that of a header, until the header is whole */
	struct span body;
};

struct perf {
	struct source *source;
	struct trace *trace;
	struct samples samples;
	uint64_t offset, end_offset; /* of the record being read, and of them all */
	bool ended;
	/* With perf record -z, one zstd stream runs through many records, and holds more records.
	 */
	struct unpacker *unpacker;
	char *unpacked;
	struct span unread;
	bool unpacking;
};

static void *perf_open(struct source *source, struct trace *trace)
{
	struct perf *perf = memory_zeroed(sizeof(*perf));

	perf->source = source;
	perf->trace = perf->samples.trace = trace;
	rounds_init(&perf->samples.rounds, &trace->catalog);
	header_read(source, &perf->samples, &perf->end_offset);
	return perf;
}

static inline struct record peek(struct span bytes)
{
	if (bytes.length < RECORD_HEADER_BYTES)
		return (struct record){ 0, RECORD_HEADER_BYTES, { 0 } };

	size_t size = (size_t)number_at(bytes.at + 6, 2);

	return (struct record){ (uint32_t)number_at(bytes.at, 4),
				size,
				{ bytes.at + RECORD_HEADER_BYTES, size - RECORD_HEADER_BYTES } };
}

static bool damaged(const struct perf *perf, const char *what)
{
	return header_report_damage(perf->trace, perf->offset, what);
}

static void end_records(struct perf *perf, bool whole)
{
	if (!whole)
		trace_cut_short(perf->trace,
				source_offset(perf->source) + source_unread(perf->source).length);
	perf->ended = true;
	samples_finish(&perf->samples);
}

static bool read_attribute(struct perf *perf, struct span body)
{
	struct cursor cursor = { body, false };
	struct span attr = cursor_bytes(&cursor, body.length < 8 ? 0 : number_at(body.at + 4, 4));

	return samples_add_attribute(&perf->samples, attr, cursor.rest) ||
	       damaged(perf, "an event's description is impossible");
}

static void start_unpacking(struct perf *perf, struct span packed)
{
	if (!perf->unpacker) {
		perf->unpacker = unpack_new(PACKING_ZSTD);
		perf->unpacked = memory_zeroed(UNPACKED_BYTES + SOURCE_MARGIN);
		perf->unread = (struct span){ perf->unpacked, 0 };
	}
	unpack_give(perf->unpacker, packed);
	perf->unpacking = true;
}

/* These are never within compressed data, and some have more bytes after them. */
static void read_outer_record(struct perf *perf, struct record record)
{
	struct cursor cursor = { record.body, false };

	if (record.type == RECORD_ATTRIBUTE)
		read_attribute(perf, record.body);
	else if (record.type == RECORD_TRACING_DATA)
		header_read_tracing_data(perf->source, &perf->samples, cursor_number(&cursor, 4));
	else if (record.type == RECORD_AUXTRACE &&
		 !source_skip(perf->source, cursor_number(&cursor, 8)))
		end_records(perf, false);
	else if (record.type == RECORD_COMPRESSED)
		start_unpacking(perf, record.body);
	else if (record.type == RECORD_COMPRESSED_PADDED)
		start_unpacking(perf, cursor_bytes(&cursor, cursor_number(&cursor, 8)));
	if (cursor.overrun)
		damaged(perf, "a record is too short for what it says it holds");
}

static inline void read_record(struct perf *perf, struct record record)
{
	if (record.size < RECORD_HEADER_BYTES || !record.type || record.type >= RECORD_IMPOSSIBLE)
		damaged(perf, "a record's size or type is impossible");
	else if (record.type == RECORD_FINISHED_ROUND)
		rounds_end(&perf->samples.rounds);
	else if (record.type >= RECORD_ATTRIBUTE && !perf->unpacking)
		read_outer_record(perf, record);
	else if (!samples_read(&perf->samples, record.type, record.body))
		damaged(perf, "a record does not fit its event's description");
}

static void step_unpacked(struct perf *perf)
{
	struct record record = peek(perf->unread);
	struct error error = { 0 };

	if (record.size <= perf->unread.length) {
		perf->unread = span_after(perf->unread, record.size);
		read_record(perf, record);
		return;
	}
	perf->unread.at = memmove(perf->unpacked, perf->unread.at, perf->unread.length);

	size_t length = unpack_take(perf->unpacker, perf->unpacked + perf->unread.length,
				    UNPACKED_BYTES - perf->unread.length, &error);

	perf->unread.length += length;
	perf->unpacking = length > 0;
	if (error.status && !strcmp(error.code, "limit"))
		perf->trace->error = error;
	else if (error.status)
		damaged(perf, "a compressed record cannot be unpacked");
}

/* False if the source lags. */
static inline bool step(struct perf *perf)
{
	struct source *source = perf->source;
	struct span unread = source_unread(source);

	if (unread.length > perf->end_offset - source_offset(source))
		unread.length = (size_t)(perf->end_offset - source_offset(source));
	source->next += samples_read_many(&perf->samples, unread);
	if (perf->samples.rounds.taking)
		return true;

	struct record record = peek(source_unread(source));

	perf->offset = source_offset(source);
	if (perf->offset >= perf->end_offset) {
		end_records(perf, true);
	} else if (record.size > perf->end_offset - perf->offset) {
		damaged(perf, "a record runs past the end of the records");
	} else if (record.size <= source_unread(source).length) {
		source->next += record.size;
		read_record(perf, record);
	} else if (source_lags(source)) {
		return false;
	} else if (!source_refill(source)) {
		end_records(perf, source->next == source->end && perf->end_offset == UINT64_MAX &&
					  !perf->unread.length);
	}
	return true;
}

static void explain_lack_of_events(const struct perf *perf)
{
	struct trace *trace = perf->trace;

	if (perf->samples.lacks_formats && trace->cut_short && !trace->formats_folder)
		error_no_answer(
			&trace->error, "cut_short",
			"%s is cut short at offset %" PRIu64
			", and the layouts of its events, which perf writes last, are gone\n"
			"hint: on the machine that recorded it, before it restarts, add --tracefs /sys/kernel/tracing\n"
			"hint: a recording made with perf record -o - has the layouts first, and survives being cut",
			trace->name, trace->cut_offset);
	else if (perf->samples.lacks_fields && !trace->catalog.engine_count)
		error_no_answer(
			&trace->error, "unreadable",
			"%s was recorded without its events' times or fields\nhint: record with perf record -R -T",
			trace->name);
}

static void perf_fill(void *self, struct batch *batch)
{
	struct perf *perf = self;
	struct rounds *rounds = &perf->samples.rounds;

	while (!perf->trace->error.status && (rounds->taking || !perf->ended)) {
		if (rounds->taking)
			rounds_take(rounds, batch);
		else if (perf->unpacking)
			step_unpacked(perf);
		else
			batch->live = !step(perf);
		if (batch->count == BATCH_EVENTS || batch->live)
			return;
	}
	explain_lack_of_events(perf);
	batch->last = true;
}

static void perf_close(void *self)
{
	struct perf *perf = self;

	samples_release(&perf->samples);
	unpack_free(perf->unpacker);
	free(perf->unpacked);
	free(perf);
}

const struct format perf_format = { perf_open, perf_fill, perf_close };
