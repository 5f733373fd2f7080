/* The kernel's tracing folder, and the small files in it and in sysfs. */
#ifndef CLI_RECORD_TRACEFS_H
#define CLI_RECORD_TRACEFS_H

#include "base/error.h"
#include "base/span.h"

#define TRACEFS "/sys/kernel/tracing"
#define PERMISSION_HINT                                                                   \
	"hint: run as root (sudo). To let your own account record instead, run both of\n" \
	"hint:   sudo sysctl kernel.perf_event_paranoid=-1\n"                             \
	"hint:   sudo mount -o remount,gid=$(id -g),mode=750 %s"

/* `given` may be NULL for the usual places. NULL with `error` set. */
const char *tracefs_find(const char *given, struct error *error);

bool tracefs_has_event(const char *folder, const char *system, const char *name);

/* NULL if the file cannot be read. The caller frees it. */
char *tracefs_read(const char *folder, const char *file);

/* These return 0 or an errno. Add probes by appending, as a write removes everyone's. */
int tracefs_write(const char *folder, const char *file, const char *text);
int tracefs_append(const char *folder, const char *file, const char *text);

#endif
