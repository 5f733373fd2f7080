#include "parse/advice.h"

#include <inttypes.h>

#define NAMES_SHOWN 8

/* Whether the event is of the same driver, and the same version of it, as one that is there. */
static bool goes_with(const struct event_type *type, const struct event_type *present)
{
	if (type->kind == EVENT_FENCE_WAIT_BEGIN || type->kind == EVENT_FENCE_WAIT_END)
		return (present->flags & EVENT_JOB) && !strcmp(type->system, "dma_fence");
	return (present->flags & ~EVENT_BOUNDS_FRAME) == type->flags &&
	       !strcmp(present->system, type->system) &&
	       (present->decode == type->decode || !event_names_request(type->kind));
}

static bool goes_with_trace(const struct event_type *type, const struct trace *trace)
{
	for (size_t i = 0; i < trace->counts.count; i++) {
		const struct event_type *present = trace->counts.items[i]->type;

		if (present && event_names_request(present->kind) && goes_with(type, present))
			return true;
	}
	return false;
}

void advice_list_events(const struct trace *trace, uint64_t kinds, struct strbuf *list)
{
	for (const struct event_type *type = NULL; (type = decode_next(type));)
		if ((kinds & EVENT_BIT(type->kind)) && goes_with_trace(type, trace))
			strbuf_list(list, " and ", "%s:%s", type->system, type->name);
}

const char *advice_unseen_work(const struct trace *trace, bool has_user_queues)
{
	bool in_use = trace->kfd_was_open;

	if (trace->profile)
		return trace->profile->unseen_work;
	if (has_user_queues)
		return "amdgpu's user queues are in use, and only their fences show in a trace. The GPU may be far busier than it seems; boot with amdgpu.user_queue=0 to send that work through the scheduler";
	for (size_t i = 0; i < trace->counts.count; i++)
		in_use |= trace->counts.items[i]->count &&
			  span_starts_with(span_of(trace->counts.items[i]->name), "kfd_");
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
	if (trace->other_content.length)
		strbuf_addf(seen, "%s %s", names ? ", and" : "it holds only",
			    trace->other_content.text);
	else if (!names && trace->lines)
		strbuf_addf(seen, "none of its %" PRIu64 " lines is a trace event", trace->lines);
	else if (!names)
		strbuf_addf(seen, "it is empty, or none of the recorded events fired");
	if (trace->cut_short)
		strbuf_addf(seen, "; it is cut short at offset %" PRIu64, trace->cut_offset);
	if (trace->malformed_lines)
		strbuf_addf(seen, "; %" PRIu64 " are damaged", trace->malformed_lines);
	if (trace->malformed[0].text)
		strbuf_addf(seen, ", such as line %" PRIu64 ": %s", trace->malformed[0].line,
			    trace->malformed[0].text);
}

bool advice_has_boundaries(const struct trace *trace, bool with_marks)
{
	FOR_EACH(struct event_count *const, count, trace->counts) {
		const struct event_type *type =
			(*count)->type ? (*count)->type
				       : decode_find_in(frame_events, span_of((*count)->name));

		if (type && (*count)->count > 1 &&
		    (type->kind == EVENT_CALL || (with_marks && type->kind == EVENT_MARK) ||
		     type->kind == EVENT_VBLANK_DELIVERED))
			return true;
	}
	return false;
}

static const char *no_requests_hint(const struct trace *trace)
{
	const char *unseen_work = advice_unseen_work(trace, trace->catalog.has_user_queues);
	bool is_named_json = span_ends_with(span_of(trace->name), ".json");

	if (unseen_work)
		return unseen_work;
	if (trace->profile && trace->cut_short)
		return "the file is cut short, and GPU work comes late in it; copy or export it again";
	if (trace->profile && trace->recording_hint)
		return trace->recording_hint;
	if (is_named_json && !trace->lines && !trace_events(trace))
		return "the program that was to write it has failed, or is still running; export it again";
	if (is_named_json)
		return "to judge a run that --json wrote, give it as --current FILE";
	if (!trace->wants_frames && advice_has_boundaries(trace, true))
		return "frames and phases need no GPU events, so try --report=frames,phases";
	if (trace->recording_hint)
		return trace->recording_hint;
	if (trace->was_recorded)
		return "nothing used the GPU meanwhile; check that the command runs, and does not render in software";
	return "let trace2stats choose the events: trace2stats --trace COMMAND\n"
	       "hint: or run trace2stats --events where the GPU is, which prints the perf record command for that kernel";
}

void advice_explain_no_requests(const struct trace *trace, struct error *error)
{
	struct strbuf seen = { 0 };
	const char *hint = trace_hint_or(trace, no_requests_hint(trace));
	bool has_second = trace->recording_hint && hint != trace->recording_hint;

	describe_content(trace, &seen);
	error_no_answer(error, "no_requests", "%s: no GPU request events: %s\nhint: %s%s%s",
			trace->name, seen.text, hint, has_second ? "\nhint: " : "",
			has_second ? trace->recording_hint : "");
}
