/* Recording with perf, which can read counters too. */
#include <inttypes.h>
#include <unistd.h>

#include "cli/record/recorder.h"
#include "emit/diagnostics.h"

static void add_words(struct names *words, const struct plan *plan)
{
	char *list = NULL;

	for (size_t i = 0; i < plan->events.count; i++)
		if (!plan->events.items[i].filter)
			memory_append(&list, "%s%s:%s", list ? "," : "",
				      plan->events.items[i].system, plan->events.items[i].name);
	names_add_words(words, "perf record -a -c 1 -m");
	ARRAY_PUSH(*words) = memory_printf("%" PRIu64 "K", plan->buffer_kib);
	names_add_words(words, "-e");
	ARRAY_PUSH(*words) = list;
	/* A filter applies to all the events of the -e before it. */
	for (size_t i = 0; i < plan->events.count; i++)
		if (plan->events.items[i].filter)
			recorder_add_event(words, &plan->events.items[i], "--filter");
	for (size_t i = 0; i < plan->counters.count; i++) {
		names_add_words(words, "-e");
		names_add_words(words, plan->counters.items[i]);
	}
}

static bool run(const struct plan *plan, int output, int channel, struct error *error)
{
	struct names words = { 0 };

	add_words(&words, plan);
	/* -B and -N keep perf from scanning for binaries, and from copying them to ~/.debug. */
	names_add_words(&words, "-B -N -o");
	ARRAY_PUSH(words) = memory_printf(OUTPUT_PATH, output);
	return recorder_run(&words, channel, error);
}

static void record(struct plan *plan, int output, int channel, struct error *error)
{
	/* perf would try to rename a file that is not empty. */
	if (run(plan, output, channel, error) || !plan->counters.count || ftruncate(output, 0))
		return;
	diagnostics_note("perf did not start, so it is tried again without the GPU's counters");
	names_release(&plan->counters);
	*error = (struct error){ 0 };
	run(plan, output, channel, error);
}

const struct recorder perf_recorder = {
	"perf", "perf.data",
	"install linux-perf on Debian, linux-tools-generic on Ubuntu, or perf elsewhere", add_words,
	record
};
