/*
 * Text input: cuts it into lines. The fast scanner takes those whose layout it knows. The others
 * are read here, by regular expression, and teach the scanner their layout.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "base/units.h"
#include "parse/format.h"
#include "parse/text/scan.h"
#include "parse/text/shape.h"

#define NO_BREAK_SPACE "\xc2\xa0"

/* No trace goes so long without an event, and /dev/urandom has no end. */
#define MAX_BYTES_WITHOUT_EVENT (UINT64_C(16) << 20)

/* So many events are enough to tell --deltatime from --reltime. */
#define DELTA_SAMPLE 200

struct text {
	struct scan scan;
	scan_fn *scan_lines;
	struct trace *trace;
	struct shapes *shapes;
	bool ends_lines_with_cr;
	uint64_t events_at_check, offset_at_check;
	bool spliced; /* a message broke into a line, whose rest is still to come */
	bool names_tasks;
	bool read_a_payload;
	struct {
		uint32_t events, falls;
		int64_t highest_ns;
		bool decided;
	} delta;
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
	struct span rest = { line, length };
	char *end = line;

	if (span_starts_with(rest, "\xef\xbb\xbf"))
		rest = span_after(rest, 3);
	else if (!memchr(line, '\033', length))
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

static void add_malformed(struct text *text, struct span line, struct batch *batch)
{
	trace_add_malformed(text->trace, line);
	add_bare_event(batch, EVENT_MALFORMED, text->scan.time_ns);
}

static void judge_delta(struct text *text)
{
	if (!text->delta.decided && text->delta.falls >= 2 &&
	    text->delta.falls * 6 > text->delta.events)
		error_no_answer(
			&text->trace->error, "unreadable",
			"%s: its times start at 0 and keep falling back, as with perf script --deltatime\n"
			"hint: leave --deltatime out",
			text->trace->name);
	text->delta.decided = true;
}

static void watch_for_delta(struct text *text, int64_t time_ns)
{
	if (text->delta.decided)
		return;
	if (!text->delta.events++ && time_ns >= NS_PER_S)
		text->delta.decided = true;
	text->delta.falls += time_ns < text->delta.highest_ns / 2;
	text->delta.highest_ns = max_ns(text->delta.highest_ns, time_ns);
	if (text->delta.events == DELTA_SAMPLE)
		judge_delta(text);
}

static void read_nonevent(struct text *text, struct span line, bool cut, struct batch *batch)
{
	int64_t time_ns = text->scan.time_ns;
	enum nonevent_kind kind = shapes_read_nonevent(text->shapes, line, &time_ns);

	if (kind == NONEVENT_LOSS)
		add_bare_event(batch, EVENT_LOST, time_ns);
	else if (kind == NONEVENT_LOSS_ANYWHERE)
		add_bare_event(batch, EVENT_LOST, UNKNOWN);
	else if (kind == NONEVENT_MESSAGE)
		return;
	else if (text->spliced)
		text->spliced = false;
	else if (kind == NONEVENT_DAMAGED_EVENT || cut)
		add_malformed(text, line, batch);
}

static bool read_payload(struct text *text, const struct header *header, struct event_count *event,
			 bool terminated, struct payload *payload)
{
	if (event->type->kind == EVENT_MARK) {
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

/* `pristine` says that the bytes are as the scanner will meet them. */
static bool read_event(struct text *text, const struct header *header, struct event_count *counted,
		       bool terminated, bool pristine, struct batch *batch)
{
	struct layouts *layouts = &text->scan.layouts;
	struct event *event = &batch->events[batch->count];
	const struct event_type *type = counted->type;
	struct payload payload;

	if (!type || (type->kind == EVENT_MARK && !text->trace->wants_marks)) {
		if (pristine)
			layouts_learn(layouts, header, counted, NULL);
		return true;
	}
	if (!read_payload(text, header, counted, terminated, &payload) ||
	    !decode_event(type, &payload.fields, &text->trace->catalog, event))
		return false;
	event->time_ns = text->scan.time_ns;
	if (decode_needs_task(type)) {
		event->task = shapes_read_task(text->shapes, header);
		if (pristine)
			layouts_learn_task(layouts, header->task, event->task);
	}
	if (pristine && type->kind != EVENT_MARK)
		layouts_learn(layouts, header, counted, &payload);
	batch->count++;
	return true;
}

static void read_headed(struct text *text, struct span line, const struct header *header,
			bool terminated, bool pristine, struct batch *batch)
{
	bool names_task = span_trim(header->task).length > 0;
	bool rest_of_splice = text->spliced && text->names_tasks && !names_task;
	struct event_count *counted = trace_event_count(text->trace, header->name);
	int64_t time_ns;

	text->spliced = false;
	if (rest_of_splice)
		return; /* its time may have lost its first digits */
	text->names_tasks = names_task;

	bool whole = units_read_decimal(header->time, NS_PER_S, &time_ns);

	if (whole)
		watch_for_delta(text, time_ns);
	if (counted->type && counted->type->kind != EVENT_MARK)
		whole = whole && !span_ends_with(line, "Warning:");
	if (whole && counted->type &&
	    (counted->type->kind != EVENT_MARK || text->trace->wants_marks))
		text->scan.time_ns = time_ns;
	if (whole && read_event(text, header, counted, terminated, pristine, batch))
		counted->count++;
	else if (counted->type)
		add_malformed(text, line, batch);
}

/*
 * Adds at most one event to the batch, and may change the line's bytes.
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

	bool headed = shapes_read_header(text->shapes, line, &header);

	if (!headed && memmem(line.at, line.length, NO_BREAK_SPACE, 2)) {
		line.length = normalize_spaces(bytes, line.length);
		headed = shapes_read_header(text->shapes, line, &header);
		pristine = false;
	}
	if (!headed || (broken_into && span_ends_with(header.name, "Warning")))
		read_nonevent(text, line, broken_into, batch);
	else if (!span_starts_with(header.name, "PERF_RECORD_"))
		read_headed(text, line, &header, terminated, pristine, batch);
	else if (span_starts_with(header.name, "PERF_RECORD_LOST"))
		read_nonevent(text, line, false, batch);
	text->spliced |= broken_into;
}

/* Sets the trace's error if the lines so far are of a kind that cannot be read. */
static void explain_unreadable(struct text *text)
{
	judge_delta(text);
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

	text->scan = (struct scan){ .source = source, .trace = trace };
	text->scan_lines = choose_scanner();
	text->trace = trace;
	text->shapes = shapes_new(trace);
	return text;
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
			"hint: the input should be perf.data, or the text of perf script, trace-cmd report or tracefs",
			trace->name, MAX_BYTES_WITHOUT_EVENT >> 20, trace->lines);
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

static void refill(struct text *text)
{
	struct source *source = text->scan.source;
	struct trace *trace = text->trace;

	check_for_events(text);
	if (source_unread(source).length == SOURCE_CAPACITY)
		error_no_answer(
			&trace->error, "limit",
			"%s: line %" PRIu64 " passes the limit of %zu MiB\n"
			"hint: a trace has one event a line; if this is one, cut -c -4096 shortens its lines",
			trace->name, trace->lines + 1, SOURCE_CAPACITY >> 20);
	else
		source_refill(source);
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
	while (length && line[length - 1] == '\r')
		length--;
	read_line(text, line, length, terminated, batch);
}

static void text_fill(void *self, struct batch *batch)
{
	struct text *text = self;
	struct source *source = text->scan.source;

	while (!text->trace->error.status) {
		/* Only read_line() can join a spliced line or detect --deltatime. */
		if (text->scan_lines && !text->spliced && text->delta.decided)
			text->scan_lines(&text->scan, batch);
		if (batch->count == BATCH_EVENTS)
			return;

		char *newline = memchr(source->next, '\n', source_unread(source).length);

		if (newline) {
			take_line(text, newline, batch);
		} else if (mend_line_ends(text)) {
			continue;
		} else if (!source->finished) {
			batch->live = source_lags(source);
			if (batch->live)
				return;
			refill(text);
		} else if (source->next < source->end) {
			take_line(text, source->end, batch);
		} else {
			explain_unreadable(text);
			break;
		}
	}
	batch->last = true;
}

static void text_close(void *self)
{
	struct text *text = self;

	shapes_free(text->shapes);
	layouts_release(&text->scan.layouts);
	free(text);
}

const struct format text_format = { text_open, text_fill, text_close };
