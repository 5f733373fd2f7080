/*
 * Changes to ftrace's top instance, which everybody shares. Each is written to an undo log before
 * it is made, so that the next run can undo those of a service that was killed.
 */
#ifndef CLI_RECORD_SETTINGS_H
#define CLI_RECORD_SETTINGS_H

#include <stdbool.h>
#include <sys/types.h>

/* Undoes the changes of a service that was killed, but none that would spoil a later trace. */
void settings_recover(void);

/* Takes the top instance and returns NULL, or else says how somebody else is using it. */
const char *settings_take(void);

/* These need the top instance to be taken. Files are named from the root of tracefs. */
void settings_save(const char *file);
void settings_change(const char *file, const char *value);
void settings_keep_names(const char *count); /* unless somebody's trace needs the names there are */
void settings_save_event(const char *system, const char *name);
bool settings_change_access(const char *file, uid_t owner, mode_t mode);

/* Undoes every change, and gives the top instance up. It need not have been taken. */
void settings_restore(void);

#endif
