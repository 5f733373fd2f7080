/* Streams the events out of a file in Chrome's JSON format, and reads on after one that is bad. */
#ifndef PARSE_COMPUTE_CHROME_H
#define PARSE_COMPUTE_CHROME_H

#include "parse/io/source.h"
#include "parse/trace.h"

enum chrome_text {
	CHROME_PHASE,
	CHROME_CATEGORY,
	CHROME_NAME,
	CHROME_ARGUMENT_NAME,
	CHROME_TEXTS,
};

enum chrome_number {
	CHROME_START_NS,
	CHROME_DURATION_NS,
	CHROME_PID,
	CHROME_TID,
	CHROME_DEVICE,
	CHROME_STREAM,
	CHROME_CORRELATION,
	CHROME_NUMBERS,
};

/* What an event lacks is empty, or UNKNOWN. */
struct chrome_event {
	struct span texts[CHROME_TEXTS];
	int64_t numbers[CHROME_NUMBERS];
};

/* All that these are given is lent for the call. */
struct chrome_handler {
	/* False if the event cannot be used, which is then counted as malformed. */
	bool (*event)(void *self, const struct chrome_event *event);
	/* A string or a number outside the events, with the key that it has at the top level. */
	void (*property)(void *self, struct span key, struct span value);
	/* Bytes that are no JSON. `event` is what was read of it, or NULL outside the events. */
	void (*skipped)(void *self, const struct chrome_event *event, struct span bytes);
};

struct chrome;

/* Reads ahead as far as it needs to. The files of --json and --perfetto are not such inputs. */
bool chrome_begins(struct source *source);

/* A hint for text that seems to have such events, but does not begin as a profile; or NULL. */
const char *chrome_misfit(struct span start);

/* Borrows its arguments. */
struct chrome *chrome_new(struct source *source, struct trace *trace,
			  const struct chrome_handler *handler, void *self);

/* Reads some more. False at the end, or with the trace's error set. */
bool chrome_read(struct chrome *chrome);

void chrome_free(struct chrome *chrome);

#endif
