/* The names and processes of a trace.dat's threads, in a map by thread id. Free its values. */
#ifndef PARSE_DAT_THREADS_H
#define PARSE_DAT_THREADS_H

#include "parse/catalog.h"

/* These take the text of the kernel's saved_cmdlines and saved_tgids. */
void dat_threads_read_names(struct map *threads, struct span text);
void dat_threads_read_pids(struct map *threads, struct span text);

const struct task *dat_threads_task(struct map *threads, struct catalog *catalog, int32_t tid);

#endif
