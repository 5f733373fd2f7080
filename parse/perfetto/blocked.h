/*
 * Android's sched_blocked_reason names the kernel function in which a thread sleeps
 * uninterruptibly. Perfetto replaces its address with a number, which a packet's interned data maps
 * to a symbol.
 */
#ifndef PARSE_PERFETTO_BLOCKED_H
#define PARSE_PERFETTO_BLOCKED_H

#include "parse/binary/rounds.h"
#include "parse/perfetto/packets.h"
#include "parse/stack/stacks.h"

/* Zero it to start, and set `stacks`. */
struct blocked_reasons {
	struct stacks *stacks;
	struct map functions; /* by their numbers; the names belong to `stacks` */
	uint32_t sequence;    /* which gave those numbers */
	bool is_in_sequence;  /* the latest packet is of that sequence */
};

/* Call this for each packet, before its events are read. */
void blocked_reasons_see_packet(struct blocked_reasons *reasons, const struct packet *packet);

/* Adds the stack of the sleep, unless the trace has no symbol for its function. */
void blocked_reasons_read(struct blocked_reasons *reasons, struct rounds *rounds, int64_t time_ns,
			  struct wire event);

void blocked_reasons_release(struct blocked_reasons *reasons);

#endif
