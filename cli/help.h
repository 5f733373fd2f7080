/* What the program says about itself and about the running kernel. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>

#include "cli/tracefs.h"

void help_print(FILE *stream);
void help_print_version(FILE *stream);

/* `command` is perf's argument list, up to the command to record. */
void help_print_events(FILE *stream, const struct tracefs *tracefs, const char *const *command);

#endif
