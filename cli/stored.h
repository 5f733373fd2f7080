/* Reads the runs that --json wrote. */
#ifndef CLI_STORED_H
#define CLI_STORED_H

#include "account/figures/run.h"

/* These fill a zeroed run, and bring it up to date. Release it even if they fail. */
bool stored_parse(struct span text, struct run *run, struct error *error);
bool stored_read(const char *path, struct run *run, struct error *error);

/* Whether the file is our JSON of a run that failed, was interrupted or is damaged. */
bool stored_is_bad_run(const char *path);

#endif
