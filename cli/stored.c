#include "cli/stored.h"

#include <jansson.h>
#include <stdlib.h>

#include "account/report/report.h"
#include "base/document.h"
#include "cli/upgrade.h"

#define HINT "\nhint: write it with trace2stats --json=FILE"

static bool explain_syntax(struct span text, const json_error_t *fault, struct error *error)
{
	const char *first = text.at + strspn(text.at, " \t\r\n");

	if (first >= span_end(text))
		return error_trouble(error, "it is empty" HINT);
	if (*first != '{')
		return error_trouble(
			error, "it is not JSON from trace2stats, nor a trace in a plain file" HINT);
	if (json_error_code(fault) == json_error_premature_end_of_input ||
	    (size_t)fault->position >= text.length)
		return error_trouble(error, "it is cut short at line %d" HINT, fault->line);
	if (json_error_code(fault) == json_error_end_of_input_expected)
		return error_trouble(error,
				     "more follows the run, at line %d" HINT
				     ", one run a file, without --interval or 2>&1",
				     fault->line);
	return error_trouble(error, "it is not valid JSON at line %d, column %d: %s" HINT,
			     fault->line, fault->column, fault->text);
}

static bool holds_objects(json_t *container)
{
	const char *key;
	size_t index;
	json_t *member;

	json_object_foreach(container, key, member)
		if (!json_is_object(member))
			return false;
	json_array_foreach(container, index, member)
		if (!json_is_object(member))
			return false;
	return true;
}

/* A figure that is missing makes its gate unknown, so only the frame is checked here. */
static bool check(json_t *run, struct error *error)
{
	const char *format = json_string_value(json_object_get(run, "format"));
	double version = json_number_value(json_object_get(run, "version"));
	json_t *engines = json_object_get(run, "engines");

	if (!format || strcmp(format, JSON_FORMAT) != 0 || version < 1)
		return error_trouble(
			error,
			"it is not from trace2stats: it lacks our \"format\" and \"version\"" HINT);
	if (version > JSON_VERSION)
		return error_trouble(
			error,
			"it is of format version %g, which is newer than this program's %d\nhint: upgrade trace2stats",
			version, JSON_VERSION);
	if (!json_is_object(engines) || !holds_objects(engines) ||
	    !holds_objects(json_object_get(run, "clients")) ||
	    !json_is_boolean(json_object_get(json_object_get(run, "input"), "damaged")))
		return error_trouble(
			error,
			"it holds no whole run's figures; the run that wrote it may have failed" HINT);
	return true;
}

static struct figure figure_from(const json_t *value)
{
	if (json_is_real(value))
		return (struct figure){ .form = FIGURE_REAL, .real = json_real_value(value) };
	if (json_is_integer(value))
		return (struct figure){ .form = FIGURE_INTEGER,
					.integer = json_integer_value(value) };
	return figure_if(json_is_boolean(value), figure_integer(json_is_true(value)));
}

/* A name that is not listed gives the place of the NULL after the last. */
static uint32_t place_of(const char *const *names, const json_t *value)
{
	uint32_t place = 0;

	while (names[place] &&
	       !(json_is_string(value) && !strcmp(names[place], json_string_value(value))))
		place++;
	return place;
}

/* A name that is not listed is taken for the one that claims least. */
static uint32_t enum_from(const char *const *names, const json_t *value)
{
	uint32_t place = place_of(names, value);

	if (names[place])
		return place;
	if (names == accuracy_names)
		return ACCURACY_UPPER_BOUND;
	return names == cause_names ? CAUSE_UNKNOWN : place - 1;
}

static void read_row(const struct layout *layout, void *row, json_t *value);

static void *add_row(struct list *list, const struct layout *layout, json_t *value)
{
	void *row = memory_zeroed(layout->size);

	read_row(layout, row, value);
	list_add(list, row, layout->size);
	free(row);
	return list_row(list, layout, list->count - 1);
}

static void read_list(const struct layout *layout, struct list *list, json_t *value)
{
	const char *key;
	json_t *member;
	size_t index;

	list->is_present = json_is_array(value) || json_is_object(value);
	if (layout->fields->flags & IS_KEY)
		json_object_foreach(value, key, member)
			*(char **)field_in(layout->fields, add_row(list, layout, member)) =
				figure_text(key);
	else
		json_array_foreach(value, index, member)
			add_row(list, layout, member);
}

static void read_sections(struct list *sections, json_t *value)
{
	const char *key;
	json_t *member;

	sections->is_present = json_is_object(value);
	json_object_foreach(value, key, member) {
		for (const struct report *const *report = reports; *report; report++) {
			const struct field *field = &(*report)->field;

			if (strcmp(key, field->key) != 0 || (field->flags & IS_TABLE_ONLY))
				continue;

			struct section *section =
				LIST_ADD(sections, struct section, .field = field);

			if (!(field->flags & IS_SINGLE))
				read_list(field->layout, &section->rows, member);
			else if (json_is_object(member))
				add_row(&section->rows, field->layout, member);
		}
	}
}

static void read_field(const struct field *field, void *member, json_t *value)
{
	if (field_is_figure(field))
		*(struct figure *)member = figure_from(value);
	else if (field->type == TYPE_TEXT)
		*(char **)member = figure_text(json_string_value(value));
	else if (field->type == TYPE_ENUM)
		*(uint32_t *)member = enum_from(field->names, value);
	else if (field->type == TYPE_GROUP)
		read_row(field->layout, member, value);
	else if (field->type == TYPE_POINTER && json_is_object(value))
		read_row(field->layout, *(void **)member = memory_zeroed(field->layout->size),
			 value);
	else if (field->type == TYPE_LIST)
		read_list(field->layout, member, value);
	else if (field->type == TYPE_SECTIONS)
		read_sections(member, value);
	for (size_t i = 0; field->type == TYPE_SET && i < json_array_size(value); i++) {
		uint32_t bit = place_of(field->names, json_array_get(value, i));

		*(uint32_t *)member |= field->names[bit] ? UINT32_C(1) << bit : 0;
	}
}

/* A key that is missing stays absent, and one that no field has is passed over. */
static void read_row(const struct layout *layout, void *row, json_t *value)
{
	const json_t *certainties = json_object_get(value, "certainty");

	FOR_FIELDS(field, layout) {
		json_t *member = field->key ? json_object_get(value, field->key) : value;
		const json_t *certainty = json_object_get(certainties, field->key);

		if (member && !(field->flags & IS_KEY))
			read_field(field, field_in(field, row), member);
		if (certainty)
			field_set_certainty(field, row, enum_from(certainty_names, certainty));
	}
}

static bool has_certainty(json_t *engines)
{
	const char *name;
	json_t *engine;

	json_object_foreach(engines, name, engine)
		if (!json_object_get(engine, "certainty"))
			return false;
	return true;
}

bool stored_parse(struct span text, struct run *run, struct error *error)
{
	json_error_t fault;
	json_t *document = json_loadb(text.at, text.length, 0, &fault);
	bool is_run = document ? check(document, error) : explain_syntax(text, &fault, error);

	if (is_run) {
		read_row(&run_layout, run, document);
		upgrade_run(run, has_certainty(json_object_get(document, "engines")));
	}
	json_decref(document);
	return is_run;
}

bool stored_read(const char *path, struct run *run, struct error *error)
{
	size_t length;
	char *text = document_read(path, &length, error);
	bool is_run = text && (stored_parse((struct span){ text, length }, run, error) ||
			       error_prefix(error, "%s", path));

	free(text);
	return is_run;
}

bool stored_is_bad_run(const char *path)
{
	json_t *document = json_load_file(path, 0, NULL);
	const char *format = json_string_value(json_object_get(document, "format"));
	struct run run = { 0 };

	if (format && !strcmp(format, JSON_FORMAT))
		read_row(&run_layout, &run, document);

	bool is_bad = run.warnings.is_present && !run_is_good(&run);

	row_release(&run_layout, &run);
	json_decref(document);
	return is_bad;
}
