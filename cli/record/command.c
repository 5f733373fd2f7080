#include "cli/record/command.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system.h"
#include "base/units.h"
#include "cli/record/process.h"
#include "emit/diagnostics.h"

/* It has a folder for each process that uses ROCm. */
#define KFD_PROCESSES "/sys/class/kfd/kfd/proc"
#define LOOKS_EVERY_NS (100 * NS_PER_MS)

/* SIGKILL tends to follow SIGTERM, so we do not wait long for a command that hangs. */
#define GRACE_NS NS_PER_S

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
static struct sigaction actions_before[COUNT_OF(stop_signals)];
static volatile sig_atomic_t child, received;

bool command_find(const char *name, const struct user *user, struct error *error)
{
	char *program = process_find(name, user_getenv(user, "PATH"));
	bool found = program;

	free(program);
	return found ||
	       error_trouble(
		       error,
		       "cannot run %s: there is no such program, or it is not executable\n"
		       "hint: the command runs through no shell; for one, use --trace sh -c '...'",
		       name);
}

/* A terminal signals the child by itself, but kill(1) reaches only us. */
static void pass_on(int signal_number)
{
	int cause = errno;

	if (!received || received == SIGINT)
		received = signal_number;
	if (child > 0)
		kill(child, SIGTERM);
	errno = cause;
}

void command_hold_signals(void)
{
	for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
		sigaction(stop_signals[i], NULL, &actions_before[i]);
		if (stop_signals[i] == SIGINT || actions_before[i].sa_handler != SIG_IGN)
			sigaction(stop_signals[i],
				  &(struct sigaction){ .sa_handler = pass_on,
						       .sa_flags = SA_RESTART },
				  NULL);
	}
}

void command_release_signals(void)
{
	for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
		sigaction(stop_signals[i], &actions_before[i], NULL);
}

void command_interrupt(void)
{
	pass_on(SIGINT);
}

int command_fatal_signal(void)
{
	return received == SIGINT ? 0 : received;
}

static bool kfd_is_open(void)
{
	glob_t found;
	bool any = !glob(KFD_PROCESSES "/*", GLOB_NOSORT, NULL, &found);

	globfree(&found);
	return any;
}

/*
 * Returns the status of `pid`. If that is 0, there is no command, and only a signal ends the wait.
 */
static int wait_for(pid_t pid, bool *saw_kfd_open)
{
	bool has_kfd = !access(KFD_PROCESSES, F_OK);
	int64_t deadline_ns = INT64_MAX;
	sigset_t child_ends, before;
	int status = 0;

	sigemptyset(&child_ends);
	sigaddset(&child_ends, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child_ends, &before);
	while (system_clock_ns() < deadline_ns) {
		*saw_kfd_open = *saw_kfd_open || (has_kfd && kfd_is_open());
		if (pid ? waitpid(pid, &status, WNOHANG) : received)
			break;
		if (command_fatal_signal() && deadline_ns == INT64_MAX)
			deadline_ns = system_clock_ns() + GRACE_NS;
		sigtimedwait(&child_ends, NULL, &(struct timespec){ .tv_nsec = LOOKS_EVERY_NS });
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
	return status;
}

static struct ending wait_for_ctrl_c(void)
{
	struct ending ending = { 0 };

	diagnostics_note("recording until Ctrl-C");
	wait_for(0, &ending.saw_kfd_open);
	ending.was_interrupted = command_fatal_signal();
	return ending;
}

struct ending command_run(char *const *words, const struct user *user, struct error *error)
{
	if (!*words)
		return wait_for_ctrl_c();

	struct ending ending = { 0 };
	pid_t pid = process_start(words, -1, -1, user, error);

	if (pid < 0)
		return ending;
	child = pid;
	if (received)
		kill(pid, SIGTERM);

	int status = wait_for(pid, &ending.saw_kfd_open);

	child = 0;
	/* Ctrl-C misses us if the command has taken over the terminal, as sudo does. */
	ending.was_interrupted = received || (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
	if (status && !ending.was_interrupted)
		error_trouble(error, "the traced command, %s, %s", words[0],
			      process_describe_end(status).text);
	return ending;
}
