/* What reading a trace learns, beside its events. Read it only once the reader has stopped. */
#ifndef PARSE_TRACE_H
#define PARSE_TRACE_H

#include "base/strbuf.h"
#include "parse/compute/profile.h"
#include "parse/driver/decode.h"
#include "parse/stack/stacks.h"

#define MALFORMED_EXAMPLES 3

/*
 * A GPU's PMU cannot take samples itself, so this reads it, and is no part of a profile. Every 10
 * ms would keep step with a display, and might always miss the moments that tell the frequency.
 */
#define COUNTERS_TIMER "cpu-clock/period=9700000/"

struct event_count {
	char *name;
	const struct event_type *type;	    /* NULL for an event that is only counted */
	const struct counter_info *counter; /* NULL unless it is one of a GPU's PMU */
	uint64_t count;
	uint32_t keys; /* in its last payload, to tell a cut last line from a whole one */
};

struct trace {
	const char *name;
	bool wants_marks, wants_frames, wants_stacks, wants_timelines;
	const char *boundary_name; /* the event that bounds frames, without its system; or NULL */
	bool wants_promptness; /* flush when the input falls silent, at some risk to the order */
	bool is_live; /* so the trace is used while it is read, and no other thread reads it */
	struct flight *flight; /* borrowed; NULL unless the input is to be held */
	bool hides_text;       /* as a damaged line may be of a process that is not to be named */
	bool was_recorded;     /* by this run, so that its events were chosen well */
	bool kfd_was_open;     /* while this run recorded */
	const char *formats_folder; /* a tracefs, for a perf.data that lacks its event layouts */
	struct error error;
	struct catalog catalog;
	struct stacks stacks;
	struct compute_profile *profile; /* NULL unless the input is one */
	struct event_type boundary_type;

	ARRAY(struct event_count *) counts;
	struct map counts_by_name;
	uint64_t listed_kinds; /* of the events that the recording says were on, fired or not */
	uint64_t lines, malformed_lines, lost_events;
	struct {
		uint64_t line;
		char *text;
	} malformed[MALFORMED_EXAMPLES];
	bool overwritten;    /* ftrace's ring buffers wrapped */
	bool has_wrong_time; /* among the malformed lines */
	bool cut_short;
	uint64_t cut_offset;
	struct coverage coverage;
	struct cpu_set cpus;
	struct strbuf other_content; /* what the input holds beside events, as a list */
	const char *json_hint;	     /* for text that may turn out to have no events; or NULL */
	const char *recording_hint;  /* how the input's own recorder gets requests; or NULL */
	char kernel[65];	     /* its release, or empty if the recording does not say */
};

/* `name` is borrowed. */
struct trace *trace_new(const char *name);

/* As the events of this name are to be decoded; NULL for those that are only counted. */
const struct event_type *trace_type_of(struct trace *trace, struct span name);

/* `name` comes without its system. The result belongs to the trace and never moves. */
struct event_count *trace_event_count(struct trace *trace, struct span name);

/* Whether events of this type are decoded, and not only counted. `type` may be NULL in both. */
bool trace_wants(const struct trace *trace, const struct event_type *type);
void trace_list_event(struct trace *trace, const struct event_type *type);

static inline bool trace_wants_origin(const struct trace *trace, const struct event *event)
{
	return trace->wants_frames && event_has_origin(event->kind);
}

/* Makes the input a compute profile, which the trace owns. */
struct compute_profile *trace_profile(struct trace *trace);

uint64_t trace_events(const struct trace *trace);
void trace_set_kernel(struct trace *trace, struct span release);
void trace_cut_short(struct trace *trace, uint64_t offset);
void trace_add_lost(struct trace *trace, uint64_t events);
void trace_add_malformed(struct trace *trace, uint64_t number, struct span line);

/* Accepts NULL. */
void trace_free(struct trace *trace);

/* The hint for JSON that was taken for text, where that applies, and else the usual one. */
static inline const char *trace_hint_or(const struct trace *trace, const char *usual)
{
	return trace->json_hint && !trace_events(trace) ? trace->json_hint : usual;
}

#endif
