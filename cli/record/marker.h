/* Lets a user write marks. */
#ifndef CLI_RECORD_MARKER_H
#define CLI_RECORD_MARKER_H

#include "base/error.h"
#include "cli/record/settings.h"

/* Opens trace_marker to the user, and nothing else in tracefs, until settings_restore(). */
bool marker_grant(uid_t user, struct error *error);

#endif
