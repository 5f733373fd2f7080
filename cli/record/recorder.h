/* The programs that can make a recording. */
#ifndef CLI_RECORD_RECORDER_H
#define CLI_RECORD_RECORDER_H

#include "cli/record/plan.h"
#include "cli/record/process.h"

struct recorder {
	const char *program, *install_hint;
	/* False if the program cannot be run. */
	bool (*run)(struct plan *plan, const char *path, char *const *command,
		    struct ending *ending, struct error *error);
};

extern const struct recorder perf_recorder, trace_cmd_recorder;

/* perf's arguments, up to the output file. */
void perf_add_words(struct names *words, const struct plan *plan);

static inline bool recorder_find(const struct recorder *recorder, struct error *error)
{
	return process_can_run(recorder->program) ||
	       error_trouble(error, "%s is not installed, or not on the PATH\nhint: %s",
			     recorder->program, recorder->install_hint);
}

#endif
