/* Recording with perf, from those of our events that the running kernel has. */
#ifndef CLI_RECORD_H
#define CLI_RECORD_H

#include <stdio.h>

#include "base/error.h"

/*
 * --trace. Returns the recording's descriptor, or -1 with `error` set. A recording may come with an
 * error too, if the command failed. It is left on disk only if `keep` is not NULL.
 * `saw_kfd_open` tells whether any process used ROCm meanwhile.
 */
int record_run(char *const *command, const char *tracefs, const char *keep, bool *saw_kfd_open,
	       struct error *error);

/* Once a recording has been read, gives it the name `keep`. Only a good one replaces a file. */
void record_commit(const char *keep, bool is_good, struct error *error);

/* --events. In both, `tracefs` may be NULL for the usual places. */
void record_list_events(FILE *stream, const char *tracefs, struct error *error);

#endif
