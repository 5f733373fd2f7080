/* The input's bytes, through one buffer, with gzip and zstd undone. */
#ifndef PARSE_IO_SOURCE_H
#define PARSE_IO_SOURCE_H

#include "base/error.h"
#include "base/span.h"

/* The most that can be unread at once, and so the longest line. */
#define SOURCE_CAPACITY ((size_t)1 << 20)

/* This much before and after the unread bytes may be read too, so that vectors need no bounds. */
#define SOURCE_MARGIN 512

struct unpacker;

struct source {
	char *next, *end;    /* the unread bytes, which the reader may change; *end is '\n' */
	bool finished;	     /* nothing follows `end` */
	bool cut_short;	     /* compressed data stopped in the middle */
	bool interrupted;    /* by Ctrl-C, so the input may end within a line or a record */
	uint64_t bytes_read; /* before decompression */

	int fd;
	bool regular;
	const char *name;
	struct error *error;
	char *buffer;
	uint64_t end_offset;
	int64_t file_start; /* where in the file the input began */
	uint64_t first_size;
	bool owns_fd;
	struct unpacker *unpacker;
	char *mapping; /* NULL unless a large file is mapped instead of read */
	uint64_t mapped_offset;

	/* For an input that is being written meanwhile. */
	bool never_blocks, may_lag, lags;
	int64_t waited_ns, silent_ns;
	int64_t stop_ns; /* after Ctrl-C, when to give up on the rest; 0 before */
};

/* Reads enough to see whether the input is compressed. `fd`, `name` and `error` are borrowed. */
void source_init(struct source *source, int fd, const char *name, struct error *error);

/* Adds bytes after the unread ones, which may move. False at the end or on an error. */
bool source_refill(struct source *source);

/* Refills until `length` bytes are unread, if the input has them. */
bool source_need(struct source *source, size_t length);

/* Passes over `length` bytes. False if the input ends first. */
bool source_skip(struct source *source, uint64_t length);

/*
 * Refills, unless so much time has gone in waiting since it last returned true that the writer must
 * be live. It then returns true, and the caller shows what it has before it reads on.
 */
bool source_refill_or_lag(struct source *source);

/* Whether a live writer has had nothing to add for some time. */
bool source_is_silent(const struct source *source);

static inline bool source_can_seek(const struct source *source)
{
	return source->regular && !source->unpacker;
}

/* Lets source_seek() work on the rest of a pipe or of compressed data, through an unnamed file. */
bool source_make_seekable(struct source *source);
bool source_seek(struct source *source, uint64_t offset);

/* Leaves the unread bytes alone. False, with the error set, if the file lacks any of these. */
bool source_read_at(struct source *source, uint64_t offset, char *into, size_t length);

/* Before decompression; 0 for a pipe. */
uint64_t source_size(const struct source *source);

/* Sets the error if the file has shrunk since it was opened. */
void source_check_size(struct source *source);

static inline struct span source_unread(const struct source *source)
{
	return span_between(source->next, source->end);
}

/* For each line or record: the processor's own prefetching stops at the end of every page. */
static inline void source_prefetch(const char *at)
{
	__builtin_prefetch(at + 2048);
	__builtin_prefetch(at + 2048 + 64);
}

/* Of the next byte, after decompression. */
static inline uint64_t source_offset(const struct source *source)
{
	return source->end_offset - source_unread(source).length;
}

void source_release(struct source *source);

#endif
