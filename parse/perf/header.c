#include "parse/perf/header.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/document.h"
#include "parse/perf/cursor.h"

#define PIPE_HEADER_BYTES 16
#define FILE_HEADER_BYTES 104
#define SECTION_BYTES 16
#define MAX_ATTRIBUTE_BYTES 4096
#define MAX_TRACING_DATA_BYTES (UINT64_C(64) << 20)

#define FEATURE_TRACING_DATA 1
#define FEATURE_DIR_FORMAT 24

struct section {
	uint64_t offset, size;
};

bool header_report_damage(struct trace *trace, uint64_t offset, const char *what)
{
	return error_no_answer(&trace->error, "damaged_input",
			       "%s is damaged at offset %" PRIu64 " (0x%" PRIx64 "): %s\n"
			       "hint: copy or record it again; head -c %" PRIu64
			       " keeps what is whole of a recording made with -o -",
			       trace->name, offset, offset, what, offset);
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

bool header_read_tracing_data(struct source *source, struct samples *samples, uint64_t size)
{
	uint64_t offset = source_offset(source);
	ARRAY(char) data = { 0 };

	while (data.count < size && size <= MAX_TRACING_DATA_BYTES && source_need(source, 1)) {
		size_t length = source_unread(source).length < size - data.count
					? source_unread(source).length
					: (size_t)(size - data.count);

		ARRAY_RESERVE(data, data.count + length);
		memcpy(data.items + data.count, source->next, length);
		data.count += length;
		source->next += length;
	}

	/* The layouts come early in the section, so one that is cut short may still hold them. */
	bool cut = data.count < size && size <= MAX_TRACING_DATA_BYTES;
	bool good =
		data.count && formats_read_tracing_data(&samples->formats,
							(struct span){ data.items, data.count });

	free(data.items);
	if (cut)
		trace_cut_short(samples->trace, source_offset(source));
	return good || cut ||
	       header_report_damage(samples->trace, offset, "the events' layouts cannot be read");
}

static bool read_attributes(struct source *source, struct samples *samples, struct section list,
			    uint64_t entry_bytes)
{
	char entry[MAX_ATTRIBUTE_BYTES];

	if (entry_bytes <= SECTION_BYTES || entry_bytes > sizeof(entry) || !list.size ||
	    list.size % entry_bytes)
		return header_report_damage(samples->trace, PIPE_HEADER_BYTES,
					    "the size of the event list is impossible");
	for (uint64_t done = 0; done < list.size; done += entry_bytes) {
		struct span bytes = read_at(source, list.offset + done, entry_bytes);

		if (!bytes.at)
			return header_report_damage(samples->trace, list.offset + done,
						    "the file is cut short within its event list");

		struct cursor cursor = { { memcpy(entry, bytes.at, bytes.length), bytes.length },
					 false };
		struct span attr = cursor_bytes(&cursor, entry_bytes - SECTION_BYTES);
		struct section section = take_section(&cursor);
		struct span ids = read_at(source, section.offset, section.size);

		if (!ids.at || !samples_add_attribute(samples, attr, ids))
			return header_report_damage(samples->trace, list.offset + done,
						    "an event's description is impossible");
	}
	return true;
}

static void read_formats_from_tracefs(struct samples *samples)
{
	for (const struct event_type *type = NULL; (type = decode_next(type));) {
		char *path = memory_printf("%s/events/%s/%s/format", samples->trace->formats_folder,
					   type->system, type->name);
		struct error missing = { 0 };
		size_t length;
		char *text = document_read(path, &length, &missing);

		if (text && !formats_read_one(&samples->formats, (struct span){ text, length }))
			error_trouble(&samples->trace->error,
				      "the layout of %s in %s cannot be read", type->name,
				      samples->trace->formats_folder);
		free(text);
		free(path);
	}
}

/* A table of sections follows the records, one for each feature whose bit is set. */
static bool read_features(struct source *source, struct samples *samples, uint64_t table_offset,
			  uint64_t features)
{
	uint64_t count = (uint64_t)__builtin_popcountll(features), file_end;
	struct cursor table = { read_at(source, table_offset, count * SECTION_BYTES), false };
	struct section tracing = { 0 }, last = { 0 };

	for (uint32_t bit = 0; table.rest.at && bit < 64; bit++) {
		if (features >> bit & 1)
			last = take_section(&table);
		tracing = bit == FEATURE_TRACING_DATA && (features >> bit & 1) ? last : tracing;
	}
	file_end = source_size(source);
	if (!table.rest.at || last.offset > file_end || last.size > file_end - last.offset)
		trace_cut_short(samples->trace, file_end);
	return !tracing.size || tracing.offset >= file_end ||
	       !source_seek(source, tracing.offset) ||
	       header_read_tracing_data(source, samples, tracing.size);
}

static bool read_file_header(struct source *source, struct samples *samples, uint64_t *end_offset)
{
	struct trace *trace = samples->trace;

	if (!source_make_seekable(source))
		return false;

	struct cursor cursor = {
		read_at(source, PIPE_HEADER_BYTES, FILE_HEADER_BYTES - PIPE_HEADER_BYTES), false
	};

	if (!cursor.rest.at)
		return header_report_damage(trace, source_size(source),
					    "the file is cut short within its header");

	uint64_t entry_bytes = cursor_number(&cursor, 8);
	struct section attributes = take_section(&cursor), data = take_section(&cursor);

	take_section(&cursor);

	uint64_t features = cursor_number(&cursor, 8);

	if (features >> FEATURE_DIR_FORMAT & 1)
		return error_no_answer(
			&trace->error, "unsupported",
			"%s is part of a folder from perf record --threads\n"
			"hint: perf script --ns --show-lost-events -i FOLDER | trace2stats",
			trace->name);
	if (data.offset < FILE_HEADER_BYTES || data.offset > INT64_MAX / 4 ||
	    data.size > INT64_MAX / 4)
		return header_report_damage(trace, 40, "the place of the records is impossible");
	/* perf writes the size last, so a recording that was killed has none. */
	*end_offset = data.size ? data.offset + data.size : UINT64_MAX;
	if (!data.size)
		trace_cut_short(trace, source_size(source));
	if (!read_attributes(source, samples, attributes, entry_bytes) ||
	    (data.size && !read_features(source, samples, *end_offset, features)))
		return false;
	if (trace->cut_short && trace->formats_folder)
		read_formats_from_tracefs(samples);
	return source_seek(source, data.offset);
}

bool header_read(struct source *source, struct samples *samples, uint64_t *end_offset)
{
	uint64_t size = source_need(source, PIPE_HEADER_BYTES) ? number_at(source->next + 8, 8) : 0;

	*end_offset = UINT64_MAX;
	if (size == PIPE_HEADER_BYTES)
		return source_skip(source, PIPE_HEADER_BYTES);
	if (size < FILE_HEADER_BYTES || size > MAX_ATTRIBUTE_BYTES)
		return header_report_damage(samples->trace, 8,
					    "the header is cut short, or its size is impossible");
	return read_file_header(source, samples, end_offset);
}
