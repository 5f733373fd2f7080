/* Dynamic events that stand in for tracepoints. ftrace_remove_own() removes them. */
#ifndef CLI_RECORD_PROBES_H
#define CLI_RECORD_PROBES_H

#include <stdio.h>

#include "cli/record/plan.h"

/* Sets the plan's probes and adds their events to it. A refusal by the kernel costs only a note. */
void probes_set(struct plan *plan);

/* Prints the commands that set and remove the same probes by hand. */
void probes_print(FILE *stream, const struct plan *plan);

#endif
