#include "cli/help.h"

#include <stdlib.h>

#include "base/strbuf.h"
#include "cli/outputs.h"
#include "emit/text/safe.h"

#define USAGE_WIDTH 28

static void print_row(FILE *stream, const char *usage, const char *help)
{
	char *row = memory_printf("  %-*s%s", USAGE_WIDTH - 2, usage, help);

	safe_put_wrapped(stream, row, USAGE_WIDTH);
	free(row);
}

static void print_option(FILE *stream, const struct option_spec *spec)
{
	struct strbuf usage = { 0 };

	if (spec->letter)
		strbuf_addf(&usage, "-%c, ", spec->letter);
	strbuf_addf(&usage, "--%s %s", spec->name, spec->argument ? spec->argument : "");
	print_row(stream, usage.text, spec->help);
}

void help_print(FILE *stream)
{
	struct strbuf names = { 0 };

	strbuf_addf(&names, "Reports:");
	fputs("Usage: perf script | trace2stats [OPTION...]\n"
	      "       trace2stats [OPTION...] FILE\n"
	      "       trace2stats [OPTION...] --trace [COMMAND...]\n\n"
	      "Tells what each GPU engine did and why it was slow, from a kernel trace of i915,\n"
	      "Xe, amdgpu or any DRM scheduler driver. It reads perf.data, trace.dat, Perfetto\n"
	      "traces and the text of perf script, trace-cmd or tracefs, also compressed.\n\n"
	      "Outputs, to standard output or to =FILE; without one, a table\n",
	      stream);
	for (const struct output_flag *const *flag = output_flags; *flag; flag++) {
		struct strbuf usage = { 0 };

		strbuf_addf(&usage, "--%s%s", (*flag)->name,
			    (*flag)->needs_file ? "=FILE" : "[=FILE]");
		print_row(stream, usage.text, (*flag)->help);
	}
	for (const struct option_spec *spec = option_specs; spec->help; spec++)
		if (spec->name)
			print_option(stream, spec);
		else
			fprintf(stream, "\n%s\n", spec->help);
	for (const struct report *const *report = reports; *report; report++)
		strbuf_addf(&names, " %s", (*report)->field.key);
	fputc('\n', stream);
	safe_put_wrapped(stream, names.text, 2);
	fputs("\nExit status: 0 done; 1 a gate failed; 2 wrong usage, or a read, a write or the\n"
	      "traced command failed; 3 the input cannot give the answer. See trace2stats(1).\n",
	      stream);
}
