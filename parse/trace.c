#include "parse/trace.h"

#include <inttypes.h>
#include <stdlib.h>

#define MAX_EVENT_NAMES 8192
#define MAX_EXAMPLE_BYTES 160
#define NAMES_SHOWN 8

struct trace *trace_new(const char *name)
{
	struct trace *trace = memory_zeroed(sizeof(*trace));

	trace->name = name;
	trace->catalog.error = &trace->error;
	trace->catalog.version = 1;
	trace->coverage = (struct coverage){ UNKNOWN, UNKNOWN, UNKNOWN, false };
	return trace;
}

const struct event_type *trace_type_of(struct trace *trace, struct span name)
{
	const struct event_type *type = decode_find(name);

	for (const struct event_type *each = frame_events; trace->wants_frames && each->name;
	     each++)
		type = span_equals(name, each->name) ? each : type;
	if (trace->wants_timelines && span_equals(name, signal_with_timeline.name))
		type = &signal_with_timeline;
	if (!trace->boundary_name || !span_equals(name, trace->boundary_name))
		return type;
	trace->boundary_type = type ? *type : any_event;
	trace->boundary_type.flags |= EVENT_BOUNDS_FRAME;
	return &trace->boundary_type;
}

struct event_count *trace_event_count(struct trace *trace, struct span name)
{
	struct event_count *count = map_get(&trace->counts_by_name, span_hash(name), 0);

	if (count)
		return count;

	const struct event_type *type = trace_type_of(trace, name);

	if (!type && trace->counts.count >= MAX_EVENT_NAMES)
		name = span_of("(other)");
	count = map_obtain(&trace->counts_by_name, span_hash(name), 0, sizeof(*count));
	if (!count->name) {
		count->name = span_to_utf8(name);
		count->type = type;
		count->counter = decode_counter(name, &trace->catalog);
		ARRAY_PUSH(trace->counts) = count;
	}
	return count;
}

bool trace_wants(const struct trace *trace, const struct event_type *type)
{
	return type && (type->kind != EVENT_MARK || trace->wants_marks);
}

/* A job's own end says nothing of other fences, so it is not listed as a signal. */
void trace_list_event(struct trace *trace, const struct event_type *type)
{
	if (type && !event_is_for_frames(type->kind) &&
	    !(type->kind == EVENT_SIGNAL && (type->flags & EVENT_JOB)))
		trace->listed_kinds |= EVENT_BIT(type->kind);
}

uint64_t trace_events(const struct trace *trace)
{
	uint64_t events = 0;

	for (size_t i = 0; i < trace->counts.count; i++)
		events += trace->counts.items[i]->count;
	return events;
}

void trace_cut_short(struct trace *trace, uint64_t offset)
{
	if (!trace->cut_short)
		trace->cut_offset = offset;
	trace->cut_short = true;
}

void trace_add_lost(struct trace *trace, uint64_t events)
{
	uint64_t room = INT64_MAX - trace->lost_events;

	trace->lost_events += events < room ? events : room;
}

void trace_add_malformed(struct trace *trace, uint64_t number, struct span line)
{
	uint64_t index = trace->malformed_lines++;

	if (index >= MALFORMED_EXAMPLES)
		return;
	line = span_trim(line);
	if (line.length > MAX_EXAMPLE_BYTES)
		line.length = MAX_EXAMPLE_BYTES;
	trace->malformed[index].line = number;
	trace->malformed[index].text = span_to_utf8(line);
}

/* Whether the event is of the same driver, and the same version of it, as one that is there. */
static bool goes_with(const struct event_type *type, const struct event_type *present)
{
	if (type->kind == EVENT_FENCE_WAIT_BEGIN || type->kind == EVENT_FENCE_WAIT_END)
		return (present->flags & EVENT_JOB) && !strcmp(type->system, "dma_fence");
	return (present->flags & ~EVENT_BOUNDS_FRAME) == type->flags &&
	       !strcmp(present->system, type->system) &&
	       (present->decode == type->decode || !event_names_request(type->kind));
}

void trace_suggest_events(const struct trace *trace, uint32_t kinds, struct strbuf *list)
{
	for (const struct event_type *type = NULL; (type = decode_next(type));) {
		bool fits = false;

		for (size_t i = 0; (kinds & EVENT_BIT(type->kind)) && i < trace->counts.count;
		     i++) {
			const struct event_type *present = trace->counts.items[i]->type;

			fits |= present && event_names_request(present->kind) &&
				goes_with(type, present);
		}
		if (fits)
			strbuf_list(list, " and ", "%s:%s", type->system, type->name);
	}
}

const char *trace_unseen_work(const struct trace *trace)
{
	bool in_use = trace->kfd_was_open;

	for (size_t i = 0; i < trace->counts.count; i++)
		in_use |= span_starts_with(span_of(trace->counts.items[i]->name), "kfd_");
	return in_use ? "ROCm is in use, and its compute work goes through KFD's queues, which no event shows. The GPU may be far busier than it seems; rocprofv3 traces that work"
		      : NULL;
}

static void describe_content(const struct trace *trace, struct strbuf *seen)
{
	size_t names = 0;

	for (size_t i = 0; i < trace->counts.count; i++) {
		const struct event_count *count = trace->counts.items[i];

		if (count->count && ++names <= NAMES_SHOWN)
			strbuf_addf(seen, "%s %.60s (%" PRIu64 ")",
				    names == 1 ? "it holds only" : ",", count->name, count->count);
	}
	if (names > NAMES_SHOWN)
		strbuf_addf(seen, " and %zu more", names - NAMES_SHOWN);
	if (!names && trace->lines)
		strbuf_addf(seen, "none of its %" PRIu64 " lines is a trace event", trace->lines);
	else if (!names)
		strbuf_addf(seen, "it is empty, or none of the recorded events fired");
	if (trace->cut_short)
		strbuf_addf(seen, "; it is cut short at offset %" PRIu64, trace->cut_offset);
	if (trace->malformed_lines)
		strbuf_addf(seen, "; %" PRIu64 " are damaged, such as line %" PRIu64 ": %s",
			    trace->malformed_lines, trace->malformed[0].line,
			    trace->malformed[0].text);
}

void trace_explain_no_requests(const struct trace *trace, struct error *error)
{
	struct strbuf seen = { 0 };

	describe_content(trace, &seen);
	if (trace_unseen_work(trace))
		error_no_answer(error, "no_requests", "%s: no GPU request events: %s\nhint: %s",
				trace->name, seen.text, trace_unseen_work(trace));
	if (trace->was_recorded)
		error_no_answer(
			error, "no_requests",
			"%s: no GPU request events: %s\n"
			"hint: nothing used the GPU meanwhile; check that the command runs, and does not render in software",
			trace->name, seen.text);
	error_no_answer(
		error, "no_requests",
		"%s: no GPU request events: %s\n"
		"hint: as root, let trace2stats choose the events: trace2stats --trace COMMAND\n"
		"hint: i915:   perf record -a -c 1 -e 'i915:*req*' -e dma_fence:dma_fence_signaled -- COMMAND\n"
		"hint: amdgpu and others: perf record -a -c 1 -e 'gpu_scheduler:*' -- COMMAND\n"
		"hint: Xe:     perf record -a -c 1 -e 'gpu_scheduler:*' -e 'xe:xe_exec_queue_s*' -- COMMAND",
		trace->name, seen.text);
}

void trace_free(struct trace *trace)
{
	if (!trace)
		return;
	for (size_t i = 0; i < trace->counts.count; i++)
		free(trace->counts.items[i]->name);
	for (size_t i = 0; i < MALFORMED_EXAMPLES; i++)
		free(trace->malformed[i].text);
	free(trace->counts.items);
	map_release(&trace->counts_by_name, free);
	catalog_release(&trace->catalog);
	free(trace);
}
