/* --trace: runs a command under perf record. */
#ifndef CLI_RECORD_H
#define CLI_RECORD_H

#include "cli/tracefs.h"

/* perf's arguments, before the output file and the command. Free its items. */
struct perf_command {
	const char **items; /* ends with NULL, which is not counted */
	size_t count, capacity;
	char buffer_size[16];
	char events[2048];
};

void record_plan(struct perf_command *perf, const struct tracefs *tracefs);

/* False, with the hint, if perf is not installed. */
bool record_find_perf(struct error *error);

/*
 * Returns the recording's descriptor, or -1 with `error` set. A recording may come with an error
 * too, if the command failed. It is left on disk only as `keep`, which may be NULL.
 */
int record_run(char *const *command, const char *tracefs_folder, const char *keep,
	       struct error *error);

#endif
