/* What a Perfetto trace says about its own recording: the configuration, and totals of losses. */
#ifndef PARSE_PERFETTO_SESSION_H
#define PARSE_PERFETTO_SESSION_H

#include "parse/perfetto/cpus.h"
#include "parse/perfetto/packets.h"

#define CONTENT_KINDS 10

/* Zero it to start, and set `cpus`. */
struct session {
	struct cpus *cpus;
	bool records_processes;	  /* so a process tree is to come */
	bool writes_periodically; /* and not all of one writer's packets before another's */
	uint64_t ftrace_buffer;
	struct map configured; /* the types of the events that were asked for, by their addresses */

	uint64_t lost_at_start, lost_at_end; /* by the kernel */
	bool has_parse_errors, has_overwritten, has_discarded;
	bool has_service_events, has_open_read, has_whole_read;
	uint64_t content[CONTENT_KINDS]; /* packets of the kinds that we do not read */
};

void session_see_packet(struct session *session, const struct packet *packet);

/* Adds the losses that no bundle has shown. Returns false if the end of the trace is missing. */
bool session_finish(struct session *session);

void session_release(struct session *session);

#endif
