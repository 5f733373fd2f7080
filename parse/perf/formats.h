/* The layouts of the tracepoints in a perf.data, resolved once to offsets. */
#ifndef PARSE_PERF_FORMATS_H
#define PARSE_PERF_FORMATS_H

#include "parse/driver/decode.h"

struct binary_field {
	enum field field;
	enum {
		BINARY_NUMBER,
		BINARY_TEXT,	      /* in place; with a size of 0, to the end */
		BINARY_DYNAMIC_TEXT,  /* a length and an offset, from the start */
		BINARY_RELATIVE_TEXT, /* the same, from after the field */
	} form;
	uint32_t offset, size;
};

struct tracepoint {
	char *name;
	const struct event_type *type; /* NULL if it is only counted */
	uint32_t present, least_bytes;
	size_t count;
	struct binary_field fields[FIELD_COUNT];
};

/* `formats` maps an id to its tracepoint. These return false if the bytes are damaged. */
bool formats_read_tracing_data(struct map *formats, struct span data);
bool formats_read_one(struct map *formats, struct span text);
void formats_release(struct map *formats);

/* False if the record is too short for its layout. */
bool tracepoint_read_fields(const struct tracepoint *tracepoint, struct span raw,
			    struct fields *fields);

#endif
