#include "parse/text/shape.h"

#include <stdlib.h>

#include "base/pattern.h"
#include "base/units.h"
#include "parse/driver/decode.h"

#define MAX_HEADER_BYTES 512
#define MAX_COMM_BYTES (COMM_BYTES - 1)
#define MAX_EXAMINED_BYTES 512

enum header_group {
	GROUP_TIME = 1,
	GROUP_SYSTEM,
	GROUP_NAME,
};

enum task_group {
	GROUP_COMM = 1,
	GROUP_FIRST_ID,
	GROUP_SECOND_ID,
};

enum event_name_group {
	GROUP_MICROSECONDS = 1,
	GROUP_COUNT,
	GROUP_COMMA,
	GROUP_EVENT,
};

enum expression {
	HEADER,
	PREFIX,
	PERF_TASK,
	FTRACE_TASK,
	INSTANCE,
	COMM_ONLY,
	PERF_LOST,
	FTRACE_LOST,
	PERF_SUMMARY,
	BUFFER_STARTED,
	BUFFER_ENTRIES,
	PERF_MESSAGE,
	EVENT_NAME,
	BARE_PAYLOAD,
	CUT_HEADER,
	EXPRESSION_COUNT,
};

static const char *const expressions[EXPRESSION_COUNT] = {
	/* Between the time and the name may stand trace-cmd's time difference, or perf's period. */
	[HEADER] =
		("(?<![^\\s\\]])(\\d++\\.\\d{1,9}+):\\s++(?:\\(\\+\\d++\\)\\s++|\\d++\\s++)?+"
		 "(?:(\\w++):(?![ukhpPGHSDIW]++:(?:\\s|$))(?=[^\\s:]++:))?+([A-Za-z_][^\\s:()]*+)(?::[ukhpPGHSDIW]++)?:(?=\\s|$)"),
	/* A line number, a quotation mark, syslog's start, a job and its step, or a time of day. */
	[PREFIX] =
		("^(?: *+\\d++\\t|\\d++:(?!\\d\\d:)|>++ ?|[A-Z][a-z]{2} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d \\S++ \\S+: |"
		 "(?:[^\\t]++\\t[^\\t]++\\t)?\\[?(?:\\d{4}-\\d\\d-\\d\\d[T ])?\\d\\d:\\d\\d:\\d\\d[-+:.,\\dZ]*+\\]? )++"),
	/* COMM [PID/]TID [CPU] MISC DATE TIME, where each may be missing. */
	[PERF_TASK] =
		("^(?:(.*?)\\s+)?\?(?:(-?\\d+)/)?(-?\\d+)(?:\\s+\\[-?\\d+\\])?(?:\\s+[KUHGgMESp]{1,6})?"
		 "(?:\\s+\\d{4}-\\d\\d-\\d\\d\\s+[\\d:.]+)?\\s*$"),
	/* COMM-TID (PID) [CPU] FLAGS, or with trace-cmd -l the CPU and the flags in one word. */
	[FTRACE_TASK] =
		"^(.*)-(\\d+)\\s+(?:\\(\\s*(?:(\\d+)|-+)\\)\\s+)?(?:\\[\\d+\\](?:\\s+\\S{1,8})?|\\d+[^\\s\\d]\\S{0,7})\\s*$",
	/* An instance or a file name stands at the margin, ahead of a padded name. */
	[INSTANCE] = "^(?:\\S+:\\s{2}|\\s*\\S+:\\s(?=.{16}$))",
	[COMM_ONLY] = "^\\s*(.*?)\\s*(?:\\[\\d+\\])?\\s*$",
	[PERF_LOST] =
		"(?:(\\d++\\.\\d++):\\s++|(?<!\\S))PERF_RECORD_LOST(?:_SAMPLES)?(?:\\s++lost\\s++(\\d++))?",
	[FTRACE_LOST] =
		"(?<!\\S)CPU:\\s*+\\d++\\s++\\[(?|(?:(\\d++) )?EVENTS DROPPED|LOST (?:(\\d++) )?EVENTS)\\]",
	[PERF_SUMMARY] =
		"(?<!\\S)Processed (?:\\d++ events and lost (\\d++) chunks|\\d++ samples and lost)",
	[BUFFER_STARTED] = "#++ CPU \\d++ buffer started",
	[BUFFER_ENTRIES] = "# entries-in-buffer/entries-written: (\\d++)/(\\d++)",
	[PERF_MESSAGE] =
		"^\\s*+(?:$|Warning:$|Check IO/CPU overload|\\d++ out of order events|'\\w++' not valid for)",
	[EVENT_NAME] =
		"(?:(\\d++us.?:\\s++)|(?<![.\\d])(\\d++(,\\d++)?:\\s++))?(?:\\w++:)?(?<!\\w)(\\w++):(?=\\s|$)",
	/* The padding of a name, a thread's number or a time; but no comment or call chain. */
	[CUT_HEADER] = "^(?![#\\t])(?: ++[^\\s#]|.*?(?:[\\s-]\\d++(?:\\s|$)|\\d\\.\\d))",
	[BARE_PAYLOAD] = "\\bctx=\\d++, seqno=|\\bfence=\\w++(?::\\d++)?, ring=",
};

/* In rising order of how much each explains. */
enum cause {
	CAUSE_NONE,
	CAUSE_MISSING_COLUMN,
	CAUSE_COUNTER_CLOCK,
	CAUSE_DECIMAL_COMMA,
	CAUSE_LATENCY_FORMAT,
};

struct shapes {
	struct trace *trace;
	struct pattern *patterns[EXPRESSION_COUNT];
	enum cause cause;
	bool overwrite_counted;
};

struct shapes *shapes_new(struct trace *trace)
{
	struct shapes *shapes = memory_zeroed(sizeof(*shapes));

	shapes->trace = trace;
	return shapes;
}

/* Most traces need only a few of the patterns, so each is compiled when first used. */
static bool matches_from(struct shapes *shapes, enum expression which, struct span line,
			 size_t offset)
{
	if (!shapes->patterns[which])
		shapes->patterns[which] = pattern_new(expressions[which]);
	return pattern_match_from(shapes->patterns[which], line, offset);
}

static bool matches(struct shapes *shapes, enum expression which, struct span line)
{
	return matches_from(shapes, which, line, 0);
}

static struct span group_of(const struct shapes *shapes, enum expression which, uint32_t group)
{
	return pattern_group(shapes->patterns[which], group);
}

bool shapes_read_header(struct shapes *shapes, struct span line, struct header *header)
{
	struct span start = span_clip(line, MAX_HEADER_BYTES);
	const char *comm_end = span_trim(start).at + MAX_COMM_BYTES;
	bool found = false;

	/* A match short enough to lie within a task's name yields to a later one. */
	for (size_t from = 0; matches_from(shapes, HEADER, start, from);) {
		const char *end = span_end(group_of(shapes, HEADER, 0));

		header->time = group_of(shapes, HEADER, GROUP_TIME);
		header->task = span_between(line.at, header->time.at);
		header->name = group_of(shapes, HEADER, GROUP_NAME);
		header->payload = span_between(end, span_end(line));
		header->from_perf = group_of(shapes, HEADER, GROUP_SYSTEM).at != NULL;
		found = true;
		if (end > comm_end)
			break;
		from = (size_t)(end - line.at);
	}
	return found;
}

static bool is_interrupt_flag(char flag)
{
	return flag == 'h' || flag == 'H' || flag == 's' || flag == 'z' || flag == 'Z';
}

/* ftrace prints flags such as d.h2. after the CPU, and trace-cmd -l joins the two. */
void shape_read_origin(struct span start, struct event *event)
{
	const char *end = span_end(start), *flags;
	uint32_t cpu = 0;

	while (end > start.at && end[-1] == ' ')
		end--;
	for (flags = end; flags > start.at && flags[-1] != ' ';)
		flags--;

	bool is_joined = flags < end && is_digit(*flags);

	for (; flags < end && is_digit(*flags); flags++)
		cpu = cpu * 10 + (uint32_t)(*flags - '0');

	bool has_flags = end - flags >= 4 && *flags && strchr(".dDbX", *flags);

	event->cpu = cpu_or_unknown(is_joined && has_flags ? cpu : shape_cpu_before(start));
	/* Older PREEMPT_RT kernels have a flag more before that of the interrupts. */
	if (has_flags)
		event->flags |= is_interrupt_flag(flags[2]) || is_interrupt_flag(flags[3])
					? EVENT_IN_INTERRUPT
					: EVENT_IN_TASK;
}

uint32_t shape_cpu_before(struct span start)
{
	const char *bracket = memrchr(start.at, '[', start.length), *digit = bracket;
	uint32_t cpu = 0;

	if (!bracket)
		return MAX_CPUS;
	while (++digit < span_end(start) && is_digit(*digit) && cpu < MAX_CPUS)
		cpu = cpu * 10 + (uint32_t)(*digit - '0');
	/* A CPU has three digits or more and stands alone, unlike a number in a task's name. */
	if (digit - bracket <= 3 || digit == span_end(start) || *digit != ']')
		return MAX_CPUS;
	return bracket == start.at || bracket[-1] == ' ' ? cpu : MAX_CPUS;
}

/* What a CI log, a mail or cat -n has put before the line. */
static struct span after_prefix(struct shapes *shapes, struct span text)
{
	return text.length && matches(shapes, PREFIX, text)
		       ? span_after(text, group_of(shapes, PREFIX, 0).length)
		       : text;
}

/* Tracers set a name right in 16 columns, so whatever else lies before those is a prefix too. */
static struct span unpadded(struct span padded)
{
	size_t columns = MAX_COMM_BYTES + 1;

	if (padded.length > columns && padded.at[padded.length - columns] == ' ')
		padded = span_after(padded, padded.length - columns);
	return span_trim(padded);
}

static int32_t read_id(struct span text)
{
	uint64_t id;

	return span_to_number(text, 10, &id) && id <= INT32_MAX ? (int32_t)id : -1;
}

static bool read_perf_task(struct shapes *shapes, struct span text, struct task *ids,
			   struct span *comm)
{
	if (!matches(shapes, PERF_TASK, text))
		return false;

	struct span tid = group_of(shapes, PERF_TASK, GROUP_SECOND_ID);
	struct span padded = group_of(shapes, PERF_TASK, GROUP_COMM);

	ids->pid = read_id(group_of(shapes, PERF_TASK, GROUP_FIRST_ID));
	ids->tid = read_id(tid);
	*comm = unpadded(padded);
	/* perf makes up ":TID" for a task without a name. An empty name leaves its padding. */
	if (comm->length ? comm->at[0] == ':' && comm->length == tid.length + 1 &&
				   !memcmp(comm->at + 1, tid.at, tid.length)
			 : tid.at - text.at <= MAX_COMM_BYTES)
		*comm = (struct span){ 0 };
	return true;
}

static bool read_ftrace_task(struct shapes *shapes, struct span text, struct task *ids,
			     struct span *comm)
{
	if (!matches(shapes, FTRACE_TASK, text))
		return false;
	ids->tid = read_id(group_of(shapes, FTRACE_TASK, GROUP_FIRST_ID));
	ids->pid = read_id(group_of(shapes, FTRACE_TASK, GROUP_SECOND_ID));
	*comm = group_of(shapes, FTRACE_TASK, GROUP_COMM);
	if (matches(shapes, INSTANCE, *comm))
		*comm = span_after(*comm, group_of(shapes, INSTANCE, 0).length);
	*comm = unpadded(*comm);
	if (span_equals(*comm, "<...>"))
		*comm = (struct span){ 0 };
	return true;
}

const struct task *shapes_read_task(struct shapes *shapes, const struct header *header)
{
	struct task ids = { .tid = -1, .pid = -1 };
	struct span text = after_prefix(shapes, header->task), comm = { 0 };
	bool read = header->from_perf ? read_perf_task(shapes, text, &ids, &comm) ||
						read_ftrace_task(shapes, text, &ids, &comm)
				      : read_ftrace_task(shapes, text, &ids, &comm) ||
						read_perf_task(shapes, text, &ids, &comm);

	if (!read && matches(shapes, COMM_ONLY, text) && group_of(shapes, COMM_ONLY, 1).length)
		comm = group_of(shapes, COMM_ONLY, 1);
	return catalog_task(&shapes->trace->catalog, ids.tid, ids.pid, comm);
}

/* Without a count, at least one. */
static uint64_t count_in(const struct shapes *shapes, enum expression which, uint32_t group)
{
	uint64_t count;

	return span_to_number(group_of(shapes, which, group), 10, &count) ? count : 1;
}

/* After a match of BUFFER_ENTRIES. */
static enum nonevent_kind read_buffer_entries(struct shapes *shapes)
{
	struct trace *trace = shapes->trace;
	uint64_t kept = count_in(shapes, BUFFER_ENTRIES, 1),
		 written = count_in(shapes, BUFFER_ENTRIES, 2);

	if (written <= kept)
		return NONEVENT_OTHER;
	trace_add_lost(trace, written - kept);
	trace->overwritten = trace->coverage.overrun = shapes->overwrite_counted = true;
	return NONEVENT_LOSS;
}

static void suspect(struct shapes *shapes, enum cause cause)
{
	if (cause > shapes->cause)
		shapes->cause = cause;
}

/* Why a line that EVENT_NAME matches has no header, going by what stands before the name. */
static enum cause cause_in(const struct pattern *match)
{
	if (pattern_group(match, GROUP_MICROSECONDS).at)
		return CAUSE_LATENCY_FORMAT;
	if (pattern_group(match, GROUP_COMMA).at)
		return CAUSE_DECIMAL_COMMA;
	return pattern_group(match, GROUP_COUNT).at ? CAUSE_COUNTER_CLOCK : CAUSE_MISSING_COLUMN;
}

static bool names_known_event(struct shapes *shapes, struct span line)
{
	for (size_t from = 0; matches_from(shapes, EVENT_NAME, line, from);) {
		const struct pattern *match = shapes->patterns[EVENT_NAME];
		const struct event_type *type = decode_find(pattern_group(match, GROUP_EVENT));

		if (type && type->kind != EVENT_MARK) {
			suspect(shapes, cause_in(match));
			return true;
		}
		from = (size_t)(span_end(pattern_group(match, 0)) - line.at);
	}
	return false;
}

enum nonevent_kind shapes_read_nonevent(struct shapes *shapes, struct span line, int64_t *time_ns)
{
	struct trace *trace = shapes->trace;

	line = after_prefix(shapes, span_clip(line, MAX_EXAMINED_BYTES));
	if (matches(shapes, PERF_MESSAGE, line))
		return NONEVENT_MESSAGE;
	if (matches(shapes, PERF_LOST, line)) {
		struct span time = group_of(shapes, PERF_LOST, 1);

		if (time.at)
			units_read_decimal(time, NS_PER_S, time_ns);
		trace_add_lost(trace, count_in(shapes, PERF_LOST, 2));
		return NONEVENT_LOSS;
	}
	if (matches(shapes, BUFFER_STARTED, line)) {
		trace_add_lost(trace, !shapes->overwrite_counted);
		trace->overwritten = trace->coverage.overrun = true;
		return NONEVENT_LOSS;
	}
	if (matches(shapes, BUFFER_ENTRIES, line))
		return read_buffer_entries(shapes);
	if (span_starts_with(span_trim(line), "#"))
		return NONEVENT_OTHER;
	if (matches(shapes, FTRACE_LOST, line)) {
		trace_add_lost(trace, count_in(shapes, FTRACE_LOST, 1));
		return NONEVENT_LOSS;
	}
	if (matches(shapes, PERF_SUMMARY, line)) {
		/* It repeats what --show-lost-events has already placed in time. */
		if (trace->lost_events)
			return NONEVENT_MESSAGE;
		trace_add_lost(trace, count_in(shapes, PERF_SUMMARY, 1));
		return NONEVENT_LOSS_ANYWHERE;
	}
	if (!span_contains(line, "PERF_RECORD_") && names_known_event(shapes, line))
		return NONEVENT_DAMAGED_EVENT;
	if (!shapes->cause && matches(shapes, BARE_PAYLOAD, line))
		suspect(shapes, CAUSE_MISSING_COLUMN);
	return NONEVENT_OTHER;
}

bool shapes_is_cut_header(struct shapes *shapes, struct span line)
{
	return line.length < MAX_HEADER_BYTES &&
	       matches(shapes, CUT_HEADER, after_prefix(shapes, line));
}

void shapes_note_no_payload(struct shapes *shapes)
{
	suspect(shapes, CAUSE_MISSING_COLUMN);
}

void shapes_explain(const struct shapes *shapes)
{
	static const char *const explanations[] = {
		[CAUSE_MISSING_COLUMN] =
			"its lines lack the time, the event's name or the event's fields\n"
			"hint: perf script -F needs time,event,trace; or leave -F out",
		[CAUSE_COUNTER_CLOCK] =
			"its times are counts in an unknown unit, from a counter clock or --raw-ts\n"
			"hint: record with the mono trace clock, or convert with trace-cmd report --ts2secs",
		[CAUSE_DECIMAL_COMMA] =
			"its times have a decimal comma\n"
			"hint: print it again with LC_ALL=C, or mend it: sed -E 's/([0-9]),([0-9]+: )/\\1.\\2/' FILE | trace2stats",
		[CAUSE_LATENCY_FORMAT] =
			"it was printed with tracefs's latency-format, which has no absolute times\n"
			"hint: write 0 to options/latency-format and read the trace again",
	};

	if (shapes->cause)
		error_no_answer(&shapes->trace->error, "unreadable", "%s: %s", shapes->trace->name,
				explanations[shapes->cause]);
}

void shapes_free(struct shapes *shapes)
{
	for (size_t i = 0; i < EXPRESSION_COUNT; i++)
		pattern_free(shapes->patterns[i]);
	free(shapes);
}
