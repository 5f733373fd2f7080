/* What the program says about itself and about the running kernel. */
#ifndef EMIT_HELP_H
#define EMIT_HELP_H

#include <stdio.h>

#include "parse/record/tracefs.h"

void help_print(FILE *stream);
void help_print_version(FILE *stream);

/* `command` is perf's argument list, up to the command to record. */
void help_print_events(FILE *stream, const struct tracefs *tracefs, const char *const *command);

#endif
