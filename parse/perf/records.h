/* The records of which a perf.data is made. */
#ifndef PARSE_PERF_RECORDS_H
#define PARSE_PERF_RECORDS_H

#include <linux/perf_event.h>

#include "base/bytes.h"
#include "parse/binary/cursor.h"

#define PERF_MAGIC "PERFILE2"
#define PIPE_HEADER_BYTES 16
#define RECORD_HEADER_BYTES 8

enum perf_own_record {
	RECORD_ATTRIBUTE = 64,
	RECORD_UNUSED = 65, /* perf passes over it, so a stream has the kernel's symbols in these */
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE = 71,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED_PADDED = 83,
	RECORD_IMPOSSIBLE = 256,
};

#define KALLSYMS_MARK "kallsyms"

/* The recording service adds /proc/kallsyms to a perf.data, packed by zstd, and then this. */
struct kallsyms_trailer {
	uint64_t packed_size;
	char mark[sizeof(KALLSYMS_MARK) - 1];
};

struct record {
	uint32_t type;
	uint16_t misc;
	size_t size; /* that of a header, until the header is whole */
	struct span body;
};

static inline struct record record_peek(struct span bytes)
{
	if (bytes.length < RECORD_HEADER_BYTES)
		return (struct record){ .size = RECORD_HEADER_BYTES };

	size_t size = (size_t)number_at(bytes.at + 6, 2);

	return (struct record){ (uint32_t)number_at(bytes.at, 4),
				(uint16_t)number_at(bytes.at + 4, 2),
				size,
				{ bytes.at + RECORD_HEADER_BYTES, size - RECORD_HEADER_BYTES } };
}

/* False unless the bytes start with a whole record. */
static inline bool record_take(struct span *bytes, struct record *record)
{
	*record = record_peek(*bytes);
	if (record->size < RECORD_HEADER_BYTES || record->size > bytes->length)
		return false;
	*bytes = span_after(*bytes, record->size);
	return true;
}

static inline struct span record_span(struct record record)
{
	return (struct span){ record.body.at - RECORD_HEADER_BYTES, record.size };
}

/* Whether it tells of names, forks or mappings, which later samples need. */
static inline bool record_is_sideband(struct record record)
{
	return record.type == PERF_RECORD_COMM || record.type == PERF_RECORD_FORK ||
	       record.type == PERF_RECORD_EXIT || record.type == PERF_RECORD_MMAP ||
	       record.type == PERF_RECORD_MMAP2;
}

/* Adds a record whose body is in two parts, unless that is too long for one. */
void record_add(struct bytes *records, uint32_t type, uint16_t misc, struct span head,
		struct span tail);

/* Adds the kernel's packed symbols, in as many records as they need. */
void records_add_kallsyms(struct bytes *records, struct span packed);

/* The part of those symbols that the record holds; empty if it is another. */
struct span record_kallsyms(struct record record);

#endif
