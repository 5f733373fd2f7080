#include "cli/record.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/scratch.h"

/* For each processor. The first holds about 80,000 events; the second is what anyone may lock. */
#define BUFFER_KIB 8192
#define SMALLEST_BUFFER_KIB 512
#define ALL_BUFFERS_KIB 524288

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
static volatile sig_atomic_t perf_pid, received;

static uint64_t buffer_kib(void)
{
	int64_t processors = sysconf(_SC_NPROCESSORS_ONLN);
	uint64_t allowed_kib = ALL_BUFFERS_KIB, kib = BUFFER_KIB;
	struct rlimit limit;

	if (geteuid() && !getrlimit(RLIMIT_MEMLOCK, &limit) && limit.rlim_cur / 1024 < allowed_kib)
		allowed_kib = limit.rlim_cur / 1024;
	while (kib > SMALLEST_BUFFER_KIB &&
	       kib * (uint64_t)(processors > 0 ? processors : 1) > allowed_kib)
		kib /= 2;
	return kib;
}

static void add_word(struct perf_command *perf, const char *word)
{
	ARRAY_PUSH(*perf) = word;
	ARRAY_PUSH(*perf) = NULL;
	perf->count--;
}

void record_plan(struct perf_command *perf, const struct tracefs *tracefs)
{
	const char *const words[] = { "perf", "record",		 "-a", "-c",	    "1",
				      "-m",   perf->buffer_size, "-e", perf->events };
	size_t length = 0;

	*perf = (struct perf_command){ 0 };
	snprintf(perf->buffer_size, sizeof(perf->buffer_size), "%" PRIu64 "K", buffer_kib());
	for (size_t i = 0; i < tracefs->events.count && length < sizeof(perf->events); i++)
		length +=
			(size_t)snprintf(perf->events + length, sizeof(perf->events) - length,
					 "%s%s:%s", i ? "," : "", tracefs->events.items[i]->system,
					 tracefs->events.items[i]->name);
	for (size_t i = 0; i < COUNT_OF(words); i++)
		add_word(perf, words[i]);
}

bool record_find_perf(struct error *error)
{
	const char *path = getenv("PATH");

	for (struct span rest = span_of(path ? path : "/usr/bin:/bin"); rest.length;) {
		struct span folder = span_take(&rest, ':');
		char *program = memory_printf("%.*s%sperf", (int)folder.length, folder.at,
					      folder.length ? "/" : "");
		bool found = !access(program, X_OK);

		free(program);
		if (found)
			return true;
	}
	return error_trouble(
		error,
		"perf is not installed, or not on the PATH\nhint: install linux-perf on Debian, linux-tools-generic on Ubuntu, or perf elsewhere");
}

/* A terminal signals perf by itself, but kill(1) reaches only us. */
static void pass_on(int signal_number)
{
	int cause = errno;

	if (received != SIGTERM && received != SIGHUP)
		received = signal_number;
	if (perf_pid > 0)
		kill(perf_pid, SIGINT);
	errno = cause;
}

static int spawn_and_wait(const struct perf_command *perf, int *status)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t defaults;
	pid_t pid;

	sigemptyset(&defaults);
	sigaddset(&defaults, SIGXFSZ);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigdefault(&attributes, &defaults);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
	/* Our standard output is for the result alone. */
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

	int failure = posix_spawnp(&pid, perf->items[0], &actions, &attributes,
				   (char *const *)perf->items, environ);

	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	if (failure)
		return failure;
	perf_pid = pid;
	if (received)
		kill(pid, SIGINT);
	while (waitpid(pid, status, 0) < 0 && errno == EINTR)
		;
	perf_pid = 0;
	return 0;
}

static bool run_perf(const struct perf_command *perf, int *status, struct error *error)
{
	struct sigaction before[COUNT_OF(stop_signals)];

	signal(SIGCHLD, SIG_DFL);
	for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
		sigaction(stop_signals[i], NULL, &before[i]);
		if (stop_signals[i] == SIGINT || before[i].sa_handler != SIG_IGN)
			sigaction(stop_signals[i], &(struct sigaction){ .sa_handler = pass_on },
				  NULL);
	}

	int failure = spawn_and_wait(perf, status);

	for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
		sigaction(stop_signals[i], &before[i], NULL);
	if (received && received != SIGINT)
		scratch_die_of(received);
	return !failure || error_trouble(error, "cannot run perf: %s", strerror(failure));
}

/* perf ends as its command did. */
static int take_recording(const char *path, int status, const char *program, struct error *error)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	const char *how = WIFSIGNALED(status) ? "was killed by signal" : "failed with status";
	int code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
	struct stat recording;

	if (fd >= 0 && !fstat(fd, &recording) && recording.st_size) {
		if (code && !received)
			error_trouble(error, "the traced command, %s, %s %d", program, how, code);
		return fd;
	}
	if (fd >= 0)
		close(fd);
	error_trouble(
		error,
		"perf recorded nothing and %s %d; its own message is above\n"
		"hint: recording needs permission: run as root (sudo), or set kernel.perf_event_paranoid to -1\n"
		"hint: check too that %s can be run",
		code ? how : "ended with status", code, program);
	return -1;
}

static int record(struct perf_command *perf, char *const *command, const char *keep,
		  struct error *error)
{
	const char *path;
	int fd = scratch_create(keep, &path), status = 0;

	if (fd < 0) {
		error_trouble(
			error,
			"cannot make a file for the recording: %s\nhint: set TMPDIR, or give --keep, in a folder that you may write to",
			strerror(errno));
		return -1;
	}
	close(fd);
	/* -B and -N keep perf from scanning for binaries, and from copying them to ~/.debug. */
	const char *const words[] = { "-B", "-N", "-o", path, "--" };

	for (size_t i = 0; i < COUNT_OF(words); i++)
		add_word(perf, words[i]);
	for (char *const *word = command; *word; word++)
		add_word(perf, *word);
	fd = run_perf(perf, &status, error) ? take_recording(path, status, command[0], error) : -1;
	if (fd < 0 || !keep)
		scratch_remove(path);
	else if (!scratch_keep(path, keep))
		error_trouble(error, "cannot keep the recording as %s: %s", keep, strerror(errno));
	return fd;
}

int record_run(char *const *command, const char *tracefs_folder, const char *keep,
	       struct error *error)
{
	struct perf_command perf = { 0 };
	struct tracefs tracefs = { 0 };
	struct stat existing;
	int fd = -1;

	if (keep && !stat(keep, &existing) && !S_ISREG(existing.st_mode))
		error_trouble(
			error,
			"--keep: %s is not a plain file\nhint: name a file, such as perf.data",
			keep);
	else if (tracefs_survey(&tracefs, tracefs_folder, error) && record_find_perf(error))
		record_plan(&perf, &tracefs);
	if (perf.count)
		fd = record(&perf, command, keep, error);
	free(perf.items);
	free(tracefs.events.items);
	return fd;
}
