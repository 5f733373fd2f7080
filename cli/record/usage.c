#include "cli/record/usage.h"

#include <stdlib.h>

#include "base/span.h"
#include "cli/record/ftrace.h"

/* A file that is empty or missing counts as starting with anything. */
static bool starts_with(const char *folder, const char *file, const char *start)
{
	char *path = memory_printf("%s/%s", folder, file);
	char *text = tracefs_instance_file_read(NULL, path, NULL);
	bool found = !text || span_starts_with(span_of(text), start);

	free(text);
	free(path);
	return found;
}

static const char *find_tracing(const char *folder)
{
	if (!starts_with(folder, "current_tracer", "nop"))
		return "a tracer is running";
	return starts_with(folder, "set_event", "\n") ? NULL : "events are enabled";
}

static const char *find_use(const char *folder)
{
	const char *use = find_tracing(folder);
	char *pattern = memory_printf("%s/per_cpu/*", folder);
	struct names cpus = { 0 };

	ftrace_glob(&cpus, pattern);
	for (size_t i = 0; i < cpus.count && !use; i++)
		if (!starts_with(cpus.items[i], "stats", "entries: 0\n"))
			use = "its buffer holds a trace";
	names_release(&cpus);
	free(pattern);
	return use;
}

const char *usage_find_tracing(void)
{
	return find_tracing(".");
}

const char *usage_of_top(void)
{
	return find_use(".");
}

bool usage_is_anywhere(void)
{
	struct names folders = { 0 };
	bool is_used = usage_of_top();

	ftrace_glob(&folders, "instances/*");
	for (size_t i = 0; i < folders.count && !is_used; i++)
		is_used = !ftrace_is_ours(folders.items[i] + strlen("instances/")) &&
			  find_use(folders.items[i]);
	names_release(&folders);
	return is_used;
}

bool usage_is_just_of(const struct names *files)
{
	char *events = tracefs_instance_file_read(NULL, "set_event", NULL);
	size_t count = 0;

	for (struct span rest = span_of(events ? events : ""); rest.length; count++)
		span_take(&rest, '\n');
	free(events);

	bool is_same = count == files->count && starts_with(".", "current_tracer", "nop");

	for (size_t i = 0; i < files->count && is_same; i++)
		is_same = starts_with(".", files->items[i], "1");
	return is_same;
}
