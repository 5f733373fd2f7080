/* The layouts of the tracepoints in a perf.data or a trace.dat, resolved once to offsets. */
#ifndef PARSE_BINARY_FORMATS_H
#define PARSE_BINARY_FORMATS_H

#include "parse/binary/cursor.h"
#include "parse/driver/prototype.h"
#include "parse/trace.h"

/* Starts a trace.dat, and the section of a perf.data that holds the layouts. */
#define DAT_MAGIC "\x17\x08\x44tracing"

#define SELECTOR_FIELDS 4

struct binary_field {
	enum field_id field;
	enum {
		BINARY_NUMBER,
		BINARY_TEXT,	      /* in place; with a size of 0, to the end */
		BINARY_DYNAMIC_TEXT,  /* a length and an offset, from the start */
		BINARY_RELATIVE_TEXT, /* the same, from after the field */
	} form;
	uint32_t offset, size;
	bool only_if_long;
};

struct tracepoint {
	char *name;
	const struct event_type *type; /* NULL if it is only counted */
	uint64_t present;
	uint32_t least_bytes;
	size_t count;
	struct binary_field fields[FIELD_COUNT];
	/* A plain one has only a few numbers, each read as a whole word under a mask. */
	bool plain;
	struct masked_word {
		uint32_t offset;
		uint64_t mask;
	} copied[FIELD_HANDLE], selectors[SELECTOR_FIELDS];
	struct prototypes prototypes;
};

/* Zero it to start, and set `trace`. */
struct formats {
	struct trace *trace;
	struct map by_id;
	struct pattern *well_formed;
};

/* These return false if the bytes are damaged. */
bool formats_read_tracing_data(struct formats *formats, struct span data);
bool formats_read_one(struct formats *formats, struct span text);
void formats_release(struct formats *formats);

bool tracepoint_decode_fully(const struct tracepoint *tracepoint, struct span raw,
			     struct catalog *catalog, struct event *event);
bool tracepoint_decode_and_learn(struct tracepoint *tracepoint, struct span raw, uint64_t selector,
				 struct catalog *catalog, struct event *event);

static inline uint64_t word_in(struct span raw, struct masked_word word)
{
	return number_at(raw.at + word.offset, 8) & word.mask;
}

/* From common_flags, in which a hard interrupt, a soft one and an NMI each have a bit. */
static inline uint32_t tracepoint_origin(uint8_t common_flags)
{
	return common_flags & (0x08 | 0x10 | 0x40) ? EVENT_IN_INTERRUPT : EVENT_IN_TASK;
}

static inline void tracepoint_set_origin(struct span raw, uint32_t cpu, struct event *event)
{
	event->cpu = cpu_or_unknown(cpu);
	event->flags |= tracepoint_origin((uint8_t)raw.at[2]);
}

/* Sets all but the time and the task; false if damaged. May read a word past the end of `raw`. */
static inline bool tracepoint_decode(struct tracepoint *tracepoint, struct span raw,
				     struct catalog *catalog, struct event *event)
{
	uint64_t selector = 0, all_bits = 0;

	if (raw.length < tracepoint->least_bytes)
		return false;
	for (size_t i = 0; i < SELECTOR_FIELDS; i++) {
		uint64_t value = word_in(raw, tracepoint->selectors[i]);

		selector = selector << 16 | value;
		all_bits |= value;
	}
	if (!tracepoint->plain || all_bits > UINT16_MAX)
		return tracepoint_decode_fully(tracepoint, raw, catalog, event);
	if (!prototypes_apply(&tracepoint->prototypes, selector, catalog, event))
		return tracepoint_decode_and_learn(tracepoint, raw, selector, catalog, event);
	event->gpu.ctx = word_in(raw, tracepoint->copied[FIELD_CTX]);
	event->gpu.seqno = (uint32_t)word_in(raw, tracepoint->copied[FIELD_SEQNO]);
	event->gpu.global_seqno = (uint32_t)word_in(raw, tracepoint->copied[FIELD_GLOBAL_SEQNO]);
	return true;
}

#endif
