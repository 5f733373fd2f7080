#include "emit/diagnostics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "account/stats/values.h"
#include "base/system.h"
#include "emit/text/safe.h"
#include "emit/text/views.h"

#define FIRST_PROGRESS_NS NS_PER_S
#define NEXT_PROGRESS_NS (200 * NS_PER_MS)

static void say(const char *message)
{
	char *safe = safe_copy(message, true);

	fprintf(stderr, "trace2stats: %s\n", safe);
	free(safe);
}

/* Names from a run may hold newlines, and must not start a line of a CI log. */
static void say_each_line(const char *kind, const char *message)
{
	char *safe = safe_copy(message, true);

	for (struct span rest = span_of(safe); rest.length; kind = "") {
		struct span line = span_take(&rest, '\n');

		fprintf(stderr, "trace2stats: %s%.*s\n", kind, (int)line.length, line.at);
	}
	free(safe);
}

void diagnostics_error(const struct error *error)
{
	say(error->message);
}

void diagnostics_note(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *message = memory_vprintf(format, arguments);
	va_end(arguments);
	say(message);
	free(message);
}

void diagnostics_warnings(const json_t *figures)
{
	const json_t *warnings = json_object_get(figures, "warnings");

	for (size_t i = 0; i < json_array_size(warnings); i++)
		say_each_line("warning: ", values_text(json_array_get(warnings, i), "message", ""));
}

void diagnostics_gates(const json_t *figures)
{
	const json_t *result;
	size_t index;

	json_array_foreach(json_object_get(figures, "gates"), index, result) {
		enum gate_status status = view_gate_status(result);
		struct strbuf text = { 0 }, blame = { 0 };

		if (status == GATE_PASS && json_is_true(json_object_get(result, "proven")))
			continue;
		strbuf_addf(&text, "%s '%s': ", gate_status_names[status],
			    values_text(result, "gate", ""));
		view_gate(&text, result);
		view_blame(&blame, result);
		if (blame.length)
			strbuf_addf(&text, ". %s", blame.text);
		say_each_line("", text.text);
	}
}

void progress_start(struct progress *progress, bool quiet)
{
	*progress = (struct progress){ .wanted = !quiet && isatty(STDERR_FILENO),
				       .due_ns = system_clock_ns() + FIRST_PROGRESS_NS };
}

void progress_show(struct progress *progress, uint64_t bytes, uint64_t total_bytes,
		   uint64_t requests)
{
	if (!progress->wanted || system_clock_ns() < progress->due_ns)
		return;
	progress->due_ns = system_clock_ns() + NEXT_PROGRESS_NS;
	progress->shown = true;
	fprintf(stderr, "\r\033[Ktrace2stats: read %.1f MB", (double)bytes / 1e6);
	if (total_bytes)
		fprintf(stderr, " (%.0f%%)", 100 * (double)bytes / (double)total_bytes);
	fprintf(stderr, ", %" PRIu64 " requests", requests);
}

void progress_clear(struct progress *progress)
{
	if (progress->shown)
		fputs("\r\033[K", stderr);
	progress->shown = false;
}
