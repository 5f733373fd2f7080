/*
 * Recognises a line by regular expression: what precedes an event's payload in any form that perf,
 * trace-cmd or tracefs print, and the lines that are no event, such as signs of loss.
 */
#ifndef PARSE_TEXT_SHAPE_H
#define PARSE_TEXT_SHAPE_H

#include "parse/trace.h"

struct shapes;

struct header {
	struct span task; /* all before the time */
	struct span time;
	struct span name;    /* without its system */
	struct span payload; /* from just after the name's colon */
	bool from_perf;	     /* only perf prints the system */
};

struct shapes *shapes_new(struct trace *trace);

/* False if the line has no time followed by an event's name. */
bool shapes_read_header(struct shapes *shapes, struct span line, struct header *header);

/* The CPU in a line's start, which ends with the time. MAX_CPUS if it has none. */
uint32_t shape_cpu_before(struct span start);

/* Sets the CPU and the context, from all that precedes a line's time. */
void shape_read_origin(struct span start, struct event *event);

/* NULL if the header names no task. */
const struct task *shapes_read_task(struct shapes *shapes, const struct header *header);

enum nonevent_kind {
	NONEVENT_OTHER,
	NONEVENT_MESSAGE, /* one of perf's, which may have landed within another line */
	NONEVENT_LOSS,	  /* just before here, or at `time_ns` if that is known */
	NONEVENT_LOSS_ANYWHERE,
	NONEVENT_DAMAGED_EVENT,
};

/* Counts the events that the line reports as lost. */
enum nonevent_kind shapes_read_nonevent(struct shapes *shapes, struct span line, int64_t *time_ns);

/* For a last line that is no event: whether it looks like the start of one. */
bool shapes_is_cut_header(struct shapes *shapes, struct span line);

/* Notes a known event that was printed without its fields. */
void shapes_note_no_payload(struct shapes *shapes);

/* If the lines show why the input cannot be read, sets that as the trace's error. */
void shapes_explain(const struct shapes *shapes);

void shapes_free(struct shapes *shapes);

#endif
