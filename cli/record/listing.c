/* --events: what --trace would record, and how to do the same by hand. */
#include "cli/record/counters.h"
#include "cli/record/probes.h"
#include "cli/record/record.h"
#include "cli/record/recorder.h"
#include "emit/text/grid.h"
#include "emit/text/safe.h"

static void print_system(FILE *stream, const struct plan *plan, const char *system)
{
	struct strbuf names = { 0 };
	struct device device = { 0 };

	strbuf_addf(&names, " ");
	for (size_t i = 0; i < plan->events.count; i++) {
		if (!strcmp(plan->events.items[i].system, system)) {
			strbuf_addf(&names, " %s", plan->events.items[i].name);
			device.kinds |= EVENT_BIT(plan->events.items[i].kind);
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

static void print_command(FILE *stream, const struct plan *plan)
{
	struct names words = { 0 };

	perf_add_words(&words, plan);
	fputc(' ', stream);
	for (size_t i = 0; i < words.count; i++)
		fprintf(stream, strchr(words.items[i], '{') ? " '%s'" : " %s", words.items[i]);
	fputs(plan->counters.count ? " -- sh -c 'COMMAND; sleep 0.1'\n" : " -- COMMAND\n", stream);
	fputs("  trace2stats perf.data\n", stream);
	names_release(&words);
}

void record_list_events(FILE *stream, const struct options *options, struct error *error)
{
	struct plan plan = { 0 };

	if (!options->no_counters)
		counters_find(&plan.counters);
	if (plan_make(&plan, options->tracefs, error)) {
		const struct planned_event *events = plan.events.items;

		for (size_t i = 0; i < plan.events.count; i++)
			if (!i || strcmp(events[i].system, events[i - 1].system) != 0)
				print_system(stream, &plan, events[i].system);
		fputs("\nAs root, record with trace2stats --trace COMMAND, or with:\n\n", stream);
		print_command(stream, &plan);
		if (probes_would_help(&plan) && !options->no_probes)
			probes_print_i915(stream, plan.tracefs);
		recorder_find(&perf_recorder, error);
	}
	plan_release(&plan);
}
