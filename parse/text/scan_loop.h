/*
 * The scanner's body, compiled once for each instruction set. The file that includes it defines:
 *
 *   next_newline(at)           the next '\n'; the source ends with one
 *   next_colon_space(at, end)  the next ": ", or anything from `end` on
 *   find_spaces(at)            a bit for each space in 64 bytes
 *   fits(stencil, at)
 */
#ifndef PARSE_TEXT_SCAN_LOOP_H
#define PARSE_TEXT_SCAN_LOOP_H

#include "parse/base/units.h"
#include "parse/text/scan.h"

/* The `length` digits, 1 to 8, that end at `end`: pairs, then fours, then all, by multiplying. */
static inline uint64_t digits_before(const char *end, uint32_t length)
{
	uint64_t word = load_word(end - 8) & UINT64_C(0x0f0f0f0f0f0f0f0f) << (64 - 8 * length);

	word = (word * (10 * 256 + 1) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
	word = (word * (100 * 65536 + 1) >> 16) & UINT64_C(0x0000ffff0000ffff);
	return word * ((UINT64_C(10000) << 32) + 1) >> 32;
}

static inline const char *start_of_digits(const char *line, const char *end)
{
	while (end > line && is_digit(end[-1]))
		end--;
	return end;
}

static bool read_seconds(struct scan *scan, const char *line, const char *point)
{
	const char *start = start_of_digits(line, point);

	scan->seconds_text = 0;
	if ((start > line && start[-1] != ' ') ||
	    !units_read_decimal(span_between(start, point), NS_PER_S, &scan->seconds_ns))
		return false;
	if (point - start < 8)
		scan->seconds_text = load_word(point - 8);
	return true;
}

static inline int64_t read_fraction(const struct head *head, const char *colon)
{
	if (head->fraction_digits == 6)
		return (int64_t)digits_before(colon, 6) * NS_PER_US;
	return (colon[-9] - '0') * (NS_PER_S / 10) + (int64_t)digits_before(colon, 8);
}

static inline const struct head *find_head(const struct scan *scan, const char *time_colon,
					   const char *name_colon)
{
	uint64_t key[2];

	head_key(time_colon, name_colon, key);

	const struct head *head = map_get(&scan->layouts.heads, key[0], key[1]);

	return head && fits(&head->stencil, time_colon - HEAD_LEAD) ? head : NULL;
}

static inline bool read_fields(const struct scan *scan, const struct head *head, struct span text,
			       struct fields *fields)
{
	const struct layout *layout = map_get(&scan->layouts.payloads, (uintptr_t)head,
					      payload_key(find_spaces(text.at), text.length));

	if (!layout || layout->stencil.length != text.length || !fits(&layout->stencil, text.at))
		return false;

	const struct slot *slot = layout->slots;

	fields->present = layout->present;
	for (; slot < layout->slots + layout->short_count; slot++)
		fields->number[slot->field] =
			digits_before(text.at + slot->offset + slot->length, slot->length);
	for (; slot < layout->slots + layout->count; slot++) {
		struct span value = { text.at + slot->offset, slot->length };

		fields->text[slot->field] = value;
		if (slot->base && !span_to_number(value, slot->base, &fields->number[slot->field]))
			return false;
	}
	return true;
}

static inline bool read_event(struct scan *scan, const struct head *head, const char *line,
			      const char *time_colon, struct span payload, struct event *event)
{
	const char *point = time_colon - head->fraction_digits - 1;
	const struct known_task *known = NULL;
	struct fields fields;

	if ((load_word(point - 8) != scan->seconds_text && !read_seconds(scan, line, point)) ||
	    !read_fields(scan, head, payload, &fields))
		return false;
	if (head->needs_task) {
		known = map_get(&scan->layouts.tasks,
				span_hash(span_between(line, start_of_digits(line, point))), 0);
		if (!known)
			return false;
	}
	if (!decode_event(head->type, &fields, &scan->trace->catalog, event))
		return false;
	event->time_ns = scan->time_ns = scan->seconds_ns + read_fraction(head, time_colon);
	event->task = known ? known->task : NULL;
	return true;
}

static inline bool scan_line(struct scan *scan, const char *line, const char *end,
			     struct batch *batch)
{
	const char *time_colon = next_colon_space(line, end);

	/* trace-cmd may put the name of an instance first. */
	if (time_colon < end && (time_colon - line < 8 || !is_digit(time_colon[-6])))
		time_colon = next_colon_space(time_colon + 2, end);
	/* An empty line, or a frame of a call chain. */
	if (time_colon >= end)
		return line == end || (line[0] == '\t' && end[-1] == ')');

	const char *name_colon = next_colon_space(time_colon + 2, end);
	const struct head *head = name_colon < end ? find_head(scan, time_colon, name_colon) : NULL;

	if (!head)
		return false;
	if (head->type) {
		if (!read_event(scan, head, line, time_colon, span_between(name_colon + 1, end),
				&batch->events[batch->count]))
			return false;
		batch->count++;
	} else if (end[-1] == ':') {
		return false; /* perhaps perf's "Warning:" broke into the line */
	}
	head->event->count++;
	return true;
}

static inline void scan_lines(struct scan *scan, struct batch *batch)
{
	const char *line = scan->source->next, *limit = scan->source->end;
	uint64_t lines = 0;

	while (batch->count < BATCH_EVENTS) {
		const char *newline = next_newline(line);

		if (newline == limit ||
		    !scan_line(scan, line, newline - (newline > line && newline[-1] == '\r'),
			       batch))
			break;
		line = newline + 1;
		lines++;
	}
	scan->source->next += line - scan->source->next;
	scan->trace->lines += lines;
}

#endif
