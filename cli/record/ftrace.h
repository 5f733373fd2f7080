/* Finds tracefs for libtracefs, and looks for files in it. Their names are relative to its root. */
#ifndef CLI_RECORD_FTRACE_H
#define CLI_RECORD_FTRACE_H

#include <sys/stat.h>
#include <tracefs.h>

#include "base/error.h"
#include "base/names.h"

#define TRACEFS "/sys/kernel/tracing"

/* Call this first. With an empty `given`, libtracefs finds tracefs, and mounts it if need be. */
bool ftrace_find(const char *given, struct error *error);

/* False for a folder that only holds a copy of tracefs. */
bool ftrace_is_real(const char *folder);

bool ftrace_stat(const char *file, struct stat *status);
bool ftrace_has_file(const char *file);
bool ftrace_has_event(const char *system, const char *name);
void ftrace_glob(struct names *files, const char *pattern);

/* The name of our instance, and of our probes' group. It holds our pid. */
const char *ftrace_own_name(void);

/* Whether an instance or a group of probes is of this run, or of one that was killed. */
bool ftrace_is_ours(const char *name);

/* Removes our instance and our probes, and those of any run that was killed. */
void ftrace_remove_own(void);

#endif
