/*
 * Recording with trace-cmd. Marks go only to the top instance of tracefs, so we record there, and
 * restore its settings afterwards.
 */
#include <inttypes.h>
#include <stdio.h>

#include "cli/record/recorder.h"
#include "cli/record/tracefs.h"
#include "parse/dat/header.h"

/* The most that the kernel allows. With its 128, short-lived threads would have no name. */
#define SAVED_NAMES "32768"

struct settings {
	struct names files, values;
};

/* A file may say more than can be written to it: "local [mono]", "7 (expanded: 1408)", "no pid". */
static struct span value_in(const char *file, const char *text)
{
	struct span rest = span_of(text);

	if (!strcmp(file, "trace_clock")) {
		span_take(&rest, '[');
		return span_take(&rest, ']');
	}
	if (!strcmp(file, "buffer_size_kb") && strchr(text, ':')) {
		span_take(&rest, ':');
		return span_trim(span_take(&rest, ')'));
	}
	return span_starts_with(rest, "no pid") ? span_of("") : rest;
}

/* Takes over `file`. */
static void save(struct settings *settings, const char *tracefs, char *file)
{
	char *text = tracefs_read(tracefs, file);

	if (text && strcmp(text, "none\n") != 0) {
		ARRAY_PUSH(settings->values) = span_to_utf8(value_in(file, text));
		ARRAY_PUSH(settings->files) = file;
	} else {
		free(file);
	}
	free(text);
}

/* In the order in which they are put back. */
static void save_all(struct settings *settings, const char *tracefs)
{
	static const char *const files[] = { "trace_clock",	    "buffer_size_kb",
					     "saved_cmdlines_size", "options/record-tgid",
					     "set_event_pid",	    "set_ftrace_pid",
					     "current_tracer",	    "set_event",
					     "tracing_on" };
	char *enabled = tracefs_read(tracefs, "set_event");

	for (struct span rest = span_of(enabled ? enabled : ""); rest.length;) {
		struct span name = span_take(&rest, '\n'), system = span_take(&name, ':');

		save(settings, tracefs,
		     memory_printf("events/%.*s/%.*s/filter", (int)system.length, system.at,
				   (int)name.length, name.at));
	}
	for (size_t i = 0; i < COUNT_OF(files); i++)
		save(settings, tracefs, memory_printf("%s", files[i]));
	free(enabled);
}

static void restore(struct settings *settings, const char *tracefs)
{
	for (size_t i = 0; i < settings->files.count; i++)
		tracefs_write(tracefs, settings->files.items[i], settings->values.items[i]);
	names_release(&settings->files);
	names_release(&settings->values);
}

/* As a section, which trace-cmd and KernelShark pass over. */
static void append_tgids(const char *path, const char *tracefs)
{
	char *text = tracefs_read(tracefs, "saved_tgids");
	FILE *file = fopen(path, "abe");
	uint64_t start = file && !fseeko(file, 0, SEEK_END) ? (uint64_t)ftello(file) : 0;
	struct {
		uint16_t id, flags;
		uint32_t description;
		uint64_t size;
	} header = { DAT_SAVED_TGIDS, 0, 0,
		     (text ? strlen(text) : 0) + sizeof(start) + sizeof(DAT_TGIDS_MARK) };

	if (start) {
		fwrite(&header, sizeof(header), 1, file);
		fputs(text ? text : "", file);
		fwrite(&start, sizeof(start), 1, file);
		fwrite(DAT_TGIDS_MARK, sizeof(DAT_TGIDS_MARK), 1, file);
	}
	if (file)
		fclose(file);
	free(text);
}

static bool run(struct plan *plan, const char *path, char *const *command, struct ending *ending,
		struct error *error)
{
	struct settings settings = { 0 };
	struct names words = { 0 };

	names_add_words(&words, "trace-cmd record -q -C mono -b");
	ARRAY_PUSH(words) = memory_printf("%" PRIu64, plan->buffer_kib);
	names_add_words(&words, "-o");
	ARRAY_PUSH(words) = memory_printf("%s", path);
	for (size_t i = 0; i < plan->events.count; i++) {
		names_add_words(&words, "-e");
		ARRAY_PUSH(words) = memory_printf("%s:%s", plan->events.items[i].system,
						  plan->events.items[i].name);
	}
	save_all(&settings, plan->tracefs);
	tracefs_write(plan->tracefs, "saved_cmdlines_size", SAVED_NAMES);
	tracefs_write(plan->tracefs, "options/record-tgid", "1");

	bool ran = process_run_beside(&words, command, ending, error);

	append_tgids(path, plan->tracefs);
	restore(&settings, plan->tracefs);
	names_release(&words);
	return ran;
}

const struct recorder trace_cmd_recorder = {
	"trace-cmd", "install trace-cmd; it is needed for marks, and for --keep NAME.dat", run
};
