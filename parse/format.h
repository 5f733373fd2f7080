/* A kind of input that turns into events. */
#ifndef PARSE_FORMAT_H
#define PARSE_FORMAT_H

#include "parse/event.h"
#include "parse/io/source.h"
#include "parse/trace.h"

struct format {
	/* Borrows both. Any failure, here or later, is the trace's error. */
	void *(*open)(struct source *source, struct trace *trace);
	/* Adds events until the batch is full, the source lags (`live`) or it ends (`last`). */
	void (*fill)(void *self, struct batch *batch);
	void (*close)(void *self);
};

extern const struct format text_format, perf_format, dat_format, perfetto_format;

/* These give no events, and fill the trace's profile instead. */
extern const struct format kineto_format, database_format;

/* Whether any line is that of an event, even one that cannot be read. It may change the bytes. */
bool text_has_event_line(char *bytes, size_t length, struct trace *trace);

#endif
