/* Decodes an FtraceEventBundle, which has the events of one CPU for some time, in three lists. */
#ifndef PARSE_PERFETTO_BUNDLE_H
#define PARSE_PERFETTO_BUNDLE_H

#include "base/units.h"
#include "parse/perfetto/blocked.h"
#include "parse/perfetto/payloads.h"
#include "parse/perfetto/threads.h"

/* The time of a list that has ended. */
#define NO_MORE_NS INT64_MAX

/* The fields of CompactSched go up to this number. */
#define COMPACT_FIELDS 13

/* Zero it to start, and set `rounds`, `payloads.trace` and `reasons.stacks`. */
struct bundle {
	struct rounds *rounds;
	struct payloads payloads;
	struct blocked_reasons reasons;

	uint32_t cpu;
	bool follows_loss;	   /* in the kernel's buffer */
	bool has_errors;	   /* Perfetto has skipped what it could not parse */
	int64_t previous_end_ns;   /* of this CPU's previous bundle; UNKNOWN if it does not say */
	bool previous_end_is_kept; /* or else, that event may have been filtered out */
	int64_t last_ns;	   /* of the last event that was read; 0 before the first */

	/* Each list's next event. */
	int64_t event_ns, switch_ns, waking_ns;
	int32_t tid;
	struct wire_field payload;

	struct wire events, columns[COMPACT_FIELDS];
	ARRAY(struct span) comms;
};

/* Adds nothing to the rounds yet. `message` is borrowed until the last event has been read. */
void bundle_open(struct bundle *bundle, struct wire message);

/* The time of the next event, or NO_MORE_NS. */
static inline int64_t bundle_next_ns(const struct bundle *bundle)
{
	return min_ns(bundle->event_ns, min_ns(bundle->switch_ns, bundle->waking_ns));
}

/* Adds events to the rounds, as long as they have room. */
void bundle_read(struct bundle *bundle, struct running *running);

void bundle_release(struct bundle *bundle);

#endif
