#include "parse/text/stray.h"

#include <stdlib.h>

#include "parse/base/pattern.h"
#include "parse/base/units.h"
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

struct strays {
	struct trace *trace;
	struct pattern *patterns[EXPRESSION_COUNT];
	enum cause cause;
	bool overwrite_counted;
};

struct strays *strays_new(struct trace *trace)
{
	struct strays *strays = memory_zeroed(sizeof(*strays));

	strays->trace = trace;
	return strays;
}

/* Most traces have few stray lines or none, so patterns are compiled when first needed. */
static bool matches_from(struct strays *strays, enum expression which, struct span line,
			 size_t offset)
{
	if (!strays->patterns[which])
		strays->patterns[which] = pattern_new(expressions[which]);
	return pattern_match_from(strays->patterns[which], line, offset);
}

static bool matches(struct strays *strays, enum expression which, struct span line)
{
	return matches_from(strays, which, line, 0);
}

/* Without a count, at least one. */
static uint64_t count_in(const struct strays *strays, enum expression which, uint32_t group)
{
	uint64_t count;

	return span_to_number(pattern_group(strays->patterns[which], group), 10, &count) ? count
											 : 1;
}

static enum stray_kind read_comment(struct strays *strays, struct span line)
{
	struct trace *trace = strays->trace;

	if (matches(strays, BUFFER_STARTED, line)) {
		trace_add_lost(trace, !strays->overwrite_counted);
		trace->overwritten = true;
		return STRAY_LOSS;
	}
	if (!matches(strays, BUFFER_ENTRIES, line))
		return STRAY_OTHER;

	uint64_t kept = count_in(strays, BUFFER_ENTRIES, 1),
		 written = count_in(strays, BUFFER_ENTRIES, 2);

	if (written <= kept)
		return STRAY_OTHER;
	trace_add_lost(trace, written - kept);
	trace->overwritten = strays->overwrite_counted = true;
	return STRAY_LOSS;
}

static void suspect(struct strays *strays, enum cause cause)
{
	if (cause > strays->cause)
		strays->cause = cause;
}

static bool names_known_event(struct strays *strays, struct span line)
{
	for (size_t from = 0; matches_from(strays, EVENT_NAME, line, from);) {
		const struct pattern *match = strays->patterns[EVENT_NAME];
		const struct event_type *type = decode_find(pattern_group(match, 3));

		if (type && type->kind != EVENT_MARK) {
			suspect(strays, pattern_group(match, 1).at   ? CAUSE_LATENCY_FORMAT
					: pattern_group(match, 2).at ? CAUSE_COUNTER_CLOCK
								     : CAUSE_MISSING_COLUMN);
			return true;
		}
		from = (size_t)(span_end(pattern_group(match, 0)) - line.at);
	}
	return false;
}

enum stray_kind strays_read(struct strays *strays, struct span line, int64_t *time_ns)
{
	struct trace *trace = strays->trace;

	line.length = line.length < MAX_EXAMINED_BYTES ? line.length : MAX_EXAMINED_BYTES;
	if (matches(strays, PERF_MESSAGE, line))
		return STRAY_MESSAGE;
	if (matches(strays, PERF_LOST, line)) {
		struct span time = pattern_group(strays->patterns[PERF_LOST], 1);

		if (time.at)
			units_read_decimal(time, NS_PER_S, time_ns);
		trace_add_lost(trace, count_in(strays, PERF_LOST, 2));
		return STRAY_LOSS;
	}
	if (span_starts_with(span_trim(line), "#"))
		return read_comment(strays, line);
	if (matches(strays, FTRACE_LOST, line)) {
		trace_add_lost(trace, count_in(strays, FTRACE_LOST, 1));
		return STRAY_LOSS;
	}
	if (matches(strays, PERF_SUMMARY, line)) {
		/* It repeats what --show-lost-events has already placed in time. */
		if (trace->lost_events)
			return STRAY_MESSAGE;
		trace_add_lost(trace, count_in(strays, PERF_SUMMARY, 1));
		return STRAY_LOSS_ANYWHERE;
	}
	if (!memmem(line.at, line.length, "PERF_RECORD_", 12) && names_known_event(strays, line))
		return STRAY_DAMAGED_EVENT;
	if (!strays->cause && matches(strays, BARE_PAYLOAD, line))
		suspect(strays, CAUSE_MISSING_COLUMN);
	return STRAY_OTHER;
}

void strays_note_no_payload(struct strays *strays)
{
	suspect(strays, CAUSE_MISSING_COLUMN);
}

void strays_explain(const struct strays *strays)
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

	if (strays->cause)
		error_no_answer(&strays->trace->error, "unreadable", "%s: %s", strays->trace->name,
				explanations[strays->cause]);
}

void strays_free(struct strays *strays)
{
	for (size_t i = 0; i < EXPRESSION_COUNT; i++)
		pattern_free(strays->patterns[i]);
	free(strays);
}
