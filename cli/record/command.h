/* Runs the traced command, and passes on the signals that would end us. */
#ifndef CLI_RECORD_COMMAND_H
#define CLI_RECORD_COMMAND_H

#include "base/error.h"
#include "cli/record/user.h"

struct ending {
	bool was_interrupted, saw_kfd_open;
};

bool command_find(const char *name, const struct user *user, struct error *error);

/* Between these two calls, a signal ends only the command. */
void command_hold_signals(void);
void command_release_signals(void);

/* As Ctrl-C does. It may be called from another thread than the one that runs the command. */
void command_interrupt(void);

/* The signal that came meanwhile and should have ended us, or 0. Ctrl-C is not one. */
int command_fatal_signal(void);

/*
 * Sets `error` if the command fails, unless a signal to us ended it. With no words, awaits Ctrl-C.
 */
struct ending command_run(char *const *words, const struct user *user, struct error *error);

#endif
