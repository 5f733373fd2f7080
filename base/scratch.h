/* Files that must not outlive the run, even if a signal ends it. */
#ifndef BASE_SCRATCH_H
#define BASE_SCRATCH_H

#include <stdbool.h>

/*
 * Makes an empty file that only the user can read, in the folder of `beside`, or in the temporary
 * folder if that is NULL. Returns its descriptor, or -1 with errno set. `*name` is lent until the
 * file is kept or removed.
 */
int scratch_create(const char *beside, const char **name);

/*
 * Renames any file. It gets the owner of the file that it replaces, or else the user who ran sudo.
 */
bool scratch_replace(const char *name, const char *path);

/* Gives the file its lasting name. If that fails, errno is set and the file is removed. */
bool scratch_keep(const char *name, const char *path);
void scratch_remove(const char *name);
void scratch_remove_all(void);

/* For a child process, which must leave its parent's files alone. */
void scratch_disown(void);

/* Removes them all, and ends the process as the signal does. */
void scratch_die_of(int signal_number);

#endif
