/* Lines that are no event: signs of loss, perf's messages, and events that cannot be read. */
#ifndef PARSE_TEXT_STRAY_H
#define PARSE_TEXT_STRAY_H

#include "parse/trace.h"

enum stray_kind {
	STRAY_OTHER,
	STRAY_MESSAGE, /* one of perf's, which may have landed within another line */
	STRAY_LOSS,    /* just before here, or at `time_ns` if that is known */
	STRAY_LOSS_ANYWHERE,
	STRAY_DAMAGED_EVENT,
};

struct strays;

struct strays *strays_new(struct trace *trace);

/* Counts the events that the line reports as lost. */
enum stray_kind strays_read(struct strays *strays, struct span line, int64_t *time_ns);

/* Notes a known event that was printed without its fields. */
void strays_note_no_payload(struct strays *strays);

/* If the lines show why the input cannot be read, sets that as the trace's error. */
void strays_explain(const struct strays *strays);

void strays_free(struct strays *strays);

#endif
