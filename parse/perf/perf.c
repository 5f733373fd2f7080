/* perf.data input: reads the header, cuts the rest into records, and handles perf's own. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/document.h"
#include "parse/flight/flight.h"
#include "parse/format.h"
#include "parse/io/unpack.h"
#include "parse/perf/records.h"
#include "parse/perf/samples.h"

#define UNPACKED_BYTES ((size_t)256 << 10)
#define FILE_HEADER_BYTES 104
#define DATA_SECTION_OFFSET 40 /* within that header */
#define SECTION_BYTES 16
#define MAX_ATTRIBUTE_BYTES 4096
#define MAX_PADDING_BYTES 4096
#define MAX_SECTION_BYTES (UINT64_C(64) << 20)
#define FEATURE_TRACING_DATA 1
#define FEATURE_BUILD_ID 2
#define FEATURE_OSRELEASE 4
#define FEATURE_EVENT_DESC 12
#define FEATURE_DIR_FORMAT 24

/* In a LOST_SAMPLES record: a BPF filter dropped the samples, as it was asked to. */
#define MISC_LOST_SAMPLES_BPF (1 << 15)

struct perf {
	struct source *source;
	struct trace *trace;
	struct samples samples;
	uint64_t offset, end_offset; /* of the record being read, and of them all */
	uint64_t events_in_rounds;
	bool ended;
	/* With perf record -z, one zstd stream of records runs through many outer records. */
	struct unpacker *unpacker;
	char *unpacked;
	struct span unread;
	bool unpacking;
};

struct section {
	uint64_t offset, size;
};

/* Sets the trace's error. Returns false. */
static bool damaged_at(const struct perf *perf, uint64_t offset, const char *what)
{
	return error_no_answer(&perf->trace->error, "damaged_input",
			       "%s is damaged at offset %" PRIu64 " (0x%" PRIx64 "): %s\n"
			       "hint: copy or record it again; head -c %" PRIu64
			       " keeps what is whole of a recording made with -o -",
			       perf->trace->name, offset, offset, what, offset);
}

static bool refuse_joined(const struct perf *perf, uint64_t offset)
{
	return error_no_answer(&perf->trace->error, "damaged_input",
			       "%s holds a second recording, from offset %" PRIu64 " on\n"
			       "hint: read each by itself; head -c %" PRIu64 " gives the first",
			       perf->trace->name, offset, offset);
}

static struct section take_section(struct cursor *cursor)
{
	uint64_t offset = cursor_number(cursor, 8);

	return (struct section){ offset, cursor_number(cursor, 8) };
}

/* The bytes are lent until the source is next used. `at` is NULL if the file lacks them. */
static struct span read_at(struct source *source, uint64_t offset, uint64_t size)
{
	if (size > SOURCE_CAPACITY || !source_seek(source, offset) ||
	    !source_need(source, (size_t)size))
		return (struct span){ 0 };
	return (struct span){ source->next, (size_t)size };
}

/* As many of the next `size` bytes as there are, or none if that is too many. The caller frees. */
static struct bytes copy_section(struct source *source, uint64_t size)
{
	struct bytes data = { 0 };

	while (data.count < size && size <= MAX_SECTION_BYTES && source_need(source, 1)) {
		struct span part = span_clip(source_unread(source), size - data.count);

		bytes_add(&data, part);
		source->next += part.length;
	}
	return data;
}

/* The flight recorder writes streams, in which what a file has in its header is records too. */
static void hold_header(const struct perf *perf, uint32_t type, uint16_t misc, struct span head,
			struct span tail)
{
	struct bytes record = { 0 };

	if (!perf->trace->flight)
		return;
	record_add(&record, type, misc, head, tail);
	flight_add_header(perf->trace->flight, bytes_span(&record));
	free(record.items);
}

static struct span word_at(const uint64_t *word)
{
	return (struct span){ (const char *)word, sizeof(*word) };
}

static void hold_tracing_data(const struct perf *perf, struct span data)
{
	static const uint64_t zeros;
	uint64_t padded = (data.length + 7) / 8 * 8;

	if (!perf->trace->flight)
		return;
	hold_header(perf, RECORD_TRACING_DATA, 0, word_at(&padded), span_of(""));
	flight_add_header(perf->trace->flight, data);
	flight_add_header(perf->trace->flight, span_clip(word_at(&zeros), padded - data.length));
}

static inline void hold_records(const struct perf *perf, struct span records)
{
	if (perf->trace->flight)
		flight_add_records(perf->trace->flight, records);
}

/* Reads the tracepoints' layouts from the next `size` bytes. */
static bool read_tracing_data(struct perf *perf, uint64_t size)
{
	struct source *source = perf->source;
	uint64_t offset = source_offset(source);
	struct bytes copy = copy_section(source, size);
	struct span data = bytes_span(&copy);

	/* The layouts come early in the section, so one that is cut short may still hold them. */
	bool cut = data.length < size && size <= MAX_SECTION_BYTES;
	bool good = data.length && formats_read_tracing_data(&perf->samples.formats, data);

	hold_tracing_data(perf, data);
	free(copy.items);
	if (cut)
		trace_cut_short(perf->trace, source_offset(source));
	return good || cut || damaged_at(perf, offset, "the events' layouts cannot be read");
}

static bool read_attributes(struct perf *perf, struct section list, uint64_t entry_bytes)
{
	char entry[MAX_ATTRIBUTE_BYTES];

	if (entry_bytes <= SECTION_BYTES || entry_bytes > sizeof(entry) || !list.size ||
	    list.size % entry_bytes)
		return damaged_at(perf, PIPE_HEADER_BYTES,
				  "the size of the event list is impossible");
	for (uint64_t done = 0; done < list.size; done += entry_bytes) {
		struct span bytes = read_at(perf->source, list.offset + done, entry_bytes);

		if (!bytes.at)
			return damaged_at(perf, list.offset + done,
					  "the file is cut short within its event list");

		struct cursor cursor = { { memcpy(entry, bytes.at, bytes.length), bytes.length },
					 false };
		struct span attr = cursor_bytes(&cursor, entry_bytes - SECTION_BYTES);
		struct section section = take_section(&cursor);
		struct span ids = read_at(perf->source, section.offset, section.size);

		if (!ids.at || !samples_add_attribute(&perf->samples, attr, ids))
			return damaged_at(perf, list.offset + done,
					  "an event's description is impossible");
		hold_header(perf, RECORD_ATTRIBUTE, 0, attr, ids);
	}
	return true;
}

static void read_format_from_tracefs(struct perf *perf, const struct event_type *type)
{
	const char *folder = perf->trace->formats_folder;
	char *path = memory_printf("%s/events/%s/%s/format", folder, type->system, type->name);
	struct error missing = { 0 };
	size_t length;
	char *text = document_read(path, &length, &missing);

	if (text && !formats_read_one(&perf->samples.formats, (struct span){ text, length }))
		error_trouble(&perf->trace->error, "the layout of %s in %s cannot be read",
			      type->name, folder);
	free(text);
	free(path);
}

static void read_formats_from_tracefs(struct perf *perf)
{
	for (const struct event_type *type = NULL; (type = decode_next(type));)
		read_format_from_tracefs(perf, type);
	for (const struct event_type *type = frame_events; type->name; type++)
		read_format_from_tracefs(perf, type);
}

/* perf itself would ignore a recording that cat has put after this one. */
static bool check_end(struct perf *perf, uint64_t offset)
{
	uint64_t left = source_size(perf->source) - offset;
	struct span rest =
		read_at(perf->source, offset, left < MAX_PADDING_BYTES ? left : MAX_PADDING_BYTES);

	return !span_contains(rest, PERF_MAGIC) ||
	       refuse_joined(perf, offset + span_before(rest, PERF_MAGIC).length);
}

/* One of perf's strings: its size, and a text that is padded with zeros. */
static void read_release(struct perf *perf, struct span feature)
{
	struct cursor cursor = { feature, false };

	cursor_number(&cursor, 4);
	if (!cursor.overrun)
		trace_set_kernel(perf->trace, cursor_string(&cursor));
}

static bool read_feature(struct perf *perf, uint64_t feature, struct span body)
{
	if (body.length)
		hold_header(perf, RECORD_FEATURE, 0, word_at(&feature), body);
	if (feature == FEATURE_OSRELEASE)
		read_release(perf, body);
	return feature != FEATURE_EVENT_DESC || samples_read_names(&perf->samples, body);
}

static void read_build_ids(struct perf *perf, struct span list)
{
	for (struct record record; record_take(&list, &record);) {
		perf_chains_read_build_id(&perf->samples.chains, record);
		hold_header(perf, RECORD_BUILD_ID, record.misc, record.body, span_of(""));
	}
}

static void read_kallsyms(struct perf *perf)
{
	struct source *source = perf->source;
	uint64_t end = source_size(source) - sizeof(struct kallsyms_trailer);
	struct span trailer = read_at(source, end, sizeof(struct kallsyms_trailer));
	uint64_t size =
		trailer.at && span_ends_with(trailer, KALLSYMS_MARK) ? number_at(trailer.at, 8) : 0;
	struct bytes *packed = &perf->trace->stacks.packed_kallsyms;

	if (size && size <= end && source_seek(source, end - size))
		*packed = copy_section(source, size);
	if (perf->trace->flight)
		records_add_kallsyms(&perf->trace->flight->header, bytes_span(packed));
}

/* A table of sections follows the records, one for each feature whose bit is set. */
static bool read_features(struct perf *perf, uint64_t table_offset, uint64_t features)
{
	uint64_t count = (uint64_t)__builtin_popcountll(features), file_end;
	struct cursor table = { read_at(perf->source, table_offset, count * SECTION_BYTES), false };
	struct section sections[64] = { 0 }, last = { 0 };

	for (uint32_t bit = 0; table.rest.at && bit < COUNT_OF(sections); bit++)
		if (features >> bit & 1)
			last = sections[bit] = take_section(&table);
	file_end = source_size(perf->source);
	if (!table.rest.at || last.offset > file_end || last.size > file_end - last.offset)
		trace_cut_short(perf->trace, file_end);
	else if (!check_end(perf, count ? last.offset + last.size : table_offset))
		return false;

	struct section tracing = sections[FEATURE_TRACING_DATA],
		       names = sections[FEATURE_EVENT_DESC], release = sections[FEATURE_OSRELEASE];

	read_feature(perf, FEATURE_OSRELEASE, read_at(perf->source, release.offset, release.size));
	if (perf->samples.has_stacks) {
		read_build_ids(perf, read_at(perf->source, sections[FEATURE_BUILD_ID].offset,
					     sections[FEATURE_BUILD_ID].size));
		read_kallsyms(perf);
	}

	struct span description = read_at(perf->source, names.offset, names.size);

	if (description.length && !read_feature(perf, FEATURE_EVENT_DESC, description))
		return damaged_at(perf, names.offset, "the events' names cannot be read");
	return !tracing.size || tracing.offset >= file_end ||
	       !source_seek(perf->source, tracing.offset) || read_tracing_data(perf, tracing.size);
}

static bool read_file_header(struct perf *perf)
{
	struct trace *trace = perf->trace;

	if (!source_make_seekable(perf->source))
		return false;

	struct cursor cursor = { read_at(perf->source, PIPE_HEADER_BYTES,
					 FILE_HEADER_BYTES - PIPE_HEADER_BYTES),
				 false };

	if (!cursor.rest.at)
		return damaged_at(perf, source_size(perf->source),
				  "the file is cut short within its header");

	uint64_t entry_bytes = cursor_number(&cursor, 8);
	struct section attributes = take_section(&cursor), data = take_section(&cursor);

	take_section(&cursor); /* event_types, which perf no longer writes */

	uint64_t features = cursor_number(&cursor, 8);

	if (features >> FEATURE_DIR_FORMAT & 1)
		return error_no_answer(
			&trace->error, "unsupported",
			"%s is part of a folder from perf record --threads\n"
			"hint: perf script --ns --show-lost-events -i FOLDER | trace2stats",
			trace->name);
	if (data.offset < FILE_HEADER_BYTES || data.offset > INT64_MAX / 4 ||
	    data.size > INT64_MAX / 4)
		return damaged_at(perf, DATA_SECTION_OFFSET,
				  "the place of the records is impossible");
	/* perf writes the size last, so a recording that was killed has none. */
	perf->end_offset = data.size ? data.offset + data.size : UINT64_MAX;
	if (!data.size)
		trace_cut_short(trace, source_size(perf->source));
	if (!read_attributes(perf, attributes, entry_bytes) ||
	    (data.size && !read_features(perf, perf->end_offset, features)))
		return false;
	if (trace->cut_short && trace->formats_folder)
		read_formats_from_tracefs(perf);
	return source_seek(perf->source, data.offset);
}

/* Leaves the source at the first record, and sets `end_offset`. */
static bool read_header(struct perf *perf)
{
	uint64_t size = source_need(perf->source, PIPE_HEADER_BYTES)
				? number_at(perf->source->next + 8, 8)
				: 0;

	perf->end_offset = UINT64_MAX;
	if (size == PIPE_HEADER_BYTES)
		return source_skip(perf->source, PIPE_HEADER_BYTES);
	if (size < FILE_HEADER_BYTES || size > MAX_ATTRIBUTE_BYTES)
		return damaged_at(perf, 8, "the header is cut short, or its size is impossible");
	return read_file_header(perf);
}

static void *perf_open(struct source *source, struct trace *trace)
{
	struct perf *perf = memory_zeroed(sizeof(*perf));

	perf->source = source;
	perf->trace = trace;
	samples_init(&perf->samples, trace);
	if (trace->flight) {
		trace->flight->kind = FLIGHT_OF_PERF;
		flight_add_header(trace->flight, span_of(PERF_MAGIC));
		flight_add_header(trace->flight, word_at(&(uint64_t){ PIPE_HEADER_BYTES }));
	}
	read_header(perf);
	return perf;
}

static void damaged(const struct perf *perf, const char *what)
{
	damaged_at(perf, perf->offset, what);
}

static void end_records(struct perf *perf, bool whole)
{
	if (!whole)
		trace_cut_short(perf->trace,
				source_offset(perf->source) + source_unread(perf->source).length);
	perf->ended = true;
	samples_finish(&perf->samples);
}

static void read_attribute(struct perf *perf, struct span body)
{
	struct cursor cursor = { body, false };
	struct span attr = cursor_bytes(&cursor, body.length < 8 ? 0 : number_at(body.at + 4, 4));

	if (!samples_add_attribute(&perf->samples, attr, cursor.rest))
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

static void read_feature_record(struct perf *perf, struct cursor *cursor)
{
	uint64_t feature = cursor_number(cursor, 8);

	cursor->overrun |= !read_feature(perf, feature, cursor->rest);
}

/* The others are held as they are read, or are no part of the header. */
static bool is_held_as_it_is(uint32_t type)
{
	return type != RECORD_TRACING_DATA && type != RECORD_FEATURE && type != RECORD_AUXTRACE &&
	       type != RECORD_COMPRESSED && type != RECORD_COMPRESSED_PADDED;
}

/* These are never within compressed data, and some have more bytes after them. */
static void read_outer_record(struct perf *perf, struct record record)
{
	struct cursor cursor = { record.body, false };
	struct bytes *kallsyms = &perf->trace->stacks.packed_kallsyms;

	if (is_held_as_it_is(record.type))
		hold_header(perf, record.type, record.misc, record.body, span_of(""));
	if (record.type == RECORD_ATTRIBUTE)
		read_attribute(perf, record.body);
	else if (record.type == RECORD_UNUSED && kallsyms->count < MAX_SECTION_BYTES)
		bytes_add(kallsyms, record_kallsyms(record));
	else if (record.type == RECORD_TRACING_DATA)
		read_tracing_data(perf, cursor_number(&cursor, 4));
	else if (record.type == RECORD_AUXTRACE &&
		 !source_skip(perf->source, cursor_number(&cursor, 8)))
		end_records(perf, false);
	else if (record.type == RECORD_BUILD_ID)
		perf_chains_read_build_id(&perf->samples.chains, record);
	else if (record.type == RECORD_FEATURE)
		read_feature_record(perf, &cursor);
	else if (record.type == RECORD_COMPRESSED)
		start_unpacking(perf, record.body);
	else if (record.type == RECORD_COMPRESSED_PADDED)
		start_unpacking(perf, cursor_bytes(&cursor, cursor_number(&cursor, 8)));
	if (cursor.overrun)
		damaged(perf, "a record is too short for what it says it holds");
}

static void end_round(struct perf *perf)
{
	rounds_end(&perf->samples.rounds);
	perf->events_in_rounds = trace_events(perf->trace);
}

static bool is_between_rounds(const struct perf *perf)
{
	return perf->events_in_rounds == trace_events(perf->trace);
}

/* A stream does not give its size, but perf ends each round, and so the last one too. */
static bool is_whole_stream(const struct perf *perf)
{
	return perf->source->next == perf->source->end && perf->end_offset == UINT64_MAX &&
	       !perf->unread.length && (!perf->events_in_rounds || is_between_rounds(perf));
}

static inline void read_record(struct perf *perf, struct record record)
{
	if ((record.type < RECORD_ATTRIBUTE && record.type != PERF_RECORD_LOST_SAMPLES) ||
	    record.type == RECORD_FINISHED_ROUND)
		hold_records(perf, record_span(record));
	if (record.size < RECORD_HEADER_BYTES || !record.type || record.type >= RECORD_IMPOSSIBLE)
		damaged(perf, "a record's size or type is impossible");
	else if (record.type == RECORD_FINISHED_ROUND)
		end_round(perf);
	else if (record.type == PERF_RECORD_LOST_SAMPLES && (record.misc & MISC_LOST_SAMPLES_BPF))
		return;
	else if (record.type >= RECORD_ATTRIBUTE && !perf->unpacking)
		read_outer_record(perf, record);
	else if (!samples_read(&perf->samples, record))
		damaged(perf, "a record does not fit its event's description");
}

/* Returns how many bytes of samples the records started with. */
static size_t read_samples(struct perf *perf, struct span records)
{
	records.length = samples_read_many(&perf->samples, records);
	hold_records(perf, records);
	return records.length;
}

static void step_unpacked(struct perf *perf)
{
	perf->unread = span_after(perf->unread, read_samples(perf, perf->unread));
	if (perf->samples.rounds.taking)
		return;

	struct record record = record_peek(perf->unread);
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
	struct span unread =
		span_clip(source_unread(source), perf->end_offset - source_offset(source));

	source->next += read_samples(perf, unread);
	if (perf->samples.rounds.taking)
		return true;

	struct record record = record_peek(source_unread(source));

	perf->offset = source_offset(source);
	if (perf->offset >= perf->end_offset) {
		end_records(perf, true);
	} else if (span_starts_with(source_unread(source), PERF_MAGIC)) {
		refuse_joined(perf, perf->offset);
	} else if (record.size > perf->end_offset - perf->offset) {
		damaged(perf, "a record runs past the end of the records");
	} else if (record.size <= source_unread(source).length) {
		source->next += record.size;
		read_record(perf, record);
	} else if (source_refill_or_lag(source)) {
		/* perf ends no round while nothing happens, so the last one would wait for ever. */
		if (perf->trace->wants_promptness && source_is_silent(source) &&
		    is_between_rounds(perf))
			rounds_end_all(&perf->samples.rounds);
		return false;
	} else if (source->finished && source_unread(source).length < record.size) {
		end_records(perf, source->interrupted || is_whole_stream(perf));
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

static void take_events(struct samples *samples, struct batch *batch)
{
	size_t first = batch->count;

	rounds_take(&samples->rounds, batch);
	if (samples->has_stacks)
		perf_chains_place(&samples->chains, batch, first);
}

static void perf_fill(void *self, struct batch *batch)
{
	struct perf *perf = self;
	struct rounds *rounds = &perf->samples.rounds;

	while (!perf->trace->error.status && (rounds->taking || !perf->ended)) {
		if (rounds->taking)
			take_events(&perf->samples, batch);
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
