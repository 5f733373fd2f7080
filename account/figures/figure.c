#include "account/figures/figure.h"

#include <stdlib.h>

#include "base/sorted.h"

const struct layout text_layout = { sizeof(char *), &(const struct field){ .type = TYPE_TEXT }, 1,
				    false };
const struct layout share_layout = { sizeof(struct figure),
				     &(const struct field){ .type = UNIT_PCT }, 1, false };

struct figure figure_count(uint64_t count)
{
	return figure_integer(count > INT64_MAX ? INT64_MAX : (int64_t)count);
}

/* It keeps six decimals, so that a run has the same figure as the JSON that it wrote. */
struct figure figure_real(double real)
{
	real = round(real * 1e6) / 1e6;
	return figure_if(isfinite(real),
			 (struct figure){ .form = FIGURE_REAL, .real = real == 0 ? 0 : real });
}

struct figure figure_share(double part, double whole)
{
	return figure_if(whole > 0, figure_real(100 * part / whole));
}

struct figure figure_ctx(uint64_t ctx)
{
	return ctx > INT64_MAX ? (struct figure){ .form = FIGURE_REAL, .real = (double)ctx }
			       : figure_count(ctx);
}

char *figure_text(const char *text)
{
	return text ? span_to_utf8(span_of(text)) : NULL;
}

char *figure_textf(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = memory_vprintf(format, arguments), *valid = figure_text(text);
	va_end(arguments);
	free(text);
	return valid;
}

bool field_is_present(const struct field *field, const void *row)
{
	const void *member = field_in(field, row);

	if (field_is_figure(field))
		return ((const struct figure *)member)->form != FIGURE_ABSENT;
	if (!(field->flags & IS_OPTIONAL))
		return true;
	if (field->type == TYPE_LIST || field->type == TYPE_SECTIONS)
		return ((const struct list *)member)->is_present;
	if (field->type == TYPE_SET)
		return *(const uint32_t *)member != 0;
	if (field->type != TYPE_GROUP)
		return field->type != TYPE_CERTAINTIES && *(void *const *)member != NULL;
	FOR_FIELDS(inner, field->layout)
		if ((field_is_figure(inner) || (inner->flags & IS_OPTIONAL)) &&
		    field_is_present(inner, member))
			return true;
	return false;
}

/* A figure, a list and a group that has a certainty all start with it. NULL for other fields. */
static enum certainty *certainty_in(const struct field *field, const void *row)
{
	if (field_is_figure(field) || field->type == TYPE_LIST)
		return field_in(field, row);
	if (!field->layout || !field->layout->has_certainty)
		return NULL;
	return field->type == TYPE_GROUP ? field_in(field, row) : *(void **)field_in(field, row);
}

enum certainty field_certainty(const struct field *field, const void *row)
{
	return certainty_in(field, row) ? *certainty_in(field, row) : CERTAINTY_EXACT;
}

void group_set_certainty(const struct layout *layout, void *group, enum certainty certainty)
{
	FOR_FIELDS(field, layout) {
		enum certainty own = certainty;

		if (!certainty || (field->flags & IS_ALWAYS_EXACT))
			own = CERTAINTY_EXACT;
		else if (field->flags & IS_SPREAD)
			own = CERTAINTY_ESTIMATE;
		else if ((field->flags & IS_COMPLEMENT) && certainty != CERTAINTY_ESTIMATE)
			own = certainty == CERTAINTY_AT_MOST ? CERTAINTY_AT_LEAST
							     : CERTAINTY_AT_MOST;
		if (field_is_figure(field))
			*certainty_in(field, group) = own;
	}
	if (layout->has_certainty)
		*(enum certainty *)group = certainty;
}

void field_set_certainty(const struct field *field, void *row, enum certainty certainty)
{
	if (field->type == TYPE_GROUP && field->layout->has_certainty)
		group_set_certainty(field->layout, field_in(field, row), certainty);
	else if (certainty_in(field, row))
		*certainty_in(field, row) = certainty;
}

static bool is_known(const struct field *field, const void *row)
{
	if (field->type != TYPE_GROUP)
		return !field_is_figure(field) ||
		       figure_is_known(*(const struct figure *)field_in(field, row));
	FOR_FIELDS(inner, field->layout)
		if (!(inner->flags & IS_ALWAYS_EXACT) && is_known(inner, field_in(field, row)))
			return true;
	return false;
}

void row_apply_doubts(const struct layout *layout, void *row, uint32_t doubts)
{
	FOR_FIELDS(field, layout) {
		enum certainty certainty = certainty_of(field->doubts, doubts);

		if (certainty && is_known(field, row))
			field_set_certainty(field, row,
					    field->flags & IS_SPREAD ? CERTAINTY_ESTIMATE
								     : certainty);
	}
}

struct strbuf row_name(const struct layout *layout, const void *row)
{
	struct strbuf name = { 0 };

	FOR_FIELDS(field, layout) {
		if (!(field->flags & (IS_KEY | IS_NAME)))
			continue;

		const void *member = field_in(field, row);
		const char *part = field->type == TYPE_TEXT
					   ? *(char *const *)member
					   : field->names[*(const uint32_t *)member];

		if (part)
			strbuf_list(&name, "/", "%s", part);
	}
	return name;
}

static void release_sections(struct list *sections)
{
	for (size_t i = 0; i < sections->count; i++) {
		struct section *section = (struct section *)sections->items + i;

		list_release(&section->rows, section->field->layout);
	}
	free(sections->items);
}

void row_release(const struct layout *layout, void *row)
{
	FOR_FIELDS(field, layout) {
		void *member = field_in(field, row);

		if (field->type == TYPE_LIST)
			list_release(member, field->layout);
		else if (field->type == TYPE_SECTIONS)
			release_sections(member);
		else if (field->type == TYPE_GROUP)
			row_release(field->layout, member);
		else if (field->type == TYPE_POINTER && *(void **)member)
			row_release(field->layout, *(void **)member);
		if (field->type == TYPE_POINTER || field->type == TYPE_TEXT)
			free(*(void **)member);
	}
}

void *list_add(struct list *list, const void *row, size_t size)
{
	list->is_present = true;
	if (list->count == list->capacity)
		list->items = memory_grow(list->items, &list->capacity, list->count + 1, size);
	return memcpy((char *)list->items + list->count++ * size, row, size);
}

static int compare_figures(const void *a, const void *b, void *offset)
{
	const struct figure *left = (const void *)((const char *)a + *(const size_t *)offset),
			    *right = (const void *)((const char *)b + *(const size_t *)offset);
	double left_value = fmax(figure_value(*left), 0),
	       right_value = fmax(figure_value(*right), 0);

	return (left_value < right_value) - (left_value > right_value);
}

void list_rank(struct list *list, const struct layout *layout, size_t offset, uint64_t top)
{
	sort_stably(list->items, list->count, layout->size, compare_figures, &offset);
	while (list->count > top)
		row_release(layout, list_row(list, layout, --list->count));
}

static int compare_texts(const void *a, const void *b, void *offset)
{
	const char *left = *(char *const *)((const char *)a + *(const size_t *)offset),
		   *right = *(char *const *)((const char *)b + *(const size_t *)offset);

	return strverscmp(left ? left : "", right ? right : "");
}

void list_sort(struct list *list, const struct layout *layout, size_t offset)
{
	sort_stably(list->items, list->count, layout->size, compare_texts, &offset);
}

void *list_find(const struct list *list, const struct layout *layout, const char *name)
{
	void *found = NULL;

	for (size_t i = 0; i < list->count; i++) {
		void *row = list_row(list, layout, i);

		if (layout->fields->flags & IS_KEY) {
			if (!strcmp(*(char **)field_in(layout->fields, row), name))
				return row;
		} else if (!strcmp(row_name(layout, row).text, name)) {
			if (found)
				return NULL;
			found = row;
		}
	}
	return found;
}

void list_release(struct list *list, const struct layout *layout)
{
	for (size_t i = 0; i < list->count; i++)
		row_release(layout, list_row(list, layout, i));
	free(list->items);
	*list = (struct list){ 0 };
}
