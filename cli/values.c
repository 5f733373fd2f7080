#include "cli/values.h"

#include <dirent.h>
#include <stdlib.h>
#include <strings.h>

#include "account/compare/gate.h"
#include "base/document.h"
#include "base/units.h"
#include "emit/format.h"

bool value_flag(void *field, const char *value, struct error *error)
{
	(void)value;
	(void)error;
	return *(bool *)field = true;
}

bool value_path(void *field, const char *value, struct error *error)
{
	*(const char **)field = value;
	return *value || error_trouble(error, "the name is empty");
}

bool value_count(void *field, const char *value, struct error *error)
{
	uint64_t *count = field;

	return (span_to_number(span_trim(span_of(value)), 10, count) && *count &&
		*count <= INT32_MAX) ||
	       error_trouble(error, "'%s' is not a whole number from 1 to %d", value, INT32_MAX);
}

/* A bare number counts in `bare_unit_ns`, unless that is 0. */
static bool read_time(const char *value, int64_t bare_unit_ns, int64_t *ns, const char *examples,
		      struct error *error)
{
	struct span text = span_trim(span_of(value));
	struct span number = { text.at, strspn(text.at, "0123456789.") };
	struct span unit = span_trim(span_after(text, number.length));
	int64_t unit_ns = unit.length ? units_of_time(unit) : bare_unit_ns;

	if (span_starts_with(unit, ","))
		return error_trouble(
			error, "'%s' has a decimal comma\nhint: write a point instead, as in 1.5",
			value);
	return (unit_ns && units_read_decimal(number, unit_ns, ns)) ||
	       error_trouble(error, "'%s' is not a time\nhint: write it like %s", value, examples);
}

static bool read_length(const char *value, int64_t bare_unit_ns, int64_t *ns, struct error *error)
{
	return read_time(value, bare_unit_ns, ns, "250ms or 1.5s; the units are ns, us, ms and s",
			 error) &&
	       (*ns || error_trouble(error, "the duration must be more than 0"));
}

bool value_duration(void *field, const char *value, struct error *error)
{
	return read_length(value, 0, field, error);
}

bool value_milliseconds(void *field, const char *value, struct error *error)
{
	return read_length(value, NS_PER_MS, field, error);
}

bool value_pattern(void *field, const char *value, struct error *error)
{
	struct pattern **pattern = field;

	if (*pattern)
		return error_trouble(error, "it is given twice\nhint: join the patterns with |");
	*pattern = pattern_from_user(value, error);
	return *pattern != NULL;
}

bool value_moment(void *field, const char *value, struct error *error)
{
	struct moment *moment = field;

	pattern_free(moment->mark);
	*moment = (struct moment){ 0 };
	if (span_starts_with(span_of(value), "mark:")) {
		moment->kind = MOMENT_MARK;
		return value_pattern(&moment->mark, value + strlen("mark:"), error);
	}
	moment->kind = *value == '+' ? MOMENT_RELATIVE : MOMENT_ABSOLUTE;
	return read_time(value + (*value == '+'), NS_PER_S, &moment->ns,
			 "512.25 as the trace prints it, +1.5s, or mark:REGEX", error);
}

bool value_frames(void *field, const char *value, struct error *error)
{
	struct frame_options *frames = field;
	const char *colon = strrchr(value, ':');

	if (frames->text)
		return error_trouble(error,
				     "it is given twice\nhint: one run has one source of frames");
	frames->text = value;
	if (span_starts_with(span_of(value), "mark:")) {
		frames->source = SOURCE_MARK;
		return value_pattern(&frames->mark, value + strlen("mark:"), error);
	}
	frames->event = span_starts_with(span_of(value), "event:") && colon[1] ? colon + 1 : NULL;
	frames->source = frames->event		     ? SOURCE_EVENT
			 : !strcmp(value, "present") ? SOURCE_PRESENT
			 : !strcmp(value, "flip")    ? SOURCE_FLIP
			 : !strcmp(value, "step")    ? SOURCE_STEP
						     : SOURCE_NONE;
	return frames->source ||
	       error_trouble(
		       error,
		       "'%s' is no source of frames\nhint: give mark:REGEX, event:NAME, present, flip or step; --report=frames takes the best that the trace has",
		       value);
}

bool value_frame_target(void *field, const char *value, struct error *error)
{
	struct span text = span_trim(span_of(value)),
		    number = { text.at, strspn(text.at, "0123456789.") },
		    unit = span_trim(span_after(text, number.length));
	int64_t millihertz;

	if (!(unit.length == 3 && !strncasecmp(unit.at, "fps", 3)) &&
	    !(unit.length == 2 && !strncasecmp(unit.at, "hz", 2)))
		return read_time(value, 0, field, "16.7ms or 60fps", error) &&
		       (*(int64_t *)field ||
			error_trouble(error, "the target must be more than 0"));
	if (!units_read_decimal(number, 1000, &millihertz) || !millihertz || millihertz > NS_PER_S)
		return error_trouble(
			error, "'%s' is not a rate\nhint: write it like 60fps or 16.7ms", value);
	*(int64_t *)field = 1000 * NS_PER_S / millihertz;
	return true;
}

bool value_request(void *field, const char *value, struct error *error)
{
	struct request_name *name = field;
	struct span rest = span_of(value), ctx = span_take(&rest, '/');
	uint64_t seqno;

	if (!span_to_number(span_trim(ctx), 10, &name->ctx) ||
	    !span_to_number(span_trim(rest), 10, &seqno) || seqno > UINT32_MAX)
		return error_trouble(
			error,
			"'%s' is not CTX/SEQNO\nhint: write it like 994/12; --report=slowest lists some",
			value);
	name->seqno = (uint32_t)seqno;
	return name->wanted = true;
}

bool value_boxes(void *field, const char *value, struct error *error)
{
	struct span rest = span_of(value);

	do {
		struct span name = span_trim(span_take(&rest, ','));
		uint32_t box = 0;

		while (box < BOX_COUNT && !span_equals(name, box_names[box]))
			box++;
		if (box == BOX_COUNT)
			return error_trouble(
				error,
				"'%s' is no kind of box\nhint: the kinds are queue, ready, execute, ctxsave, wait and freq",
				value);
		*(uint32_t *)field |= 1U << box;
	} while (rest.length);
	return true;
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

bool value_runs(void *field, const char *value, struct error *error)
{
	struct names *paths = field;
	struct dirent **entries = NULL;
	const char *path;

	if (!value_path(&path, value, error))
		return false;

	int count = scandir(path, &entries, is_visible, versionsort);

	if (count < 0)
		ARRAY_PUSH(*paths) = memory_copy_string(path);
	for (int i = 0; i < count; i++) {
		ARRAY_PUSH(*paths) = memory_printf("%s/%s", path, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return count ||
	       error_trouble(
		       error,
		       "the folder %s holds no runs\nhint: fill it with traces, or with files that --json wrote",
		       path);
}

bool value_text(void *field, const char *value, struct error *error)
{
	char **text = field;

	(void)error;
	free(*text);
	*text = span_to_utf8(span_of(value));
	return true;
}

bool value_names(void *field, const char *value, struct error *error)
{
	struct span rest = span_of(value);

	do {
		struct span name = span_trim(span_take(&rest, ','));

		if (!name.length)
			return error_trouble(error, "'%s' has an empty name", value);
		ARRAY_PUSH(*(struct names *)field) = span_to_utf8(name);
	} while (rest.length);
	return true;
}

bool value_gate(void *field, const char *value, struct error *error)
{
	return gates_add(field, span_of(value), false, error);
}

bool value_warning_gate(void *field, const char *value, struct error *error)
{
	return gates_add(field, span_of(value), true, error);
}

bool value_gate_file(void *field, const char *value, struct error *error)
{
	struct gates *gates = field;
	size_t length;
	char *text = document_read(value, &length, error);
	bool added = text && gates_add_lines(gates, (struct span){ text, length }, value, error);

	ARRAY_PUSH(gates->files) = value;
	free(text);
	return added;
}
