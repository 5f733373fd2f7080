#include "cli/record/listing.h"

#include "account/accuracy.h"
#include "cli/record/probes.h"
#include "emit/text/safe.h"

static void print_system(FILE *stream, const struct plan *plan, const char *system)
{
	struct strbuf names = { 0 };
	uint64_t kinds = 0;

	strbuf_addf(&names, " ");
	for (size_t i = 0; i < plan->events.count; i++) {
		if (!strcmp(plan->events.items[i].system, system)) {
			strbuf_addf(&names, " %s", plan->events.items[i].name);
			kinds |= EVENT_BIT(plan->events.items[i].kind);
		}
	}
	fputs(system, stream);
	if (kinds & EVENT_BIT(EVENT_ADD))
		fprintf(stream, ": accuracy %s%s", accuracy_names[accuracy_of_kinds(kinds)],
			kinds & EVENT_BIT(EVENT_OUT)
				? ", or inferred where the firmware schedules (GuC)"
				: "");
	fputc('\n', stream);
	safe_put_wrapped(stream, names.text, 2);
}

static void print_command(FILE *stream, const struct plan *plan, const struct recorder *recorder)
{
	struct names words = { 0 };

	recorder->add_words(&words, plan);
	fputc(' ', stream);
	for (size_t i = 0; i < words.count; i++)
		fprintf(stream, strchr(words.items[i], '{') ? " '%s'" : " %s", words.items[i]);
	fputs(plan->counters.count ? " -- sh -c 'COMMAND; sleep 0.1'\n" : " -- COMMAND\n", stream);
	fprintf(stream, "  trace2stats %s\n", recorder->default_file);
	names_release(&words);
}

void listing_print(FILE *stream, const struct plan *plan, const struct recorder *recorder)
{
	struct names printed = { 0 };

	for (size_t i = 0; i < plan->events.count; i++) {
		const char *system = plan->events.items[i].system;

		if (!names_have(&printed, system)) {
			print_system(stream, plan, system);
			names_add_words(&printed, system);
		}
	}
	names_release(&printed);
	if (plan->request->marks)
		fputs("ftrace\n  print (the marks that programs write to trace_marker)\n", stream);
	fputs("\nRecord with trace2stats --trace COMMAND, or as root with:\n\n", stream);
	print_command(stream, plan, recorder);
	probes_print(stream, plan);
}
