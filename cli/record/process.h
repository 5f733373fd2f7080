/* Runs a recorder and the traced command, and passes on the signals that would end us. */
#ifndef CLI_RECORD_PROCESS_H
#define CLI_RECORD_PROCESS_H

#include "base/error.h"
#include "base/names.h"

/* Zero it to start. */
struct ending {
	int status;	      /* as from waitpid() */
	bool recorder_failed; /* then the command has not run, and the status is the recorder's */
	bool recorder_broke_off; /* it ended before it was told to, or failed then */
	bool interrupted, saw_kfd_open;
};

bool process_can_run(const char *name);

/*
 * Between these two calls, a signal ends only the command. If one came, and it was not Ctrl-C, the
 * second call ends us with it.
 */
void process_hold_signals(void);
void process_release_signals(void);

/* The recorder runs the command, and ends as that did. */
bool process_run_within(const struct names *recorder, char *const *command, struct ending *ending,
			struct error *error);

/* We run the command once the recorder has started, and stop the recorder a moment after it. */
bool process_run_beside(const struct names *recorder, char *const *command, struct ending *ending,
			struct error *error);

#endif
