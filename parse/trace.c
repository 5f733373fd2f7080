#include "parse/trace.h"

#include <stdlib.h>

#define MAX_EVENT_NAMES 8192
#define MAX_EXAMPLE_BYTES 160

struct trace *trace_new(const char *name)
{
	struct trace *trace = memory_zeroed(sizeof(*trace));

	trace->name = name;
	trace->catalog.error = &trace->error;
	trace->catalog.version = 1;
	trace->coverage = (struct coverage){ UNKNOWN, UNKNOWN, UNKNOWN, false };
	return trace;
}

/* Whether perf's event measures CPU time, as cpu-clock/period=1000/ or cpu/cycles/u do. */
static bool is_cpu_time(struct span name)
{
	struct span event = span_take(&name, '/');

	if (span_equals(event, "cpu") || span_starts_with(event, "cpu_"))
		event = span_take(&name, '/');
	event = span_take(&event, ',');
	event = span_take(&event, ':');
	return span_equals(event, "cpu-clock") || span_equals(event, "task-clock") ||
	       span_equals(event, "cycles") || span_equals(event, "cpu-cycles");
}

const struct event_type *trace_type_of(struct trace *trace, struct span name)
{
	static const struct event_type sample = { "", "", EVENT_SAMPLE, 0, no_keys, NULL };
	const struct event_type *type = decode_find(name);

	if (!type && trace->wants_frames)
		type = decode_find_in(frame_events, name);
	if (trace->wants_stacks && is_cpu_time(name) && !span_equals(name, COUNTERS_TIMER))
		type = &sample;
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

struct compute_profile *trace_profile(struct trace *trace)
{
	if (trace->flight)
		error_trouble(
			&trace->error,
			"--catch cuts only perf.data and text\nhint: for a profile, use --html with --from and --to");
	return trace->profile = MEMORY_NEW(struct compute_profile, .error = &trace->error);
}

uint64_t trace_events(const struct trace *trace)
{
	uint64_t events = 0;

	for (size_t i = 0; i < trace->counts.count; i++)
		events += trace->counts.items[i]->count;
	return events;
}

void trace_set_kernel(struct trace *trace, struct span release)
{
	release = span_trim(release);
	if (release.length && release.length < sizeof(trace->kernel))
		span_copy_to(trace->kernel, sizeof(trace->kernel), release);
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
	trace->malformed[index].line = number;
	trace->malformed[index].text =
		span_to_utf8(trace->hides_text ? span_of("(not shown with --comm or --pid)")
					       : span_clip(span_trim(line), MAX_EXAMPLE_BYTES));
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
	stacks_release(&trace->stacks);
	compute_free(trace->profile);
	free(trace);
}
