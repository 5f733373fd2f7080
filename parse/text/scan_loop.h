/*
 * The scanner's body, compiled once for each instruction set. The file that includes it defines:
 *
 *   next_newline(at)           the next '\n'; the source ends with one
 *   next_colon_space(at, end)  the next ": ", or anything from `end` on
 *   find_spaces(at)            a bit for each space in 64 bytes
 *   fits(template, at)
 *   value_of_digits(word)      of eight digits, each from 0 to 9, the first in the lowest byte
 *
 * Lines are first outlined, many at a time, and then read. Outlining has no branch that depends on
 * the event, so the processor works on several lines at once; reading has, but resolves it early.
 */
#ifndef PARSE_TEXT_SCAN_LOOP_H
#define PARSE_TEXT_SCAN_LOOP_H

#include "base/units.h"
#include "parse/text/scan.h"
#include "parse/text/sched.h"

#define MOST_OUTLINES 64

struct outline {
	const char *start, *end, *next;	     /* `end` leaves out the line's ending */
	const char *time_colon, *name_colon; /* from `end` on if the line lacks them */
	uint64_t head_key, payload_key;
};

/* The digits that the mask leaves of the word before `end`. */
static inline uint64_t digits_before(const char *end, uint64_t mask)
{
	return value_of_digits(load_word(end - 8) & mask);
}

static OUT_OF_LINE bool read_seconds(struct scan *scan, const char *line, const char *point)
{
	const char *start = point;

	while (start > line && is_digit(start[-1]))
		start--;
	scan->seconds_text = NO_SECONDS;
	scan->seconds_digits = (size_t)(point - start);
	if ((start > line && start[-1] != ' ') ||
	    !units_read_decimal(span_between(start, point), NS_PER_S, &scan->seconds_ns) ||
	    times_are_far_apart(scan->seconds_ns, scan->times.last_ns))
		return false;
	if (point - start < 8) {
		scan->seconds_shift = (uint32_t)(7 - scan->seconds_digits) * 8;
		scan->seconds_text = load_word(point - 8) >> scan->seconds_shift;
	}
	return true;
}

static inline bool has_seconds(struct scan *scan, const char *line, const char *point)
{
	return load_word(point - 8) >> scan->seconds_shift == scan->seconds_text ||
	       read_seconds(scan, line, point);
}

static inline int64_t read_fraction(const struct head *head, const char *colon)
{
	if (head->fraction_digits == 6)
		return (int64_t)digits_before(colon, digits_mask(6)) * NS_PER_US;
	return (colon[-9] - '0') * (NS_PER_S / 10) + (int64_t)digits_before(colon, digits_mask(8));
}

static bool decode_slots(const struct scan *scan, const struct layout *layout, const char *payload,
			 struct event *event)
{
	struct fields fields;

	fields.present = layout->present;
	for (const struct slot *slot = layout->slots; slot < layout->slots + layout->count;
	     slot++) {
		struct span value = { payload + slot->offset, slot->length };

		fields.text[slot->field] = value;
		fields.number[slot->field] = 0;
		if (slot->base == 10 && slot->length <= 8)
			fields.number[slot->field] =
				digits_before(span_end(value), digits_mask(slot->length));
		else if (slot->base &&
			 !span_to_number(value, slot->base, &fields.number[slot->field]))
			return false;
	}
	return decode_event(layout->head->type, &fields, &scan->trace->catalog, event);
}

static OUT_OF_LINE bool decode_and_learn(const struct scan *scan, struct layout *layout,
					 const char *payload, uint32_t digits, struct event *event)
{
	if (!decode_slots(scan, layout, payload, event))
		return false;
	prototypes_learn(&layout->prototypes, digits, &scan->trace->catalog, event);
	return true;
}

static inline bool decode_plain(const struct scan *scan, struct layout *layout, const char *payload,
				struct event *event)
{
	const uint8_t *bytes = (const uint8_t *)payload, *offsets = layout->selector_offsets;
	uint32_t digits = bytes[offsets[0]] | bytes[offsets[1]] << 8 | bytes[offsets[2]] << 16 |
			  (uint32_t)bytes[offsets[3]] << 24;

	if (!prototypes_apply(&layout->prototypes, digits, &scan->trace->catalog, event))
		return decode_and_learn(scan, layout, payload, digits, event);
	event->gpu.ctx = digits_before(payload + layout->copied_ends[FIELD_CTX],
				       layout->copied_masks[FIELD_CTX]);
	event->gpu.seqno = (uint32_t)digits_before(payload + layout->copied_ends[FIELD_SEQNO],
						   layout->copied_masks[FIELD_SEQNO]);
	event->gpu.global_seqno =
		layout->copied_masks[FIELD_GLOBAL_SEQNO]
			? (uint32_t)digits_before(payload + layout->copied_ends[FIELD_GLOBAL_SEQNO],
						  layout->copied_masks[FIELD_GLOBAL_SEQNO])
			: 0;
	return true;
}

static inline bool read_event(struct scan *scan, struct layout *layout, const struct outline *line,
			      struct event *event)
{
	const struct head *head = layout->head;
	const char *point = line->time_colon - head->fraction_digits - 1,
		   *payload = line->name_colon + 1;
	const struct task *task = NULL;

	if (layout->template.length != line->end - payload ||
	    !fits(&head->template, line->time_colon - HEAD_LEAD) ||
	    !fits(&layout->template, payload) || !has_seconds(scan, line->start, point))
		return false;
	if (head->needs_task) {
		const struct known_task *known = map_get(
			&scan->layouts.tasks,
			span_hash(span_between(line->start, point - scan->seconds_digits)), 0);

		if (!known)
			return false;
		task = known->task;
	}
	if (!(layout->plain ? decode_plain(scan, layout, payload, event)
			    : decode_slots(scan, layout, payload, event)))
		return false;
	event->time_ns = scan->times.last_ns =
		scan->seconds_ns + read_fraction(head, line->time_colon);
	event->task = task;
	if (trace_wants_origin(scan->trace, event))
		shape_read_origin(span_between(line->start, point - scan->seconds_digits), event);
	head->event->count++;
	return true;
}

/* `start` is all that precedes the time. */
static inline bool read_cpu_event(const struct scan *scan, const struct head *head,
				  const struct outline *line, struct span start,
				  struct event *event)
{
	enum event_kind kind = head->type->kind;
	const struct known_task *known = map_get(&scan->layouts.tasks, span_hash(start), 0);

	if (!known)
		return false;
	if (kind == EVENT_SAMPLE && line->name_colon + 2 == line->end)
		*event = (struct event){ .kind = EVENT_SAMPLE };
	else if (!event_is_of_cpu_scheduler(kind) ||
		 !sched_read(kind, span_between(line->name_colon + 1, line->end),
			     &scan->trace->catalog, event))
		return false;
	event->task = known->task;
	event->flags = known->context;
	event->cpu = known->cpu;
	return true;
}

/* A line without a layout, which is only counted unless it is the CPU scheduler's or a sample. */
static inline bool read_other(struct scan *scan, const struct outline *line, struct event **event)
{
	/* An empty line, or a frame of a call chain. */
	if (line->time_colon >= line->end)
		return line->start == line->end ||
		       (line->start[0] == '\t' && line->end[-1] == ')' &&
			!scan->trace->wants_stacks);

	const struct head *head = line->name_colon < line->end
					  ? map_get(&scan->layouts.heads, line->head_key, 0)
					  : NULL;

	/* A last colon may be that of perf's "Warning:", breaking into the line. */
	if (!head || !fits(&head->template, line->time_colon - HEAD_LEAD) || line->end[-1] == ':')
		return false;

	const char *point = line->time_colon - head->fraction_digits - 1;

	if (!has_seconds(scan, line->start, point))
		return false;

	int64_t time_ns = scan->seconds_ns + read_fraction(head, line->time_colon);

	if (head->type) {
		if (!read_cpu_event(scan, head, line,
				    span_between(line->start, point - scan->seconds_digits),
				    *event))
			return false;
		(*event)++->time_ns = time_ns;
	}
	scan->times.last_ns = time_ns;
	head->event->count++;
	return true;
}

/* Returns how many whole lines there are, up to `most`. */
static inline size_t outline_lines(const struct source *source, struct outline *lines, size_t most)
{
	const char *start = source->next, *limit = source->end;

	for (size_t count = 0; count < most; count++) {
		const char *newline = next_newline(start),
			   *end = newline - (newline > start && newline[-1] == '\r');
		const char *time_colon = next_colon_space(start, end);

		if (newline == limit)
			return count;
		source_prefetch(start);
		/* trace-cmd may put the name of an instance first. */
		if ((time_colon - start < 8 || !is_digit(time_colon[-6])) && time_colon < end)
			time_colon = next_colon_space(time_colon + 2, end);

		const char *name_colon = next_colon_space(time_colon + 2, end);

		lines[count] =
			(struct outline){ start, end, newline + 1, time_colon, name_colon, 0, 0 };
		if (name_colon < end) {
			lines[count].head_key = head_key(time_colon, name_colon);
			lines[count].payload_key = payload_key(find_spaces(name_colon + 1),
							       (size_t)(end - name_colon - 1));
		}
		start = newline + 1;
	}
	return most;
}

/* Returns how many it could read. */
static inline size_t read_lines(struct scan *scan, const struct outline *lines, size_t count,
				struct batch *batch)
{
	struct event *event = batch->events + batch->count;
	size_t done = 0;

	for (; done < count; done++) {
		struct layout *layout = map_get(&scan->layouts.payloads, lines[done].head_key,
						lines[done].payload_key);

		if (layout ? !read_event(scan, layout, &lines[done], event)
			   : !read_other(scan, &lines[done], &event))
			break;
		event += layout != NULL;
	}
	batch->count = (size_t)(event - batch->events);
	return done;
}

COLD static size_t lines_of_known_cpus(const struct scan *scan, const struct outline *lines,
				       size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint32_t cpu = lines[i].time_colon < lines[i].end
				       ? shape_cpu_before(
						 span_between(lines[i].start, lines[i].time_colon))
				       : MAX_CPUS;

		if (cpu < MAX_CPUS && !scan->trace->cpus.has[cpu])
			return i;
	}
	return count;
}

static inline void scan_lines(struct scan *scan, struct batch *batch)
{
	struct outline lines[MOST_OUTLINES];

	/* It starts with few, as those after a line that cannot be read were outlined in vain. */
	for (size_t most = 2;; most = most < MOST_OUTLINES ? most * 2 : most) {
		size_t room = BATCH_EVENTS - batch->count;
		size_t count = outline_lines(scan->source, lines, room < most ? room : most);
		size_t done = read_lines(scan, lines,
					 scan->trace->lines < CPU_WATCH_LINES
						 ? lines_of_known_cpus(scan, lines, count)
						 : count,
					 batch);

		if (done)
			scan->source->next += lines[done - 1].next - scan->source->next;
		scan->trace->lines += done;
		if (!count || done < count)
			return;
	}
}

#endif
