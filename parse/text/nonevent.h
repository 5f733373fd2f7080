/* Lines that are no event: signs of loss, perf's messages, and events that cannot be read. */
#ifndef PARSE_TEXT_NONEVENT_H
#define PARSE_TEXT_NONEVENT_H

#include "parse/trace.h"

enum nonevent_kind {
	NONEVENT_OTHER,
	NONEVENT_MESSAGE, /* one of perf's, which may have landed within another line */
	NONEVENT_LOSS,	  /* just before here, or at `time_ns` if that is known */
	NONEVENT_LOSS_ANYWHERE,
	NONEVENT_DAMAGED_EVENT,
};

struct nonevents;

struct nonevents *nonevents_new(struct trace *trace);

/* Counts the events that the line reports as lost. */
enum nonevent_kind nonevents_read(struct nonevents *nonevents, struct span line, int64_t *time_ns);

/* Notes a known event that was printed without its fields. */
void nonevents_note_no_payload(struct nonevents *nonevents);

/* If the lines show why the input cannot be read, sets that as the trace's error. */
void nonevents_explain(const struct nonevents *nonevents);

void nonevents_free(struct nonevents *nonevents);

#endif
