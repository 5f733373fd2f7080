/* A long list of numbers, kept deflated. emit/page/decode.js reads it back. */
#ifndef EMIT_TIMELINE_COLUMN_H
#define EMIT_TIMELINE_COLUMN_H

#include <stdio.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/units.h"

#define PLANES 3

struct plane {
	bool deflating;
	z_stream deflater;
	ARRAY(uint8_t) packed;
	size_t pending_length;
	uint8_t pending[16384];
};

/* Zero it to start. */
struct column {
	struct plane planes[PLANES];
};

/* Numbers near zero take the least room. */
void column_put(struct column *column, int64_t value);

/* Stores a time or duration, which may be UNKNOWN, as its distance from the reader's guess. */
void column_put_near(struct column *column, int64_t ns, int64_t guess_ns);

/* The text's bytes, and a zero after them. */
void column_put_text(struct column *column, const char *text);

/* Ends the column, and writes its planes in base64, with a space after each. */
void column_write(struct column *column, FILE *stream);

void column_release(struct column *column);

#endif
