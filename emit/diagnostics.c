#include "emit/diagnostics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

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

void diagnostics_warnings(const struct run *run)
{
	FOR_EACH(const struct message, warning, run->warnings)
		say_each_line("warning: ", warning->message);
}

void diagnostics_gates(const struct verdict *verdict)
{
	FOR_EACH(const struct gate_result, result, verdict->gates) {
		struct strbuf text = { 0 }, movers = { 0 };

		if (result->status == GATE_PASS && result->proven.integer)
			continue;
		strbuf_addf(&text, "%s '%s': ", gate_outcome_names[view_gate_outcome(result)],
			    result->gate);
		view_gate(&text, result);
		view_movers(&movers, result);
		if (movers.length)
			strbuf_addf(&text, ". %s", movers.text);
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
	if (progress->status && !progress->shown) {
		fprintf(stderr, "\r\033[K%s", progress->status);
		progress->shown = true;
	}
	if (!progress->wanted || system_clock_ns() < progress->due_ns)
		return;
	progress->due_ns = system_clock_ns() + NEXT_PROGRESS_NS;
	progress->shown = true;
	fprintf(stderr, "\r\033[Ktrace2stats: read %.1f MB", (double)bytes / 1e6);
	if (total_bytes)
		fprintf(stderr, " (%.0f%%)", 100 * (double)bytes / (double)total_bytes);
	fprintf(stderr, ", %" PRIu64 " requests", requests);
}

void progress_set_status(struct progress *progress, char *status)
{
	progress_clear(progress);
	free(progress->status);
	progress->status = status;
}

void progress_clear(struct progress *progress)
{
	if (progress->shown)
		fputs("\r\033[K", stderr);
	progress->shown = false;
}
