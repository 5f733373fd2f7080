#include "parse/text/nonevent.h"

#include <stdlib.h>

#include "base/pattern.h"
#include "base/units.h"
#include "parse/driver/decode.h"

#define MAX_EXAMINED_BYTES 512

enum expression {
	PERF_LOST,
	FTRACE_LOST,
	PERF_SUMMARY,
	BUFFER_STARTED,
	BUFFER_ENTRIES,
	PERF_MESSAGE,
	EVENT_NAME,
	BARE_PAYLOAD,
	EXPRESSION_COUNT,
};

static const char *const expressions[EXPRESSION_COUNT] = {
	[PERF_LOST] =
		"(?:(\\d++\\.\\d++):\\s++|^\\s*+)PERF_RECORD_LOST(?:_SAMPLES)?(?:\\s++lost\\s++(\\d++))?",
	[FTRACE_LOST] =
		"^\\s*+(?:\\S+:\\s++)?CPU:\\s*+\\d++\\s++\\[(?|(?:(\\d++) )?EVENTS DROPPED|LOST (?:(\\d++) )?EVENTS)\\]",
	[PERF_SUMMARY] =
		"^\\s*+Processed (?:\\d++ events and lost (\\d++) chunks|\\d++ samples and lost)",
	[BUFFER_STARTED] = "^\\s*+#++ CPU \\d++ buffer started",
	[BUFFER_ENTRIES] = "^\\s*+# entries-in-buffer/entries-written: (\\d++)/(\\d++)",
	[PERF_MESSAGE] =
		"^\\s*+(?:$|Warning:$|Check IO/CPU overload|\\d++ out of order events|'\\w++' not valid for)",
	[EVENT_NAME] =
		"(?:(\\d++us.?:\\s++)|(?<![.\\d])(\\d++:\\s++))?(?:\\w++:)?(?<!\\w)(\\w++):(?=\\s|$)",
	[BARE_PAYLOAD] = "\\bctx=\\d++, seqno=|\\bfence=\\w++(?::\\d++)?, ring=",
};

/* In rising order of how much each explains. */
enum cause {
	CAUSE_NONE,
	CAUSE_MISSING_COLUMN,
	CAUSE_COUNTER_CLOCK,
	CAUSE_LATENCY_FORMAT,
};

struct nonevents {
	struct trace *trace;
	struct pattern *patterns[EXPRESSION_COUNT];
	enum cause cause;
	bool overwrite_counted;
};

struct nonevents *nonevents_new(struct trace *trace)
{
	struct nonevents *nonevents = memory_zeroed(sizeof(*nonevents));

	nonevents->trace = trace;
	return nonevents;
}

/* Most traces have few such lines or none, so patterns are compiled when first needed. */
static bool matches_from(struct nonevents *nonevents, enum expression which, struct span line,
			 size_t offset)
{
	if (!nonevents->patterns[which])
		nonevents->patterns[which] = pattern_new(expressions[which]);
	return pattern_match_from(nonevents->patterns[which], line, offset);
}

static bool matches(struct nonevents *nonevents, enum expression which, struct span line)
{
	return matches_from(nonevents, which, line, 0);
}

/* Without a count, at least one. */
static uint64_t count_in(const struct nonevents *nonevents, enum expression which, uint32_t group)
{
	uint64_t count;

	return span_to_number(pattern_group(nonevents->patterns[which], group), 10, &count) ? count
											    : 1;
}

static enum nonevent_kind read_comment(struct nonevents *nonevents, struct span line)
{
	struct trace *trace = nonevents->trace;

	if (matches(nonevents, BUFFER_STARTED, line)) {
		trace_add_lost(trace, !nonevents->overwrite_counted);
		trace->overwritten = true;
		return NONEVENT_LOSS;
	}
	if (!matches(nonevents, BUFFER_ENTRIES, line))
		return NONEVENT_OTHER;

	uint64_t kept = count_in(nonevents, BUFFER_ENTRIES, 1),
		 written = count_in(nonevents, BUFFER_ENTRIES, 2);

	if (written <= kept)
		return NONEVENT_OTHER;
	trace_add_lost(trace, written - kept);
	trace->overwritten = nonevents->overwrite_counted = true;
	return NONEVENT_LOSS;
}

static void suspect(struct nonevents *nonevents, enum cause cause)
{
	if (cause > nonevents->cause)
		nonevents->cause = cause;
}

static bool names_known_event(struct nonevents *nonevents, struct span line)
{
	for (size_t from = 0; matches_from(nonevents, EVENT_NAME, line, from);) {
		const struct pattern *match = nonevents->patterns[EVENT_NAME];
		const struct event_type *type = decode_find(pattern_group(match, 3));

		if (type && type->kind != EVENT_MARK) {
			suspect(nonevents, pattern_group(match, 1).at	? CAUSE_LATENCY_FORMAT
					   : pattern_group(match, 2).at ? CAUSE_COUNTER_CLOCK
									: CAUSE_MISSING_COLUMN);
			return true;
		}
		from = (size_t)(span_end(pattern_group(match, 0)) - line.at);
	}
	return false;
}

enum nonevent_kind nonevents_read(struct nonevents *nonevents, struct span line, int64_t *time_ns)
{
	struct trace *trace = nonevents->trace;

	line.length = line.length < MAX_EXAMINED_BYTES ? line.length : MAX_EXAMINED_BYTES;
	if (matches(nonevents, PERF_MESSAGE, line))
		return NONEVENT_MESSAGE;
	if (matches(nonevents, PERF_LOST, line)) {
		struct span time = pattern_group(nonevents->patterns[PERF_LOST], 1);

		if (time.at)
			units_read_decimal(time, NS_PER_S, time_ns);
		trace_add_lost(trace, count_in(nonevents, PERF_LOST, 2));
		return NONEVENT_LOSS;
	}
	if (span_starts_with(span_trim(line), "#"))
		return read_comment(nonevents, line);
	if (matches(nonevents, FTRACE_LOST, line)) {
		trace_add_lost(trace, count_in(nonevents, FTRACE_LOST, 1));
		return NONEVENT_LOSS;
	}
	if (matches(nonevents, PERF_SUMMARY, line)) {
		/* It repeats what --show-lost-events has already placed in time. */
		if (trace->lost_events)
			return NONEVENT_MESSAGE;
		trace_add_lost(trace, count_in(nonevents, PERF_SUMMARY, 1));
		return NONEVENT_LOSS_ANYWHERE;
	}
	if (!memmem(line.at, line.length, "PERF_RECORD_", 12) && names_known_event(nonevents, line))
		return NONEVENT_DAMAGED_EVENT;
	if (!nonevents->cause && matches(nonevents, BARE_PAYLOAD, line))
		suspect(nonevents, CAUSE_MISSING_COLUMN);
	return NONEVENT_OTHER;
}

void nonevents_note_no_payload(struct nonevents *nonevents)
{
	suspect(nonevents, CAUSE_MISSING_COLUMN);
}

void nonevents_explain(const struct nonevents *nonevents)
{
	static const char *const explanations[] = {
		[CAUSE_MISSING_COLUMN] =
			"its lines lack the time, the event's name or the event's fields\n"
			"hint: perf script -F needs time,event,trace; or leave -F out",
		[CAUSE_COUNTER_CLOCK] =
			"its times are counts in an unknown unit, from a counter clock or --raw-ts\n"
			"hint: record with the mono trace clock, or convert with trace-cmd report --ts2secs",
		[CAUSE_LATENCY_FORMAT] =
			"it was printed with tracefs's latency-format, which has no absolute times\n"
			"hint: write 0 to options/latency-format and read the trace again",
	};

	if (nonevents->cause)
		error_no_answer(&nonevents->trace->error, "unreadable", "%s: %s",
				nonevents->trace->name, explanations[nonevents->cause]);
}

void nonevents_free(struct nonevents *nonevents)
{
	for (size_t i = 0; i < EXPRESSION_COUNT; i++)
		pattern_free(nonevents->patterns[i]);
	free(nonevents);
}
