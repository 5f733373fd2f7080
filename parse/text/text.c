/*
 * Text input: cuts it into lines. The fast scanner takes those whose layout it knows. The others
 * are read here, by regular expression, and teach the scanner their layout.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "base/units.h"
#include "parse/flight/flight.h"
#include "parse/format.h"
#include "parse/text/chains.h"
#include "parse/text/scan.h"
#include "parse/text/sched.h"
#include "parse/text/shape.h"

#define NO_BREAK_SPACE "\xc2\xa0"

/* No trace goes so long without an event, and /dev/urandom has no end. */
#define MAX_BYTES_WITHOUT_EVENT (UINT64_C(16) << 20)

struct text {
	struct scan scan;
	scan_fn *scan_lines;
	struct trace *trace;
	struct shapes *shapes;
	struct text_chain chain;
	uint64_t held_offset; /* up to which the flight recorder has the input */
	int64_t held_ns;
	uint32_t task_version;
	bool ends_lines_with_cr;
	uint64_t events_at_check, offset_at_check;
	bool spliced; /* a message broke into a line, whose rest is still to come */
	bool names_tasks;
	bool read_a_payload;
	uint64_t loss_line; /* the number of the last line that told of loss */
};

static size_t colour_length(struct span text)
{
	size_t length = 2;

	if (!span_starts_with(text, "\033["))
		return 0;
	while (length < text.length && (is_digit(text.at[length]) || text.at[length] == ';'))
		length++;
	return length < text.length && (text.at[length] == 'm' || text.at[length] == 'K')
		       ? length + 1
		       : 0;
}

/* Takes out colours, and the byte order mark that starts each file that cat has joined. */
static size_t normalize_colours(char *line, size_t length)
{
	struct span rest = span_without_prefix((struct span){ line, length }, BYTE_ORDER_MARK);
	char *end = line;

	if (rest.at == line && !memchr(line, '\033', length))
		return length;
	while (rest.length) {
		size_t skipped = colour_length(rest);

		if (!skipped)
			*end++ = rest.at[0];
		rest = span_after(rest, skipped ? skipped : 1);
	}
	return (size_t)(end - line);
}

/* A trace that was copied from a web page or a mail has no-break spaces in place of its own. */
static size_t normalize_spaces(char *line, size_t length)
{
	char *end = line;

	for (struct span rest = { line, length }; rest.length;) {
		bool is_space = span_starts_with(rest, NO_BREAK_SPACE);

		*end++ = (char)(is_space ? ' ' : rest.at[0]);
		rest = span_after(rest, 1 + is_space);
	}
	return (size_t)(end - line);
}

static void add_bare_event(struct batch *batch, enum event_kind kind, int64_t time_ns)
{
	batch->events[batch->count++] = (struct event){ .kind = (uint8_t)kind, .time_ns = time_ns };
}

static int64_t last_time(const struct text *text)
{
	const struct times *times = &text->scan.times;

	return times->held_text ? times->held.time_ns : times->last_ns;
}

static void note_cut(struct text *text)
{
	trace_cut_short(text->trace, source_offset(text->scan.source));
}

static void add_malformed(struct text *text, struct span line, int64_t time_ns, struct batch *batch)
{
	trace_add_malformed(text->trace, text->trace->lines, line);
	add_bare_event(batch, EVENT_MALFORMED, time_ns);
}

static void read_listed_event(struct trace *trace, struct span name)
{
	/* A counter that stays at 0 has no other line. */
	if (span_ends_with(name, "/") && trace_event_count(trace, name)->counter)
		trace->catalog.lists_counters = true;
	span_take(&name, ':');
	trace_list_event(trace, decode_find(name));
}

/* perf script --header names the kernel, and gives a line to each recorded event. */
static void read_header_line(struct trace *trace, struct span line)
{
	static const char event[] = "# event : name = ", release[] = "# os release : ";

	if (span_starts_with(line, event))
		read_listed_event(trace, span_before(span_after(line, strlen(event)), ", "));
	else if (span_starts_with(line, release))
		trace_set_kernel(trace, span_after(line, strlen(release)));
}

static void read_nonevent(struct text *text, struct span line, bool broken_into, bool terminated,
			  struct batch *batch)
{
	int64_t time_ns = last_time(text);
	enum nonevent_kind kind = shapes_read_nonevent(text->shapes, line, &time_ns);

	read_header_line(text->trace, line);
	if (kind == NONEVENT_LOSS) {
		add_bare_event(batch, EVENT_LOST, time_ns);
		text->loss_line = text->trace->lines;
	} else if (kind == NONEVENT_LOSS_ANYWHERE) {
		add_bare_event(batch, EVENT_LOST, UNKNOWN);
	} else if (kind == NONEVENT_MESSAGE) {
		return;
	} else if (text->spliced) {
		text->spliced = false;
	} else if (kind == NONEVENT_DAMAGED_EVENT || broken_into) {
		add_malformed(text, line, time_ns, batch);
	} else if (!terminated && text->read_a_payload &&
		   shapes_is_cut_header(text->shapes, line)) {
		note_cut(text);
	}
}

/* Of an event that is only counted. A last line with fewer keys than its fellows was cut. */
static void check_keys(struct text *text, struct span payload, struct event_count *counted,
		       bool terminated)
{
	uint32_t keys = 0;

	for (size_t i = 0; i < payload.length; i++)
		keys += payload.at[i] == '=';
	/* A cut after "i915:" leaves what looks like an event of that name. */
	if (!terminated && (keys < counted->keys || (!payload.length && !counted->count)))
		note_cut(text);
	counted->keys = keys;
}

static bool has_free_text(const struct event_type *type)
{
	return type->kind == EVENT_MARK || type->kind == EVENT_CALL;
}

static bool read_payload(struct text *text, const struct header *header, struct event_count *event,
			 bool terminated, struct payload *payload)
{
	if (has_free_text(event->type)) {
		payload->fields.present = FIELD_BIT(FIELD_TEXT);
		payload->fields.text[FIELD_TEXT] = header->payload;
		return true;
	}
	if (!span_trim(header->payload).length)
		shapes_note_no_payload(text->shapes);
	/* A last line with fewer keys than its fellows was cut, perhaps within a number. */
	if (!payload_read(header->payload, event->type->keys, payload) ||
	    (!terminated && payload->keys < event->keys))
		return false;
	event->keys = payload->keys;
	return text->read_a_payload = true;
}

/* The increase stands between the time and the name, where perf prints a sample's period. */
static void read_counter(const struct header *header, struct timed_line *line)
{
	struct span period = span_trim(span_between(span_end(header->time) + 1, header->name.at));

	line->event = (struct event){ .time_ns = line->time_ns,
				      .kind = EVENT_COUNTER,
				      .counter.info = line->counted->counter };
	line->has_event = span_to_number(period, 10, &line->event.counter.increase) &&
			  line->event.counter.increase <= LATEST_NS;
}

static bool needs_task(const struct event_type *type)
{
	return decode_needs_task(type) || type->kind == EVENT_SAMPLE;
}

/* Teaches the scanner a decoded line, unless it is of a kind that the scanner cannot decode. */
static void teach_scanner(struct layouts *layouts, const struct header *header,
			  const struct timed_line *line, const struct payload *payload)
{
	const struct event_type *type = line->counted->type;
	bool is_of_cpu = event_is_of_cpu_scheduler(type->kind) || type->kind == EVENT_SAMPLE;

	if (needs_task(type))
		layouts_learn_task(layouts, header->task, line->event.task);
	if (!is_of_cpu && !has_free_text(type))
		layouts_learn(layouts, header, line->counted, payload);
	else if (is_of_cpu && !(type->flags & EVENT_BOUNDS_FRAME))
		layouts_learn(layouts, header, line->counted, NULL);
}

/* False if the line is malformed. `pristine` says that its bytes are as the scanner meets them. */
static bool read_event(struct text *text, const struct header *header, bool terminated,
		       bool pristine, struct timed_line *line)
{
	struct layouts *layouts = &text->scan.layouts;
	const struct event_type *type = line->counted->type;
	struct event *event = &line->event;
	struct payload payload;

	if (line->counted->counter) {
		read_counter(header, line);
		return true;
	}
	if (!type)
		check_keys(text, header->payload, line->counted, terminated);
	if (!type || !trace_wants(text->trace, type)) {
		if (pristine)
			layouts_learn(layouts, header, line->counted, NULL);
		return true;
	}
	if (event_is_of_cpu_scheduler(type->kind)) {
		if (!sched_read(type->kind, header->payload, &text->trace->catalog, event))
			return false;
		event->flags |= type->flags;
	} else if (type->kind == EVENT_SAMPLE) {
		*event = (struct event){ .kind = EVENT_SAMPLE,
					 .flags = type->flags,
					 .stack.stack = text_chain_of_payload(&text->chain,
									      header->payload) };
	} else if (!read_payload(text, header, line->counted, terminated, &payload) ||
		   !decode_event(type, &payload.fields, &text->trace->catalog, event)) {
		return false;
	}
	event->time_ns = line->time_ns;
	if (needs_task(type))
		event->task = shapes_read_task(text->shapes, header);
	if (trace_wants_origin(text->trace, event))
		shape_read_origin(header->task, event);
	if (pristine)
		teach_scanner(layouts, header, line, &payload);
	return line->has_event = true;
}

/* The time of a malformed line may be damaged too, so it counts only if it is near the last. */
static int64_t plausible_time(const struct text *text, int64_t time_ns)
{
	int64_t last_ns = last_time(text);

	return last_ns && times_are_far_apart(time_ns, last_ns) ? last_ns : time_ns;
}

static void read_headed(struct text *text, struct span line, const struct header *header,
			bool terminated, bool pristine, struct batch *batch)
{
	bool names_task = span_trim(header->task).length > 0;
	bool rest_of_splice = text->spliced && text->names_tasks && !names_task;
	struct trace *trace = text->trace;
	struct timed_line timed = {
		.text = line,
		.number = trace->lines,
		.cpu = trace->lines <= CPU_WATCH_LINES ? shape_cpu_before(header->task) : MAX_CPUS,
		.follows_loss = text->loss_line && text->loss_line + 1 == trace->lines,
		.counted = trace_event_count(trace, header->name),
	};
	const struct event_type *type = timed.counted->type;

	text->spliced = false;
	if (rest_of_splice)
		return; /* its time may have lost its first digits */
	text->names_tasks = names_task;
	/* The scanner must compare its seconds with this line's. */
	text->scan.seconds_text = NO_SECONDS;

	bool whole = units_read_decimal(header->time, NS_PER_S, &timed.time_ns) &&
		     !(type && type->kind != EVENT_MARK && span_ends_with(line, "Warning:"));

	if (whole && read_event(text, header, terminated, pristine, &timed))
		times_take(&text->scan.times, &timed, batch);
	else if (type)
		add_malformed(text, line,
			      whole ? plausible_time(text, timed.time_ns) : last_time(text), batch);
}

/*
 * Adds at most three events to the batch, and may change the line's bytes.
 * `terminated` is false for a last line without a newline.
 */
static void read_line(struct text *text, char *bytes, size_t length, bool terminated,
		      struct batch *batch)
{
	struct span line = { bytes, normalize_colours(bytes, length) };
	bool pristine = line.length == length;
	bool broken_into =
		span_ends_with(line, "Warning:") && span_trim(line).length > strlen("Warning:");
	struct header header;

	if (text->trace->wants_stacks && !broken_into &&
	    text_chain_read(&text->chain, line, last_time(text), batch))
		return;
	text_chain_close(&text->chain, batch);

	bool headed = shapes_read_header(text->shapes, line, &header);

	if (!headed && span_contains(line, NO_BREAK_SPACE)) {
		line.length = normalize_spaces(bytes, line.length);
		headed = shapes_read_header(text->shapes, line, &header);
		pristine = false;
	}
	if (!headed || (broken_into && span_ends_with(header.name, "Warning")))
		read_nonevent(text, line, broken_into, terminated, batch);
	else if (!span_starts_with(header.name, "PERF_RECORD_"))
		read_headed(text, line, &header, terminated, pristine, batch);
	else if (span_starts_with(header.name, "PERF_RECORD_LOST"))
		read_nonevent(text, line, false, true, batch);
	text->spliced |= broken_into;
}

/* Sets the trace's error if the lines so far are of a kind that cannot be read. */
static void explain_unreadable(struct text *text)
{
	times_check_for_delta(&text->scan.times);
	if (!text->read_a_payload || !text->trace->catalog.engine_count)
		shapes_explain(text->shapes);
}

/* The variable is for tests, which hold the three ways of reading equal. */
static scan_fn *choose_scanner(void)
{
	const char *choice = getenv("TRACE2STATS_SCANNER");
	scan_fn *vectors = scan_with_vectors();

	if (choice && !strcmp(choice, "none"))
		return NULL;
	return !vectors || (choice && !strcmp(choice, "portable")) ? scan_portable : vectors;
}

static void *text_open(struct source *source, struct trace *trace)
{
	struct text *text = memory_zeroed(sizeof(*text));

	text->scan = (struct scan){ .source = source, .trace = trace, .times.trace = trace };
	text->scan_lines = choose_scanner();
	text->trace = trace;
	text->shapes = shapes_new(trace);
	text->chain.stacks = &trace->stacks;
	text->held_offset = source_offset(source);
	if (trace->flight)
		trace->flight->kind = FLIGHT_OF_TEXT;
	return text;
}

/* Gives the flight recorder the lines that were taken, before they are changed or moved. */
static void hold_lines(struct text *text)
{
	const struct source *source = text->scan.source;
	const struct trace *trace = text->trace;

	if (!trace->flight)
		return;

	size_t length = source_offset(source) - text->held_offset;
	struct span lines = { source->next - length, length };

	if (trace->coverage.first_ns == UNKNOWN && span_starts_with(lines, "#"))
		flight_add_header(trace->flight, lines);
	else
		flight_add_lines(trace->flight, lines,
				 max_ns(text->held_ns, trace->coverage.first_ns),
				 trace->coverage.last_ns);
	text->held_offset += length;
	text->held_ns = trace->coverage.last_ns;
}

static void check_for_events(struct text *text)
{
	struct trace *trace = text->trace;
	uint64_t offset = source_offset(text->scan.source);

	if (offset - text->offset_at_check < MAX_BYTES_WITHOUT_EVENT)
		return;
	if (trace_events(trace) == text->events_at_check) {
		explain_unreadable(text);
		error_no_answer(
			&trace->error, "limit",
			"%s: no trace event in the %" PRIu64 " MiB before line %" PRIu64
			", which is the limit\n"
			"hint: %s",
			trace->name, MAX_BYTES_WITHOUT_EVENT >> 20, trace->lines,
			trace_hint_or(
				trace,
				"the input should be perf.data, or the text of perf script, trace-cmd report or tracefs"));
	}
	text->events_at_check = trace_events(trace);
	text->offset_at_check = offset;
}

/* Some editors end lines with a carriage return alone. */
static bool mend_line_ends(struct text *text)
{
	struct source *source = text->scan.source;
	struct span unread = source_unread(source);
	const char *first = memchr(unread.at, '\r', unread.length);

	if (!first ||
	    (!text->ends_lines_with_cr && (text->trace->lines || first + 1 == source->end)))
		return false;
	text->ends_lines_with_cr = true;
	for (char *c = source->next; c < source->end; c++)
		if (*c == '\r')
			*c = '\n';
	return true;
}

/* False if the source lags. */
static bool refill(struct text *text)
{
	struct source *source = text->scan.source;
	struct trace *trace = text->trace;

	hold_lines(text);
	check_for_events(text);
	if (source_unread(source).length == SOURCE_CAPACITY)
		error_no_answer(
			&trace->error, "limit",
			"%s: line %" PRIu64 " passes the limit of %zu MiB\n"
			"hint: %s",
			trace->name, trace->lines + 1, SOURCE_CAPACITY >> 20,
			trace_hint_or(
				trace,
				"a trace has one event a line; if this is one, cut -c -4096 shortens its lines"));
	return trace->error.status || !source_refill_or_lag(source);
}

/* Takes the line that ends at `newline`, which for a last line may be the end of the input. */
static void take_line(struct text *text, char *newline, struct batch *batch)
{
	struct source *source = text->scan.source;
	char *line = source->next;
	size_t length = (size_t)(newline - line);
	bool terminated = newline < source->end;

	source->next = newline + terminated;
	text->trace->lines++;
	hold_lines(text);
	while (length && line[length - 1] == '\r')
		length--;
	read_line(text, line, length, terminated, batch);
}

static void scan_usual_lines(struct text *text, struct batch *batch)
{
	struct times *times = &text->scan.times;

	/* Only read_line() can join a spliced line, confirm a time, or end a call chain. */
	if (!text->scan_lines || text->spliced || text->chain.is_open || !times_are_settled(times))
		return;
	text->scan_lines(&text->scan, batch);
	if (text->trace->coverage.first_ns != UNKNOWN)
		coverage_see_event(&text->trace->coverage, times->last_ns);
}

static void read_lines(struct text *text, struct batch *batch)
{
	struct source *source = text->scan.source;

	while (!text->trace->error.status) {
		scan_usual_lines(text, batch);
		if (batch->count + 3 > BATCH_EVENTS)
			return;

		char *newline = memchr(source->next, '\n', source_unread(source).length);

		if (newline) {
			take_line(text, newline, batch);
		} else if (mend_line_ends(text)) {
			continue;
		} else if (!source->finished) {
			batch->live = !refill(text);
			if (batch->live && text->trace->wants_promptness &&
			    source_is_silent(source))
				times_flush(&text->scan.times, batch);
			if (batch->live)
				return;
		} else if (source->next < source->end && !source->interrupted) {
			take_line(text, source->end, batch);
		} else {
			text_chain_close(&text->chain, batch);
			times_flush(&text->scan.times, batch);
			explain_unreadable(text);
			break;
		}
	}
	batch->last = true;
}

static void text_fill(void *self, struct batch *batch)
{
	struct text *text = self;

	if (text->task_version != text->trace->catalog.task_version) {
		text->task_version = text->trace->catalog.task_version;
		map_release(&text->scan.layouts.tasks, free);
	}
	read_lines(text, batch);
	hold_lines(text);
	text_chain_see_batch(&text->chain, batch);
}

static void text_close(void *self)
{
	struct text *text = self;

	shapes_free(text->shapes);
	times_release(&text->scan.times);
	layouts_release(&text->scan.layouts);
	free(text);
}

const struct format text_format = { text_open, text_fill, text_close };

/* Our own outputs may quote a line of a trace, but only in a string or after its number. */
static bool may_quote(struct span text)
{
	return memchr(text.at, '"', text.length) || memchr(text.at, '\0', text.length) ||
	       span_contains(text, " line ");
}

bool text_has_event_line(char *bytes, size_t length, struct trace *trace)
{
	struct shapes *shapes = shapes_new(trace);
	struct span rest = { bytes, normalize_spaces(bytes, normalize_colours(bytes, length)) };
	struct header header;
	int64_t time_ns;
	bool found = false;

	while (rest.length && !found) {
		struct span line = span_take(&rest, '\n');

		/* Both kinds of line need a colon, and most rows of an old output have none. */
		if (!memchr(line.at, ':', line.length))
			continue;
		found = shapes_read_header(shapes, line, &header)
				? !may_quote(header.task)
				: !may_quote(line) &&
					  shapes_read_nonevent(shapes, line, &time_ns) ==
						  NONEVENT_DAMAGED_EVENT;
	}
	shapes_free(shapes);
	return found;
}
