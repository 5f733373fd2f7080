#include "cli/help.h"

#include "base/strbuf.h"
#include "cli/outputs.h"
#include "emit/text/grid.h"
#include "emit/text/safe.h"

#define OPTION_ROW "  %-30s %s\n"

static void print_option(FILE *stream, const struct option_spec *spec)
{
	struct strbuf usage = { 0 };

	if (spec->letter)
		strbuf_addf(&usage, "-%c, ", spec->letter);
	strbuf_addf(&usage, "--%s %s", spec->name, spec->argument ? spec->argument : "");
	fprintf(stream, OPTION_ROW, usage.text, spec->help);
}

void help_print(FILE *stream)
{
	struct strbuf names = { 0 };

	fputs("Usage: perf script | trace2stats [OPTION...]\n"
	      "       trace2stats [OPTION...] FILE\n"
	      "       trace2stats [OPTION...] --trace COMMAND...\n\n"
	      "Tells what each GPU engine did, from a trace of i915, Xe, amdgpu or any DRM scheduler driver.\n"
	      "Reads perf.data and the text of perf script, trace-cmd report and tracefs, also compressed.\n\n"
	      "Outputs, to standard output or to =FILE; without one, a table\n",
	      stream);
	for (const struct output_flag *const *flag = output_flags; *flag; flag++) {
		struct strbuf usage = { 0 };

		strbuf_addf(&usage, "--%s%s", (*flag)->name,
			    (*flag)->needs_file ? "=FILE" : "[=FILE]");
		fprintf(stream, OPTION_ROW, usage.text, (*flag)->help);
	}
	for (const struct option_spec *spec = option_specs; spec->help; spec++)
		if (spec->name)
			print_option(stream, spec);
		else
			fprintf(stream, "\n%s\n", spec->help);
	for (const struct report *const *report = reports; *report; report++)
		strbuf_list(&names, " ", "%s", (*report)->name);
	fprintf(stream,
		"\nReports: %s\n\n"
		"Exit status: 0 done; 1 a gate failed; 2 wrong usage, or a read, a write or the traced command\n"
		"failed; 3 the input cannot give the answer. See trace2stats(1).\n",
		names.text);
}

void help_print_version(FILE *stream)
{
	fputs("trace2stats " VERSION "\n", stream);
}

static void print_system(FILE *stream, const struct tracefs *tracefs, const char *system)
{
	struct strbuf names = { 0 };
	struct device device = { 0 };

	strbuf_addf(&names, " ");
	for (size_t i = 0; i < tracefs->events.count; i++) {
		if (!strcmp(tracefs->events.items[i]->system, system)) {
			strbuf_addf(&names, " %s", tracefs->events.items[i]->name);
			device.kinds |= EVENT_BIT(tracefs->events.items[i]->kind);
		}
	}
	fputs(system, stream);
	if (device_has(&device, EVENT_ADD))
		fprintf(stream, ": accuracy %s%s", accuracy_names[accuracy_of_kinds(device.kinds)],
			device_has(&device, EVENT_OUT)
				? ", or inferred where the firmware schedules (GuC)"
				: "");
	fputc('\n', stream);
	safe_put_wrapped(stream, names.text, 2, PAGE_WIDTH);
}

void help_print_events(FILE *stream, const struct tracefs *tracefs, const char *const *command)
{
	for (size_t i = 0; i < tracefs->events.count; i++)
		if (!i || strcmp(tracefs->events.items[i]->system,
				 tracefs->events.items[i - 1]->system) != 0)
			print_system(stream, tracefs, tracefs->events.items[i]->system);
	fputs("\nAs root, record with trace2stats --trace COMMAND, or with:\n\n ", stream);
	for (; *command; command++)
		fprintf(stream, " %s", *command);
	fputs(" -- COMMAND\n  trace2stats perf.data\n", stream);
}
