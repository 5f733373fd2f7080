/* Runs the traced command, and passes on the signals that would end us. */
#ifndef CLI_RECORD_COMMAND_H
#define CLI_RECORD_COMMAND_H

#include "base/error.h"
#include "cli/record/user.h"

struct ending {
	bool was_interrupted, saw_kfd_open;
};

bool command_find(const char *name, const struct user *user, struct error *error);

/*
 * Between these two calls, a signal ends only the command. If one came, and it was not Ctrl-C, the
 * second call ends us with it.
 */
void command_hold_signals(void);
void command_release_signals(void);

/* Sets `error` if the command fails, unless Ctrl-C has ended it. */
struct ending command_run(char *const *words, const struct user *user, struct error *error);

#endif
