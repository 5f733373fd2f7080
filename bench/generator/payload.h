/* A tracepoint's record as the payload of one of Perfetto's FtraceEvents. */
#ifndef BENCH_GENERATOR_PAYLOAD_H
#define BENCH_GENERATOR_PAYLOAD_H

#include "bench/generator/format.h"
#include "bench/generator/protobuf.h"

/* The numbers of a type's payload, and of each of its fields. */
struct payload {
	const struct probe *probe;
	bool is_generic; /* Perfetto has no number for it, so it gets one while it records */
	uint32_t number, field_numbers[MOST_FIELDS];
};

struct payload payload_of(const struct probe *probe);

void payload_add(struct buffer *out, const struct payload *payload, const struct record *record);

/* The older encoding of a generic event, in which every event names itself and its fields. */
void payload_add_with_names(struct buffer *out, const struct record *record);

/* Adds a generic event's descriptor to a bundle. */
void payload_describe(struct buffer *out, const struct payload *payload);

#endif
