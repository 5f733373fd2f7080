#include "cli/record/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/span.h"
#include "emit/diagnostics.h"

/* This is the status that a shell gives. */
#define CANNOT_RUN 126

static bool is_program(const char *path)
{
	struct stat status;

	return !access(path, X_OK) && !stat(path, &status) && S_ISREG(status.st_mode);
}

char *process_find(const char *name, const char *path)
{
	if (strchr(name, '/'))
		return is_program(name) ? memory_copy_string(name) : NULL;
	for (struct span rest = span_of(path ? path : "/usr/bin:/bin"); rest.length;) {
		struct span folder = span_take(&rest, ':');
		char *program = memory_printf("%.*s%s%s", (int)folder.length, folder.at,
					      folder.length ? "/" : "", name);

		if (is_program(program))
			return program;
		free(program);
	}
	return NULL;
}

/* We ignore two signals for our own writes. Any other stays ignored, as under nohup. */
static void reset_signals(void)
{
	sigset_t none;

	for (int number = 1; number < NSIG; number++)
		if (signal(number, SIG_DFL) == SIG_IGN && number != SIGPIPE && number != SIGXFSZ)
			signal(number, SIG_IGN);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

static _Noreturn void execute(char *const *words, int input, int output, const struct user *user)
{
	reset_signals();
	dup2(output >= 0 ? output : STDERR_FILENO, STDOUT_FILENO);
	if (input >= 0)
		dup2(input, STDIN_FILENO);
	if (!user || (user_become(user) && !prctl(PR_SET_PDEATHSIG, SIGTERM)))
		execvp(words[0], words);
	diagnostics_note("cannot run %s: %s", words[0], strerror(errno));
	_exit(CANNOT_RUN);
}

pid_t process_start(char *const *words, int input, int output, const struct user *user,
		    struct error *error)
{
	sigset_t all, before;

	signal(SIGCHLD, SIG_DFL);
	/* Our handlers must not run in the child. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);

	pid_t pid = fork();

	if (!pid)
		execute(words, input, output, user);
	if (pid < 0)
		error_trouble(error, "cannot run %s: %s", words[0], strerror(errno));
	sigprocmask(SIG_SETMASK, &before, NULL);
	return pid;
}

struct strbuf process_describe_end(int status)
{
	struct strbuf text = { 0 };

	if (WIFSIGNALED(status))
		strbuf_addf(&text, "was killed by signal %d", WTERMSIG(status));
	else
		strbuf_addf(&text, "%s with status %d", status ? "failed" : "ended",
			    WEXITSTATUS(status));
	return text;
}

bool process_cannot_record(struct error *error, int cause)
{
	return error_trouble(error, "cannot start the recording: %s", strerror(cause));
}
