#include "cli/record/client.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/system.h"
#include "cli/record/channel.h"
#include "cli/record/ftrace.h"
#include "cli/record/process.h"

#define WITHOUT_ROOT_HINT                                           \
	"hint: to record with perf and without root, run both of\n" \
	"hint:   sudo sysctl kernel.perf_event_paranoid=-1\n"       \
	"hint:   sudo mount -o remount,gid=$(id -g),mode=750 " TRACEFS

static bool perf_may_trace(void)
{
	char *perf = process_find("perf", getenv("PATH"));
	bool has_capabilities = perf && getxattr(perf, "security.capability", NULL, 0) > 0;

	free(perf);
	return has_capabilities || system_read_number("/proc/sys/kernel/perf_event_paranoid") < 0;
}

static bool needs_sudo(const struct record_request *request)
{
	if (!geteuid() || (*request->tracefs && !ftrace_is_real(request->tracefs)))
		return false;

	struct error unreadable = { 0 };

	return request->uses_trace_cmd || !perf_may_trace() ||
	       !ftrace_find(request->tracefs, &unreadable);
}

/* In the background, a question would stop sudo until somebody noticed. */
static bool can_ask_for_password(void)
{
	int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
	bool in_foreground = terminal >= 0 && tcgetpgrp(terminal) == getpgrp();

	if (terminal >= 0)
		close(terminal);
	return in_foreground;
}

static bool add_sudo(struct names *words, struct error *error)
{
	char *sudo = process_find("sudo", getenv("PATH"));

	if (!sudo)
		return error_trouble(
			error,
			"recording needs root, and sudo is not installed\nhint: run trace2stats as root\n" WITHOUT_ROOT_HINT);
	ARRAY_PUSH(*words) = sudo;
	names_add_words(words, can_ask_for_password() ? "-p" : "-n -p");
	ARRAY_PUSH(*words) = memory_printf("[sudo] password for %%p, to trace the kernel: ");
	return true;
}

/* Whoever may change the program, or a folder on the way to it, would get root by that rule. */
static bool only_root_may_change(const char *program)
{
	char *path = memory_copy_string(program);
	struct stat status;
	bool is_safe = true;

	for (char *slash = path; is_safe && slash;) {
		const char *name = *path ? path : "/";

		is_safe = !stat(name, &status) && !status.st_uid && access(name, W_OK);
		if ((slash = strrchr(path, '/')))
			*slash = '\0';
	}
	free(path);
	return is_safe;
}

static void explain_refusal(const char *program, struct error *error)
{
	char *cure =
		only_root_may_change(program)
			? memory_printf("add this line to the sudoers:\n"
					"hint:   USER ALL=(root) NOPASSWD: %s " SERVICE_OPTION " *",
					program)
			: memory_copy_string("install trace2stats where only root can change it");

	error_trouble(error,
		      "recording needs root, and sudo did not grant it%s\n"
		      "hint: run it in a terminal, or %s\n" WITHOUT_ROOT_HINT,
		      can_ask_for_password() ? "" : "; there is no terminal to ask for a password",
		      cure);
	free(cure);
}

/*
 * The process that we start ends once it has connected, and leaves the service in the background.
 */
static int launch(bool through_sudo, struct error *error)
{
	struct channel_name name;
	struct names words = { 0 };
	char program[PATH_MAX];
	int listener = realpath("/proc/self/exe", program) ? channel_listen(&name) : -1;
	int channel = -1;

	if (listener < 0) {
		process_cannot_record(error, errno);
		return -1;
	}
	if (!through_sudo || add_sudo(&words, error)) {
		int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

		ARRAY_PUSH(words) = memory_copy_string(program);
		names_add_words(&words, SERVICE_OPTION);
		names_add_words(&words, name.text);
		ARRAY_PUSH(words) = NULL;

		pid_t pid = process_start(words.items, nothing, -1, NULL, error);

		if (pid > 0)
			waitpid(pid, NULL, 0);
		if (nothing >= 0)
			close(nothing);
		channel = channel_accept(listener);
	}
	if (channel < 0 && through_sudo)
		explain_refusal(program, error);
	else if (channel < 0)
		error_trouble(error, "%s did not start as the recording service", program);
	names_release(&words);
	close(listener);
	return channel;
}

int client_connect(const struct record_request *request, struct error *error)
{
	return launch(needs_sudo(request), error);
}

bool client_start(int channel, const struct record_request *request, struct sinks sinks,
		  struct error *error)
{
	channel_send_request(channel, request, sinks);
	return channel_receive_reply(channel, error);
}

void client_stop(int channel, struct error *error)
{
	shutdown(channel, SHUT_WR);
	channel_receive_reply(channel, error);
}
