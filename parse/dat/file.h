/* The bytes of a trace.dat. No offset or size in it is trusted. */
#ifndef PARSE_DAT_FILE_H
#define PARSE_DAT_FILE_H

#include "base/bytes.h"
#include "parse/io/source.h"
#include "parse/trace.h"

struct dat_file {
	struct source *source;
	struct trace *trace;
	uint64_t size;
	struct unpacker *unpacker; /* NULL unless the file names a compression */
	struct bytes packed;
};

/* Set the trace's error, and return false. */
bool dat_damaged(const struct dat_file *file, uint64_t offset, const char *what);
bool dat_cut_short(const struct dat_file *file);

static inline bool dat_holds(const struct dat_file *file, uint64_t offset, uint64_t size)
{
	return offset <= file->size && size <= file->size - offset;
}

/* How many bytes the file has from `offset` on. */
static inline uint64_t dat_bytes_from(const struct dat_file *file, uint64_t offset)
{
	return offset < file->size ? file->size - offset : 0;
}

/* These replace what `bytes` holds, and add a margin, or set the trace's error. */
bool dat_read(const struct dat_file *file, uint64_t offset, uint64_t size, struct bytes *bytes);

/* Takes a compressed block of at most `limit` bytes, and moves `*offset` past it. */
bool dat_unpack(struct dat_file *file, uint64_t *offset, size_t limit, struct bytes *bytes);

void dat_file_release(struct dat_file *file);

#endif
