#include "cli/help.h"

#include "base/strbuf.h"
#include "cli/outputs.h"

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
	      "Reads perf.data, trace.dat and the text of perf script, trace-cmd or tracefs, also compressed.\n\n"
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
