/* Recording with perf, which can read counters too. */
#include <inttypes.h>

#include "cli/record/recorder.h"
#include "emit/diagnostics.h"

void perf_add_words(struct names *words, const struct plan *plan)
{
	char *list = NULL;

	for (size_t i = 0; i < plan->events.count; i++)
		memory_append(&list, "%s%s:%s", i ? "," : "", plan->events.items[i].system,
			      plan->events.items[i].name);
	names_add_words(words, "perf record -a -c 1 -m");
	ARRAY_PUSH(*words) = memory_printf("%" PRIu64 "K", plan->buffer_kib);
	names_add_words(words, "-e");
	ARRAY_PUSH(*words) = list;
	for (size_t i = 0; i < plan->counters.count; i++) {
		names_add_words(words, "-e");
		names_add_words(words, plan->counters.items[i]);
	}
}

static bool run_once(const struct plan *plan, const char *path, char *const *command,
		     struct ending *ending, struct error *error)
{
	struct names words = { 0 };

	perf_add_words(&words, plan);
	/* -B and -N keep perf from scanning for binaries, and from copying them to ~/.debug. */
	names_add_words(&words, "-B -N -o");
	ARRAY_PUSH(words) = memory_printf("%s", path);
	names_add_words(&words, "--");

	bool ran = plan->counters.count ? process_run_beside(&words, command, ending, error)
					: process_run_within(&words, command, ending, error);

	names_release(&words);
	return ran;
}

static bool run(struct plan *plan, const char *path, char *const *command, struct ending *ending,
		struct error *error)
{
	if (!run_once(plan, path, command, ending, error))
		return false;
	if (!ending->recorder_failed)
		return true;
	diagnostics_note("perf did not start, so it is tried again without the GPU's counters");
	names_release(&plan->counters);
	*ending = (struct ending){ 0 };
	return run_once(plan, path, command, ending, error);
}

const struct recorder perf_recorder = {
	"perf", "install linux-perf on Debian, linux-tools-generic on Ubuntu, or perf elsewhere",
	run
};
