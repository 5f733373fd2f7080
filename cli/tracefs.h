/* Which of the events that we know the running kernel has. */
#ifndef CLI_TRACEFS_H
#define CLI_TRACEFS_H

#include "parse/driver/decode.h"

struct tracefs {
	ARRAY(const struct event_type *) events; /* those worth recording; free its items */
};

/* `folder` may be NULL for the usual places. */
bool tracefs_survey(struct tracefs *tracefs, const char *folder, struct error *error);

#endif
