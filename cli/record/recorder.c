#include "cli/record/recorder.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/record/channel.h"
#include "cli/record/process.h"

/* We wait this long so that the counters are read once more after the last request. */
#define LINGER_MS 25
#define LOOKS_EVERY_MS 1000

bool recorder_find(const struct recorder *recorder, struct error *error)
{
	const char *path = getenv("PATH");
	char *program = process_find(recorder->program, path);
	bool found = program;

	free(program);
	return found ||
	       error_trouble(
		       error,
		       "%s is not installed, or not on the PATH\nhint: %s\nhint: the recording's PATH is %s",
		       recorder->program, recorder->install_hint, path ? path : "not set");
}

void recorder_add_event(struct names *words, const struct planned_event *event,
			const char *filter_option)
{
	names_add_words(words, "-e");
	ARRAY_PUSH(*words) = memory_printf("%s:%s", event->system, event->name);
	if (event->filter) {
		names_add_words(words, filter_option);
		ARRAY_PUSH(*words) = memory_copy_string(event->filter);
	}
}

/* Until the channel closes, or the recorder has ended by itself. */
static void wait_for_either(int channel, pid_t pid)
{
	siginfo_t ending = { 0 };

	while (!poll(&(struct pollfd){ channel, POLLRDHUP, 0 }, 1, LOOKS_EVERY_MS) &&
	       !waitid(P_PID, (id_t)pid, &ending, WEXITED | WNOHANG | WNOWAIT) && !ending.si_pid)
		;
}

/* Takes over `shell`. */
static bool supervise(const char *program, pid_t pid, int shell, int channel, struct error *error)
{
	char sign;
	int status = 0;
	bool has_started = read(shell, &sign, 1) == 1;

	if (has_started) {
		channel_send_reply(channel, error);
		wait_for_either(channel, pid);
		poll(NULL, 0, LINGER_MS);
	}

	bool has_ended = waitpid(pid, &status, WNOHANG);

	close(shell);
	if (!has_ended)
		waitpid(pid, &status, 0);
	if (!has_started)
		error_trouble(error, "%s recorded nothing and %s; its own message is above%s",
			      program, process_describe_end(status).text,
			      geteuid()
				      ? "\nhint: if it lacks permission, run trace2stats under sudo"
				      : "");
	else if (has_ended || status)
		error_trouble(error,
			      "%s failed while it recorded, so the recording may lack its end",
			      program);
	return has_started;
}

/*
 * The recorder runs a shell that writes to a socket once it has started, and then waits for us to
 * close the socket. So the recorder ends even if we are killed.
 */
bool recorder_run(struct names *words, int output, int channel, struct error *error)
{
	bool has_started = false;
	int ends[2];

	names_add_words(words, "-- /bin/sh -c");
	ARRAY_PUSH(*words) = memory_copy_string("echo >&0; read _ || :");
	ARRAY_PUSH(*words) = NULL;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) {
		process_cannot_record(error, errno);
	} else {
		pid_t pid = process_start(words->items, ends[1], output, NULL, error);

		close(ends[1]);
		if (pid < 0)
			close(ends[0]);
		else
			has_started = supervise(words->items[0], pid, ends[0], channel, error);
	}
	names_release(words);
	return has_started;
}
