/* Dynamic events that stand in for tracepoints. They are in a group named after our process. */
#ifndef CLI_RECORD_PROBES_H
#define CLI_RECORD_PROBES_H

#include <stdio.h>

#include "base/strbuf.h"
#include "cli/record/plan.h"

struct probes {
	const char *tracefs;
	char group[32];
};

/* Removes those that a killed run has left. */
void probes_start(struct probes *probes, const char *tracefs);

/* Whether the kernel has i915, but not its low-level tracepoints. */
bool probes_would_help(const struct plan *plan);

/* Sets them and adds them to the plan, which borrows the group; or sets none, and says why. */
bool probes_add_i915(const struct probes *probes, struct plan *plan, struct strbuf *refusal);

/* The same for the present calls of the libraries that are installed. Any one is enough. */
bool probes_add_present(const struct probes *probes, struct plan *plan, struct strbuf *refusal);

/* Prints the commands that set them by hand. */
void probes_print_i915(FILE *stream, const char *tracefs);

void probes_remove(const struct probes *probes);

#endif
