#include "parse/text/line.h"

#include <stdlib.h>

#include "base/units.h"
#include "parse/text/nonevent.h"
#include "parse/text/normalize.h"

/* So many events are enough to tell --deltatime from --reltime. */
#define DELTA_SAMPLE 200

struct line_reader {
	struct scan *scan;
	struct trace *trace;
	struct shapes *shapes;
	struct nonevents *nonevents;
	bool spliced; /* a message broke into a line, whose rest is still to come */
	bool names_tasks;
	bool read_a_payload;
	struct {
		uint32_t events, falls;
		int64_t highest_ns;
		bool over;
	} delta;
};

struct line_reader *line_reader_new(struct scan *scan)
{
	struct line_reader *reader = memory_zeroed(sizeof(*reader));

	reader->scan = scan;
	reader->trace = scan->trace;
	reader->shapes = shapes_new();
	reader->nonevents = nonevents_new(scan->trace);
	return reader;
}

bool line_reader_is_wary(const struct line_reader *reader)
{
	return reader->spliced || !reader->delta.over;
}

static void add_note(struct batch *batch, enum event_kind kind, int64_t time_ns)
{
	batch->events[batch->count++] = (struct event){ .kind = (uint8_t)kind, .time_ns = time_ns };
}

static void add_malformed(struct line_reader *reader, struct span line, struct batch *batch)
{
	trace_add_malformed(reader->trace, line);
	add_note(batch, EVENT_MALFORMED, reader->scan->time_ns);
}

static void judge_delta(struct line_reader *reader)
{
	if (!reader->delta.over && reader->delta.falls >= 2 &&
	    reader->delta.falls * 6 > reader->delta.events)
		error_no_answer(
			&reader->trace->error, "unreadable",
			"%s: its times start at 0 and keep falling back, as with perf script --deltatime\n"
			"hint: leave --deltatime out",
			reader->trace->name);
	reader->delta.over = true;
}

static void watch_for_delta(struct line_reader *reader, int64_t time_ns)
{
	if (reader->delta.over)
		return;
	if (!reader->delta.events++ && time_ns >= NS_PER_S)
		reader->delta.over = true;
	reader->delta.falls += time_ns < reader->delta.highest_ns / 2;
	reader->delta.highest_ns = max_ns(reader->delta.highest_ns, time_ns);
	if (reader->delta.events == DELTA_SAMPLE)
		judge_delta(reader);
}

static void read_nonevent(struct line_reader *reader, struct span line, bool cut,
			  struct batch *batch)
{
	int64_t time_ns = reader->scan->time_ns;
	enum nonevent_kind kind = nonevents_read(reader->nonevents, line, &time_ns);

	if (kind == NONEVENT_LOSS)
		add_note(batch, EVENT_LOST, time_ns);
	else if (kind == NONEVENT_LOSS_ANYWHERE)
		add_note(batch, EVENT_LOST, UNKNOWN);
	else if (kind == NONEVENT_MESSAGE)
		return;
	else if (reader->spliced)
		reader->spliced = false;
	else if (kind == NONEVENT_DAMAGED_EVENT || cut)
		add_malformed(reader, line, batch);
}

static bool read_payload(struct line_reader *reader, const struct header *header,
			 struct event_count *event, bool terminated, struct payload *payload)
{
	if (event->type->kind == EVENT_MARK) {
		payload->fields.present = FIELD_BIT(FIELD_TEXT);
		payload->fields.text[FIELD_TEXT] = header->payload;
		return true;
	}
	if (!span_trim(header->payload).length)
		nonevents_note_no_payload(reader->nonevents);
	/* A last line with fewer keys than its fellows was cut, perhaps within a number. */
	if (!payload_read(header->payload, event->type->keys, payload) ||
	    (!terminated && payload->keys < event->keys))
		return false;
	event->keys = payload->keys;
	return reader->read_a_payload = true;
}

/* `pristine` says that the bytes are as the scanner will meet them. */
static bool read_event(struct line_reader *reader, const struct header *header,
		       struct event_count *counted, bool terminated, bool pristine,
		       struct batch *batch)
{
	struct layouts *layouts = &reader->scan->layouts;
	struct event *event = &batch->events[batch->count];
	const struct event_type *type = counted->type;
	struct payload payload;

	if (!type || (type->kind == EVENT_MARK && !reader->trace->wants_marks)) {
		if (pristine)
			layouts_learn(layouts, header, counted, NULL);
		return true;
	}
	if (!read_payload(reader, header, counted, terminated, &payload) ||
	    !decode_event(type, &payload.fields, &reader->trace->catalog, event))
		return false;
	event->time_ns = reader->scan->time_ns;
	if (decode_needs_task(type)) {
		event->task = shapes_read_task(reader->shapes, header, &reader->trace->catalog);
		if (pristine)
			layouts_learn_task(layouts, header->task, event->task);
	}
	if (pristine && type->kind != EVENT_MARK)
		layouts_learn(layouts, header, counted, &payload);
	batch->count++;
	return true;
}

static void read_headed(struct line_reader *reader, struct span line, const struct header *header,
			bool terminated, bool pristine, struct batch *batch)
{
	bool names_task = span_trim(header->task).length > 0;
	bool rest_of_splice = reader->spliced && reader->names_tasks && !names_task;
	struct event_count *counted = trace_event_count(reader->trace, header->name);
	int64_t time_ns;

	reader->spliced = false;
	if (rest_of_splice)
		return; /* its time may have lost its first digits */
	reader->names_tasks = names_task;

	bool whole = units_read_decimal(header->time, NS_PER_S, &time_ns);

	if (whole)
		watch_for_delta(reader, time_ns);
	if (counted->type && counted->type->kind != EVENT_MARK)
		whole = whole && !span_ends_with(line, "Warning:");
	if (whole && counted->type &&
	    (counted->type->kind != EVENT_MARK || reader->trace->wants_marks))
		reader->scan->time_ns = time_ns;
	if (whole && read_event(reader, header, counted, terminated, pristine, batch))
		counted->count++;
	else if (counted->type)
		add_malformed(reader, line, batch);
}

void line_reader_read(struct line_reader *reader, char *text, size_t length, bool terminated,
		      struct batch *batch)
{
	struct span line = { text, normalize_colours(text, length) };
	bool pristine = line.length == length;
	bool broken_into =
		span_ends_with(line, "Warning:") && span_trim(line).length > strlen("Warning:");
	struct header header;

	bool headed = shapes_read_header(reader->shapes, line, &header);

	if (!headed && memmem(line.at, line.length, NO_BREAK_SPACE, 2)) {
		line.length = normalize_spaces(text, line.length);
		headed = shapes_read_header(reader->shapes, line, &header);
		pristine = false;
	}
	if (!headed || (broken_into && span_ends_with(header.name, "Warning")))
		read_nonevent(reader, line, broken_into, batch);
	else if (!span_starts_with(header.name, "PERF_RECORD_"))
		read_headed(reader, line, &header, terminated, pristine, batch);
	else if (span_starts_with(header.name, "PERF_RECORD_LOST"))
		read_nonevent(reader, line, false, batch);
	reader->spliced |= broken_into;
}

void line_reader_conclude(struct line_reader *reader)
{
	judge_delta(reader);
	if (!reader->read_a_payload || !reader->trace->catalog.engine_count)
		nonevents_explain(reader->nonevents);
}

void line_reader_free(struct line_reader *reader)
{
	shapes_free(reader->shapes);
	nonevents_free(reader->nonevents);
	free(reader);
}
