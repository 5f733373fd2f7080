/* A flight recorder: the last stretch of the input, packed in memory, to be written again. */
#ifndef PARSE_FLIGHT_FLIGHT_H
#define PARSE_FLIGHT_FLIGHT_H

#include <stdio.h>

#include "base/bytes.h"

struct chunk {
	int64_t first_ns, last_ns; /* of its events; the first is later if it has none */
	struct bytes bytes;	   /* packed, but for those of the open chunk */
	size_t size;		   /* before they were packed */
	struct bytes sideband;
};

/* Zero it to start. */
struct flight {
	enum {
		FLIGHT_OF_NOTHING,
		FLIGHT_OF_TEXT,
		FLIGHT_OF_PERF
	} kind;
	size_t time_offset;    /* within one of perf's samples, from its start */
	struct bytes header;   /* what every part must start with */
	struct bytes sideband; /* of the chunks that have gone */
	size_t compacted_bytes;
	ARRAY(struct chunk) chunks;
	struct chunk open;
	size_t held_bytes;
	int64_t gone_ns; /* events up to this time may be missing */
	void *packer;
};

void flight_add_header(struct flight *flight, struct span bytes);

/* Whole lines, whose events lie between the two times. */
void flight_add_lines(struct flight *flight, struct span lines, int64_t first_ns, int64_t last_ns);

/* Whole records of the kernel's, or the end of a round. */
void flight_add_records(struct flight *flight, struct span records);

void flight_forget(struct flight *flight, int64_t before_ns);

/* Writes a recording that has at least all the events between the two times. */
void flight_write(const struct flight *flight, int64_t from_ns, int64_t to_ns, FILE *stream);

void flight_release(struct flight *flight);

#endif
