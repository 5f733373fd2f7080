/* What trace2stats asks of the recording service. It crosses a socket, so it holds no pointers. */
#ifndef CLI_RECORD_REQUEST_H
#define CLI_RECORD_REQUEST_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

struct record_request {
	bool only_lists; /* for --events */
	bool uses_trace_cmd;
	bool streams, keeps; /* the recording goes to a pipe as it is made, and also to the file */
	bool marks, display, cpus, stacks, counters, i915_probes, present_probes;
	bool needs_requests; /* as no frames or marks would give an answer without them */
	bool has_bounded_baseline;
	uid_t user; /* who runs the command */

	/* These are empty unless they were given. */
	char frame_event[NAME_MAX + 1];
	char tracefs[PATH_MAX];
};

#endif
