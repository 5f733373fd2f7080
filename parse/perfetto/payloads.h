/*
 * Ties the fields of an ftrace event's payload to the keys of the drivers' tables. Perfetto has
 * numbers for some events, and describes any other in the trace itself.
 */
#ifndef PARSE_PERFETTO_PAYLOADS_H
#define PARSE_PERFETTO_PAYLOADS_H

#include "parse/perfetto/wire.h"
#include "parse/trace.h"

/* No event that we decode has fields beyond this number. */
#define MAX_FIELDS 64

/* The payloads of FtraceEvent that are read for more than the drivers' tables. */
enum payload {
	PAYLOAD_SWITCH = 4,
	PAYLOAD_BLOCKED_REASON = 18,
	PAYLOAD_WAKING = 20,
	PAYLOAD_NEW_TASK = 235,
	PAYLOAD_RENAME = 236,
	PAYLOAD_GENERIC = 327,
};

struct payload_layout {
	struct event_count *counted;
	const struct event_type *type; /* NULL if it is only counted */
	bool names_task;
	const struct key *keys[MAX_FIELDS]; /* by the field's number; NULL if it is of no use */
};

/* Zero it to start, and set `trace`. */
struct payloads {
	struct trace *trace;
	struct map by_number; /* borrowed from `by_names` */
	struct map by_names;
};

/* Takes a bundle's GenericEventDescriptor. */
void payloads_describe(struct payloads *payloads, struct wire descriptor);

const struct payload_layout *payloads_add_numbered(struct payloads *payloads, uint32_t number);

static inline const struct payload_layout *payloads_find(struct payloads *payloads, uint32_t number)
{
	const struct payload_layout *layout = map_get(&payloads->by_number, number, 0);

	return layout ? layout : payloads_add_numbered(payloads, number);
}

/* Gives the payload's layout, and unless that is only counted, its fields. */
const struct payload_layout *payloads_read(struct payloads *payloads,
					   const struct wire_field *payload, struct fields *fields);

void payloads_release(struct payloads *payloads);

#endif
