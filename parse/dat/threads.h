/* The names and processes of a trace.dat's threads. */
#ifndef PARSE_DAT_THREADS_H
#define PARSE_DAT_THREADS_H

#include "parse/binary/tasks.h"

/* These take the text of the kernel's saved_cmdlines and saved_tgids. */
void dat_threads_read_names(struct tasks *tasks, struct span text);
void dat_threads_read_pids(struct tasks *tasks, struct span text);

#endif
