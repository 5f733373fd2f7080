#include "parse/binary/formats.h"

#include <event-parse.h>
#include <stdlib.h>

#include "base/pattern.h"

#define MAX_FORMATS 16384
#define MAX_OFFSET 65535

/* A dynamic field has its length in the high half. */
#define LONG_LENGTH_BITS ((uint64_t)(UINT16_MAX & ~(LONG_WORD_BYTES - 1)) << 16)

/*
 * libtraceevent is not made for damaged text, so it is given only fields that are well formed. It
 * leaks on brackets in odd places, and on words that end in _PR_FMT, which it takes for macros.
 */
#define WORD "(?!__data_loc|__rel_loc)[A-Za-z_]\\w*+(?<!_PR_FMT)"
#define DYNAMIC "__(?:data|rel)_loc(?: " WORD ")+(?:\\[\\])? " WORD
#define IN_PLACE WORD "(?: (?:\\*++ ?)?" WORD ")++(?:\\[(?:\\d++|" WORD ")?\\])?"
#define DECLARATION "(?:" DYNAMIC "|" IN_PLACE ")"
#define FIELD "\\tfield:" DECLARATION ";\\toffset:\\d{1,5};\\tsize:\\d{1,5};(?:\\tsigned:\\d;)?\\n"
static const char fields_expression[] =
	"\\Aname: \\w++\\nID: \\d{1,9}\\nformat:\\n(?:(?:" FIELD ")++\\n?){1,2}+(?!\\tfield)";

static void add_field(struct tracepoint *tracepoint, const struct key *key,
		      const struct tep_format_field *found)
{
	struct binary_field field = { key->field, BINARY_NUMBER, (uint32_t)found->offset,
				      (uint32_t)found->size, key->form == KEY_LONG_WORD };
	bool is_text = found->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC) || !field.size;

	if (found->flags & TEP_FIELD_IS_DYNAMIC)
		field.form = span_starts_with(span_of(found->type), "__rel_loc")
				     ? BINARY_RELATIVE_TEXT
				     : BINARY_DYNAMIC_TEXT;
	else if (is_text)
		field.form = BINARY_TEXT;
	if ((tracepoint->present & FIELD_BIT(key->field)) || (is_text && key->form < KEY_TEXT) ||
	    field.offset > MAX_OFFSET ||
	    (field.form == BINARY_NUMBER && (field.size > 8 || (field.size & (field.size - 1)))) ||
	    (field.form > BINARY_TEXT && field.size != 4))
		return;
	tracepoint->present |= FIELD_BIT(key->field);
	tracepoint->fields[tracepoint->count++] = field;
	if (tracepoint->least_bytes < field.offset + field.size)
		tracepoint->least_bytes = field.offset + field.size;
}

static bool make_plain(struct tracepoint *tracepoint)
{
	size_t selectors = 0;

	for (const struct binary_field *field = tracepoint->fields;
	     field < tracepoint->fields + tracepoint->count; field++) {
		/* The length of a long word makes the selector too large for a prototype. */
		if (field->only_if_long && field->form > BINARY_TEXT &&
		    selectors < SELECTOR_FIELDS) {
			tracepoint->selectors[selectors++] =
				(struct masked_word){ field->offset, LONG_LENGTH_BITS };
			continue;
		}
		if (field->form != BINARY_NUMBER || field->field == FIELD_HANDLE ||
		    (field->field >= COPIED_FIELDS && selectors == SELECTOR_FIELDS))
			return false;
		*(field->field < COPIED_FIELDS ? &tracepoint->copied[field->field]
					       : &tracepoint->selectors[selectors++]) =
			(struct masked_word){ field->offset, UINT64_MAX >> (64 - 8 * field->size) };
	}
	return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && prototypes_serve(tracepoint->type);
}

static bool resolve_fields(struct tracepoint *tracepoint, struct span text,
			   struct pattern *well_formed)
{
	bool matched = pattern_match(well_formed, text);
	struct span fields = span_trim(pattern_group(well_formed, 0));
	struct tep_event *event = NULL;

	if (!matched)
		return false;

	/* The print format is not needed, and is the part most likely to be beyond the library. */
	char *plain = memory_printf("%.*s%sprint fmt: \"\"\n", (int)fields.length, fields.at,
				    span_ends_with(fields, "\n\n") ? "" : "\n");
	struct tep_handle *tep = memory_check(tep_alloc());

	tep_set_loglevel(TEP_LOG_NONE);
	tep_parse_format(tep, &event, plain, strlen(plain), "gpu");
	for (const struct key *key = tracepoint->type->keys; event && key->name; key++) {
		const struct tep_format_field *found = tep_find_field(event, key->name);

		/* Of a pair, only the kernel's own names for its halves are fields. */
		if (found && key->form != KEY_PAIR)
			add_field(tracepoint, key, found);
	}
	tracepoint->plain = make_plain(tracepoint);
	tep_free(tep);
	free(plain);
	return event != NULL;
}

static void free_tracepoint(void *tracepoint)
{
	free(((struct tracepoint *)tracepoint)->name);
	free(tracepoint);
}

bool formats_read_one(struct formats *formats, struct span text)
{
	struct span rest = text, name = span_take(&rest, '\n'), id = span_take(&rest, '\n');
	uint64_t number;

	if (!span_starts_with(name, "name: ") || !span_starts_with(id, "ID: ") ||
	    !span_to_number(span_after(id, 4), 10, &number) || formats->by_id.count >= MAX_FORMATS)
		return false;
	if (map_get(&formats->by_id, number, 0))
		return true;

	struct tracepoint *tracepoint = map_obtain(&formats->by_id, number, 0, sizeof(*tracepoint));

	tracepoint->name = span_to_utf8(span_after(name, 6));
	tracepoint->type = trace_type_of(formats->trace, span_after(name, 6));
	if (!formats->well_formed)
		formats->well_formed = pattern_new(fields_expression);
	return !tracepoint->type || !tracepoint->type->keys->name ||
	       resolve_fields(tracepoint, text, formats->well_formed);
}

static struct span take_sized(struct cursor *cursor)
{
	return cursor_bytes(cursor, cursor_number(cursor, 8));
}

static bool read_list(struct formats *formats, struct cursor *cursor)
{
	for (uint64_t count = cursor_number(cursor, 4); count; count--)
		if (!formats_read_one(formats, take_sized(cursor)))
			return false;
	return !cursor->overrun;
}

bool formats_read_tracing_data(struct formats *formats, struct span data)
{
	const size_t order_long_and_page_bytes = 1 + 1 + 4;
	struct cursor cursor = { data, false };

	if (!span_equals(cursor_bytes(&cursor, strlen(DAT_MAGIC)), DAT_MAGIC))
		return false;
	cursor_string(&cursor);
	cursor_bytes(&cursor, order_long_and_page_bytes);
	/* header_page and header_event describe ftrace's ring buffer, which perf does not use. */
	for (size_t i = 0; i < 2; i++) {
		cursor_string(&cursor);
		take_sized(&cursor);
	}
	if (!read_list(formats, &cursor))
		return false;
	for (uint64_t systems = cursor_number(&cursor, 4); systems; systems--) {
		cursor_string(&cursor);
		if (!read_list(formats, &cursor))
			return false;
	}
	return !cursor.overrun;
}

void formats_release(struct formats *formats)
{
	map_release(&formats->by_id, free_tracepoint);
	pattern_free(formats->well_formed);
}

static bool read_text(const struct binary_field *field, struct span raw, struct span *text)
{
	size_t offset = field->offset, length = field->size ? field->size : raw.length - offset;

	if (field->form != BINARY_TEXT) {
		uint64_t place = number_at(raw.at + offset, 4);

		offset = (place & 0xffff) + (field->form == BINARY_RELATIVE_TEXT ? offset + 4 : 0);
		length = place >> 16;
	}
	if (offset + length > raw.length)
		return false;
	*text = (struct span){ raw.at + offset, strnlen(raw.at + offset, length) };
	return true;
}

static bool read_fields(const struct tracepoint *tracepoint, struct span raw, struct fields *fields)
{
	fields->present = tracepoint->present;
	for (const struct binary_field *field = tracepoint->fields;
	     field < tracepoint->fields + tracepoint->count; field++) {
		/* Where a kernel keeps only the address of a name, the name is not in the file. */
		fields->text[field->field] = span_of("");
		fields->number[field->field] = 0;
		if (field->form == BINARY_NUMBER)
			fields->number[field->field] =
				number_at(raw.at + field->offset, field->size);
		else if (!read_text(field, raw, &fields->text[field->field]))
			return false;
	}
	return true;
}

OUT_OF_LINE bool tracepoint_decode_fully(const struct tracepoint *tracepoint, struct span raw,
					 struct catalog *catalog, struct event *event)
{
	struct fields fields;

	return read_fields(tracepoint, raw, &fields) &&
	       decode_event(tracepoint->type, &fields, catalog, event);
}

OUT_OF_LINE bool tracepoint_decode_and_learn(struct tracepoint *tracepoint, struct span raw,
					     uint64_t selector, struct catalog *catalog,
					     struct event *event)
{
	if (!tracepoint_decode_fully(tracepoint, raw, catalog, event))
		return false;
	prototypes_learn(&tracepoint->prototypes, selector, catalog, event);
	return true;
}
