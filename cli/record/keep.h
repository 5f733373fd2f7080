/* --keep: gives a recording its name, and never costs the user another file. */
#ifndef CLI_RECORD_KEEP_H
#define CLI_RECORD_KEEP_H

#include "base/error.h"

/* Whether a recording may take this name. */
bool keep_check(const char *keep, struct error *error);

/* Moves a scratch file to a free name beside `keep`. The caller frees that name, or gets NULL. */
char *keep_beside(const char *keep, const char *scratch, struct error *error);

/* Renames that file to `keep`, unless a file there must be spared. Returns whether it did. */
bool keep_commit(const char *keep, const char *name, bool is_good, struct error *error);

#endif
