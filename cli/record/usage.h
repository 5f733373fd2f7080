/* Tells whether somebody is using ftrace, so that we spoil no trace of theirs. */
#ifndef CLI_RECORD_USAGE_H
#define CLI_RECORD_USAGE_H

#include "base/names.h"

/* These say how the top instance is in use, or return NULL. The first ignores a stopped trace. */
const char *usage_find_tracing(void);
const char *usage_of_top(void);

/* Whether any instance is in use, apart from our own. */
bool usage_is_anywhere(void);

/* Whether the top instance traces the events that these files enable, and nothing else. */
bool usage_is_just_of(const struct names *files);

#endif
