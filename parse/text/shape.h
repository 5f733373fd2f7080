/* Recognises what precedes a line's payload, in any form that perf, trace-cmd or tracefs print. */
#ifndef PARSE_TEXT_SHAPE_H
#define PARSE_TEXT_SHAPE_H

#include "parse/catalog.h"

struct shapes;

struct header {
	struct span task; /* all before the time */
	struct span time;
	struct span name;    /* without its system */
	struct span payload; /* from just after the name's colon */
	bool from_perf;	     /* only perf prints the system */
};

struct shapes *shapes_new(void);

/* False if the line has no time followed by an event's name. */
bool shapes_read_header(struct shapes *shapes, struct span line, struct header *header);

/* NULL if the header names no task. */
const struct task *shapes_read_task(struct shapes *shapes, const struct header *header,
				    struct catalog *catalog);

void shapes_free(struct shapes *shapes);

#endif
