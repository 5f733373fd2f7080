#include "cli/record/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/scratch.h"
#include "base/span.h"

/* It has a folder for each process that uses ROCm. */
#define KFD_PROCESSES "/sys/class/kfd/kfd/proc"
#define KFD_LOOKS_EVERY_MS 100

/* So that the counters are read once more after the last request. */
#define LINGER_MS 25

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
static struct sigaction actions_before[COUNT_OF(stop_signals)];
static volatile sig_atomic_t child, signal_for_child, received;

static bool is_program(const char *path)
{
	struct stat status;

	return !access(path, X_OK) && !stat(path, &status) && S_ISREG(status.st_mode);
}

bool process_can_run(const char *name)
{
	const char *path = getenv("PATH");
	bool found = false;

	if (strchr(name, '/'))
		return is_program(name);
	for (struct span rest = span_of(path ? path : "/usr/bin:/bin"); rest.length && !found;) {
		struct span folder = span_take(&rest, ':');
		char *program = memory_printf("%.*s%s%s", (int)folder.length, folder.at,
					      folder.length ? "/" : "", name);

		found = is_program(program);
		free(program);
	}
	return found;
}

/* A terminal signals the child by itself, but kill(1) reaches only us. */
static void pass_on(int signal_number)
{
	int cause = errno;

	if (received != SIGTERM && received != SIGHUP)
		received = signal_number;
	if (child > 0)
		kill(child, signal_for_child);
	errno = cause;
}

void process_hold_signals(void)
{
	signal(SIGCHLD, SIG_DFL);
	for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
		sigaction(stop_signals[i], NULL, &actions_before[i]);
		if (stop_signals[i] == SIGINT || actions_before[i].sa_handler != SIG_IGN)
			sigaction(stop_signals[i],
				  &(struct sigaction){ .sa_handler = pass_on,
						       .sa_flags = SA_RESTART },
				  NULL);
	}
}

void process_release_signals(void)
{
	for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
		sigaction(stop_signals[i], &actions_before[i], NULL);
	if (received && received != SIGINT)
		scratch_die_of(received);
}

static bool kfd_is_open(void)
{
	glob_t found;
	bool any = !glob(KFD_PROCESSES "/*", GLOB_NOSORT, NULL, &found);

	globfree(&found);
	return any;
}

/* With an `input`, it gets a process group of its own, which Ctrl-C does not reach. */
static pid_t spawn(char *const *words, int input, struct error *error)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t defaults;
	pid_t pid;

	sigemptyset(&defaults);
	sigaddset(&defaults, SIGXFSZ);
	sigaddset(&defaults, SIGPIPE);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigdefault(&attributes, &defaults);
	posix_spawnattr_setflags(&attributes,
				 POSIX_SPAWN_SETSIGDEF | (input < 0 ? 0 : POSIX_SPAWN_SETPGROUP));
	/* Our standard output is for the result alone. */
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
	if (input >= 0)
		posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);

	int failure = posix_spawnp(&pid, words[0], &actions, &attributes, words, environ);

	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	if (failure)
		error_trouble(error, "cannot run %s: %s", words[0], strerror(failure));
	return failure ? -1 : pid;
}

static void wait_for(pid_t pid, struct ending *ending)
{
	for (bool has_kfd = !access(KFD_PROCESSES, F_OK); has_kfd && !ending->saw_kfd_open;) {
		ending->saw_kfd_open = kfd_is_open();
		if (waitpid(pid, &ending->status, WNOHANG))
			return;
		poll(NULL, 0, KFD_LOOKS_EVERY_MS);
	}
	waitpid(pid, &ending->status, 0);
}

static bool run(char *const *words, int stop_signal, struct ending *ending, struct error *error)
{
	pid_t pid = spawn(words, -1, error);

	if (pid < 0)
		return false;
	signal_for_child = stop_signal;
	child = pid;
	if (received)
		kill(pid, stop_signal);
	wait_for(pid, ending);
	child = 0;
	ending->interrupted = received;
	return true;
}

/* `second` and the result end with NULL. The caller frees the result, but not its words. */
static char **joined(const struct names *first, char *const *second)
{
	ARRAY(char *) words = { 0 };

	for (size_t i = 0; i < first->count; i++)
		ARRAY_PUSH(words) = first->items[i];
	do
		ARRAY_PUSH(words) = *second;
	while (*second++);
	return words.items;
}

bool process_run_within(const struct names *recorder, char *const *command, struct ending *ending,
			struct error *error)
{
	char **words = joined(recorder, command);
	bool ran = run(words, SIGINT, ending, error);

	free(words);
	return ran;
}

/*
 * The recorder runs a shell that writes to a socket once it has started, and then waits for us to
 * close the socket. So the recorder ends even if we are killed.
 */
bool process_run_beside(const struct names *recorder, char *const *command, struct ending *ending,
			struct error *error)
{
	static const char *const shell[] = { "/bin/sh", "-c", "echo >&0; read _ || :", NULL };
	int ends[2];
	char sign;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_trouble(error, "cannot start the recording: %s", strerror(errno));

	char **words = joined(recorder, (char *const *)shell);
	pid_t pid = spawn(words, ends[1], error);

	free(words);
	close(ends[1]);
	ending->recorder_failed = pid < 0 || read(ends[0], &sign, 1) != 1;
	if (!ending->recorder_failed && run(command, SIGTERM, ending, error))
		poll(NULL, 0, LINGER_MS);

	int status = 0;
	bool has_ended = pid < 0 || waitpid(pid, &status, WNOHANG);

	close(ends[0]);
	if (!has_ended)
		waitpid(pid, &status, 0);
	ending->recorder_broke_off = has_ended || status;
	ending->status = ending->recorder_failed ? status : ending->status;
	return !error->status;
}
