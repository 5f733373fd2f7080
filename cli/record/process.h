/* Finds and starts other programs. */
#ifndef CLI_RECORD_PROCESS_H
#define CLI_RECORD_PROCESS_H

#include "base/error.h"
#include "base/strbuf.h"
#include "cli/record/user.h"

/* Looks as a shell does, where `path` may be NULL. The caller frees the result, or gets NULL. */
char *process_find(const char *name, const char *path);

/*
 * Returns the pid, or -1 with `error` set. `words` ends with NULL. The program reads `input`, or
 * our standard input if that is -1. It writes to `output`, or else to our standard error. With a
 * `user` it runs as that user, and ends if we are killed.
 */
pid_t process_start(char *const *words, int input, int output, const struct user *user,
		    struct error *error);

/* Words for a status from waitpid(), such as "failed with status 1". */
struct strbuf process_describe_end(int status);

/* Sets the error from an errno, and returns false. */
bool process_cannot_record(struct error *error, int cause);

#endif
