#include "emit/writer.h"

#include <stdlib.h>

#include "emit/literal.h"

static void put_scalar(const struct writer *writer, json_t *value)
{
	bool is_embedded = writer->style == JSON_EMBEDDED || writer->style == JSON_PAGE;
	size_t flags = (writer->style == JSON_EMBEDDED ? 0 : JSON_ENSURE_ASCII) |
		       (is_embedded ? 0 : JSON_REAL_PRECISION(15));
	char *text = memory_check(json_dumps(value, flags | JSON_COMPACT | JSON_ENCODE_ANY));

	literal_dump(writer->stream, text, is_embedded);
	free(text);
	json_decref(value);
}

static void break_line(const struct writer *writer)
{
	if (writer->style == JSON_FILE)
		fprintf(writer->stream, "\n%*s", (int)writer->depth * 2, "");
}

static void begin_value(struct writer *writer, const char *key)
{
	if (writer->follows_value)
		fputc(',', writer->stream);
	if (writer->depth)
		break_line(writer);
	if (key) {
		put_scalar(writer, json_string(key));
		fputs(writer->style == JSON_FILE ? ": " : ":", writer->stream);
	}
	writer->follows_value = true;
}

void writer_open(struct writer *writer, const char *key, char bracket)
{
	begin_value(writer, key);
	fputc(bracket, writer->stream);
	writer->depth++;
	writer->follows_value = false;
}

void writer_close(struct writer *writer, char bracket)
{
	writer->depth--;
	if (writer->follows_value)
		break_line(writer);
	fputc(bracket, writer->stream);
	writer->follows_value = true;
}

void writer_value(struct writer *writer, const char *key, json_t *value)
{
	begin_value(writer, key);
	put_scalar(writer, value ? value : json_null());
}

void writer_text(struct writer *writer, const char *key, const char *text)
{
	char *valid = figure_text(text);

	writer_value(writer, key, json_string(valid));
	free(valid);
}

void writer_figure(struct writer *writer, const char *key, struct figure figure)
{
	if (figure.form == FIGURE_INTEGER)
		writer_value(writer, key, json_integer(figure.integer));
	else
		writer_value(writer, key, json_real(figure_value(figure)));
}

static void put_set(struct writer *writer, const struct field *field, uint32_t set)
{
	writer_open(writer, field->key, '[');
	for (size_t bit = 0; field->names[bit]; bit++)
		if (set >> bit & 1)
			writer_text(writer, NULL, field->names[bit]);
	writer_close(writer, ']');
}

static void put_certainties(struct writer *writer, const struct field *map,
			    const struct layout *layout, const void *row)
{
	bool is_written = !(map->flags & IS_OPTIONAL);

	FOR_FIELDS(field, layout)
		is_written |= field_certainty(field, row) != CERTAINTY_EXACT;
	if (!is_written)
		return;
	writer_open(writer, map->key, '{');
	FOR_FIELDS(field, layout)
		if (field_certainty(field, row))
			writer_text(writer, field->key,
				    certainty_names[field_certainty(field, row)]);
	writer_close(writer, '}');
}

void writer_section(struct writer *writer, const struct section *section)
{
	const struct field *field = section->field;

	if (!section->rows.is_present)
		writer_value(writer, field->key, NULL);
	else if (field->flags & IS_SINGLE)
		writer_row(writer, field->key, field->layout, section->rows.items);
	else
		writer_list(writer, field->key, field->layout, &section->rows);
}

static void put_sections(struct writer *writer, const char *key, const struct list *sections)
{
	const struct section *all = sections->items;

	writer_open(writer, key, '{');
	for (size_t i = 0; i < sections->count; i++)
		if (!(all[i].field->flags & IS_TABLE_ONLY))
			writer_section(writer, &all[i]);
	writer_close(writer, '}');
}

static void put_field(struct writer *writer, const char *key, const struct field *field,
		      const void *row)
{
	const void *member = field_in(field, row);
	const struct figure *figure = member;

	if (field->type == UNIT_FLAG && figure_is_known(*figure))
		writer_value(writer, key, json_boolean(figure_value(*figure)));
	else if (field_is_figure(field))
		writer_figure(writer, key, *figure);
	else if (field->type == TYPE_TEXT)
		writer_text(writer, key, *(char *const *)member);
	else if (field->type == TYPE_ENUM)
		writer_text(writer, key, field->names[*(const uint32_t *)member]);
	else if (field->type == TYPE_SET)
		put_set(writer, field, *(const uint32_t *)member);
	else if (field->type == TYPE_GROUP)
		writer_row(writer, key, field->layout, member);
	else if (field->type == TYPE_POINTER)
		writer_row(writer, key, field->layout, *(void *const *)member);
	else if (field->type == TYPE_LIST)
		writer_list(writer, key, field->layout, member);
	else
		put_sections(writer, key, member);
}

void writer_members(struct writer *writer, const struct layout *layout, const void *row)
{
	FOR_FIELDS(field, layout) {
		if (field->type == TYPE_CERTAINTIES)
			put_certainties(writer, field, layout, row);
		else if (!(field->flags & IS_KEY) && field_is_present(field, row))
			put_field(writer, field->key, field, row);
	}
}

void writer_row(struct writer *writer, const char *key, const struct layout *layout,
		const void *row)
{
	const struct field *last = &layout->fields[layout->field_count - 1];

	if (!row) {
		writer_value(writer, key, NULL);
	} else if (!last->key) {
		put_field(writer, key, last, row);
	} else {
		writer_open(writer, key, '{');
		writer_members(writer, layout, row);
		writer_close(writer, '}');
	}
}

void writer_list(struct writer *writer, const char *key, const struct layout *layout,
		 const struct list *list)
{
	bool has_keys = layout->fields->flags & IS_KEY;

	writer_open(writer, key, has_keys ? '{' : '[');
	for (size_t i = 0; i < list->count; i++) {
		const void *row = list_row(list, layout, i);

		writer_row(writer, has_keys ? *(char **)field_in(layout->fields, row) : NULL,
			   layout, row);
	}
	writer_close(writer, has_keys ? '}' : ']');
}
