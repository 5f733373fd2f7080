#include "cli/record.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "account/records.h"
#include "base/scratch.h"
#include "emit/diagnostics.h"
#include "emit/text/grid.h"
#include "emit/text/safe.h"
#include "parse/driver/decode.h"

/* For each processor. The first holds about 80,000 events; the second is what anyone may lock. */
#define BUFFER_KIB 8192
#define SMALLEST_BUFFER_KIB 512
#define ALL_BUFFERS_KIB 524288

#define TRACEFS "/sys/kernel/tracing"
#define PERMISSION_HINT                                                                   \
	"hint: run as root (sudo). To let your own account record instead, run both of\n" \
	"hint:   sudo sysctl kernel.perf_event_paranoid=-1\n"                             \
	"hint:   sudo mount -o remount,gid=$(id -g),mode=750 %s"

/* It has a folder for each process that uses ROCm. */
#define KFD_PROCESSES "/sys/class/kfd/kfd/proc"
#define KFD_LOOKS_EVERY_MS 100

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
static volatile sig_atomic_t perf_pid, received;

/* Zero it to start. */
struct plan {
	ARRAY(const struct event_type *) events; /* those worth recording */
	ARRAY(const char *) words;		 /* perf's arguments; a NULL follows them */
	char buffer_size[16];
	char event_list[2048];
	bool saw_kfd_open;
};

static bool exists(const char *folder, const char *system, const char *name)
{
	char *path = memory_printf("%s/events/%s/%s", folder, system, name);
	bool found = !access(path, F_OK);
	int cause = errno;

	free(path);
	errno = cause;
	return found;
}

static const char *find_mount(const char *given, struct error *error)
{
	const char *const places[] = { given ? given : TRACEFS,
				       given ? NULL : "/sys/kernel/debug/tracing", NULL };
	const char *denied = NULL;

	for (const char *const *place = places; *place; place++) {
		if (exists(*place, ".", "."))
			return *place;
		denied = !denied && errno == EACCES ? *place : denied;
	}
	if (denied)
		error_trouble(error, "no permission to read %s\n" PERMISSION_HINT, denied, denied);
	else
		error_trouble(
			error,
			"no tracefs at %s\nhint: as root, mount -t tracefs nodev /sys/kernel/tracing; or name its place with --tracefs DIR",
			places[0]);
	return NULL;
}

/* What the kernel has, as far as that decides which other events are of use. */
struct kernel {
	bool has_requests, has_jobs, has_scheduler_runs, has_handles;
};

static struct kernel survey(const char *folder)
{
	struct kernel kernel = { 0 };

	for (const struct event_type *type = NULL; (type = decode_next(type));) {
		if (!exists(folder, type->system, type->name))
			continue;

		bool is_schedulers = (type->flags & (EVENT_JOB | EVENT_DUPLICATE)) == EVENT_JOB;

		kernel.has_requests |= type->kind == EVENT_ADD;
		kernel.has_jobs |= type->flags & EVENT_JOB;
		kernel.has_scheduler_runs |= is_schedulers && type->kind == EVENT_RUN;
		kernel.has_handles |= is_schedulers && (type->flags & EVENT_BY_HANDLE);
	}
	return kernel;
}

static bool is_useful(const struct event_type *type, struct kernel kernel)
{
	switch (type->kind) {
	case EVENT_MARK: /* perf does not receive them */
	case EVENT_VBLANK:
	case EVENT_ACTIVITY:
	case EVENT_BLOCKED: /* its first version can crash the kernel */
		return false;
	case EVENT_FENCE_INIT:
		return kernel.has_handles;
	case EVENT_FENCE_WAIT_BEGIN:
	case EVENT_FENCE_WAIT_END:
		return kernel.has_jobs;
	default:
		return !(type->flags & EVENT_DUPLICATE) || !kernel.has_scheduler_runs;
	}
}

static bool choose_events(struct plan *plan, const char *folder, struct error *error)
{
	folder = find_mount(folder, error);
	if (!folder)
		return false;

	struct kernel kernel = survey(folder);

	for (const struct event_type *type = NULL; (type = decode_next(type));)
		if (is_useful(type, kernel) && exists(folder, type->system, type->name))
			ARRAY_PUSH(plan->events) = type;
	return kernel.has_requests ||
	       error_no_answer(
		       error, "no_requests",
		       "%s has no GPU request events\n"
		       "hint: load the GPU's driver first (i915, xe, amdgpu or another on the DRM scheduler); NVIDIA's own has no such events",
		       folder);
}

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

static void add_words(struct plan *plan, const char *const *words)
{
	for (; *words; words++)
		ARRAY_PUSH(plan->words) = *words;
	ARRAY_PUSH(plan->words) = NULL;
	plan->words.count--;
}

/* Chooses perf's arguments, up to the output file and the command. */
static bool plan_make(struct plan *plan, const char *tracefs, struct error *error)
{
	const char *const words[] = {
		"perf", "record",	  "-a", "-c", "1", "-m", plan->buffer_size,
		"-e",	plan->event_list, NULL
	};
	size_t length = 0, room = sizeof(plan->event_list);

	if (!choose_events(plan, tracefs, error))
		return false;
	snprintf(plan->buffer_size, sizeof(plan->buffer_size), "%" PRIu64 "K", buffer_kib());
	for (size_t i = 0; i < plan->events.count && length < room; i++)
		length += (size_t)snprintf(plan->event_list + length, room - length, "%s%s:%s",
					   i ? "," : "", plan->events.items[i]->system,
					   plan->events.items[i]->name);
	add_words(plan, words);
	return true;
}

static bool is_program(const char *path)
{
	struct stat status;

	return !access(path, X_OK) && !stat(path, &status) && S_ISREG(status.st_mode);
}

static bool can_run(const char *name)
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

static bool find_perf(struct error *error)
{
	return can_run("perf") ||
	       error_trouble(
		       error,
		       "perf is not installed, or not on the PATH\nhint: install linux-perf on Debian, linux-tools-generic on Ubuntu, or perf elsewhere");
}

static bool find_command(const char *name, struct error *error)
{
	return can_run(name) ||
	       error_trouble(
		       error,
		       "cannot run %s: there is no such program, or it is not executable\n"
		       "hint: the command runs through no shell, and sudo has a PATH of its own",
		       name);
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

static bool kfd_is_open(void)
{
	glob_t found;
	bool any = !glob(KFD_PROCESSES "/*", GLOB_NOSORT, NULL, &found);

	globfree(&found);
	return any;
}

static void wait_for_perf(struct plan *plan, pid_t pid, int *status)
{
	for (bool has_kfd = !access(KFD_PROCESSES, F_OK); has_kfd && !plan->saw_kfd_open;) {
		plan->saw_kfd_open = kfd_is_open();
		if (waitpid(pid, status, WNOHANG))
			return;
		poll(NULL, 0, KFD_LOOKS_EVERY_MS);
	}
	while (waitpid(pid, status, 0) < 0 && errno == EINTR)
		;
}

static int spawn_and_wait(struct plan *plan, int *status)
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
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
	/* Our standard output is for the result alone. */
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

	int failure = posix_spawnp(&pid, plan->words.items[0], &actions, &attributes,
				   (char *const *)plan->words.items, environ);

	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	if (failure)
		return failure;
	perf_pid = pid;
	if (received)
		kill(pid, SIGINT);
	wait_for_perf(plan, pid, status);
	perf_pid = 0;
	return 0;
}

static bool run_perf(struct plan *plan, int *status, struct error *error)
{
	struct sigaction before[COUNT_OF(stop_signals)];

	signal(SIGCHLD, SIG_DFL);
	for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
		sigaction(stop_signals[i], NULL, &before[i]);
		if (stop_signals[i] == SIGINT || before[i].sa_handler != SIG_IGN)
			sigaction(stop_signals[i], &(struct sigaction){ .sa_handler = pass_on },
				  NULL);
	}

	int failure = spawn_and_wait(plan, status);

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
	error_trouble(error,
		      "perf recorded nothing and %s %d; its own message is above\n" PERMISSION_HINT
		      "\n"
		      "hint: check too that %s can be run",
		      code ? how : "ended with status", code, TRACEFS, program);
	return -1;
}

/* Where a recording waits until it has proved better than the file that it is to replace. */
static char *pending;

static void keep_recording(const char *path, const char *keep, struct error *error)
{
	pending = memory_printf("%s.new", keep);
	for (uint32_t number = 2; !access(pending, F_OK); number++) {
		free(pending);
		pending = memory_printf("%s.new%" PRIu32, keep, number);
	}
	if (!scratch_keep(path, pending))
		error_trouble(error, "cannot keep the recording as %s: %s", pending,
			      strerror(errno));
}

void record_commit(const char *keep, bool is_good, struct error *error)
{
	if (!is_good && !access(keep, F_OK))
		diagnostics_note("%s is left as it was, and this recording is in %s", keep,
				 pending);
	else if (!scratch_replace(pending, keep))
		error_trouble(error, "cannot rename %s to %s: %s", pending, keep, strerror(errno));
	free(pending);
	pending = NULL;
}

static int record(struct plan *plan, char *const *command, const char *keep, struct error *error)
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
	add_words(plan, (const char *[]){ "-B", "-N", "-o", path, "--", NULL });
	add_words(plan, (const char *const *)command);
	fd = run_perf(plan, &status, error) ? take_recording(path, status, command[0], error) : -1;
	if (fd < 0 || !keep)
		scratch_remove(path);
	else
		keep_recording(path, keep, error);
	return fd;
}

int record_run(char *const *command, const char *tracefs, const char *keep, bool *saw_kfd_open,
	       struct error *error)
{
	struct plan plan = { 0 };
	struct stat existing;
	int fd = -1;

	if (keep && !stat(keep, &existing) && !S_ISREG(existing.st_mode))
		error_trouble(
			error,
			"--keep: %s is not a plain file\nhint: name a file, such as perf.data",
			keep);
	else if (plan_make(&plan, tracefs, error) && find_perf(error) &&
		 find_command(command[0], error))
		fd = record(&plan, command, keep, error);
	*saw_kfd_open = plan.saw_kfd_open;
	free(plan.words.items);
	free(plan.events.items);
	return fd;
}

static void print_system(FILE *stream, const struct plan *plan, const char *system)
{
	struct strbuf names = { 0 };
	struct device device = { 0 };

	strbuf_addf(&names, " ");
	for (size_t i = 0; i < plan->events.count; i++) {
		if (!strcmp(plan->events.items[i]->system, system)) {
			strbuf_addf(&names, " %s", plan->events.items[i]->name);
			device.kinds |= EVENT_BIT(plan->events.items[i]->kind);
		}
	}
	fputs(system, stream);
	if (device_has(&device, EVENT_ADD))
		fprintf(stream, ": accuracy %s%s", accuracy_names[accuracy_of_kinds(device.kinds)],
			device_has(&device, EVENT_OUT)
				? ", or inferred where the firmware schedules (GuC)"
				: "");
	fputc('\n', stream);
	safe_put_wrapped(stream, names.text, 2, PAGE_WIDTH);
}

void record_list_events(FILE *stream, const char *tracefs, struct error *error)
{
	struct plan plan = { 0 };

	if (plan_make(&plan, tracefs, error)) {
		const struct event_type **events = plan.events.items;

		for (size_t i = 0; i < plan.events.count; i++)
			if (!i || strcmp(events[i]->system, events[i - 1]->system) != 0)
				print_system(stream, &plan, events[i]->system);
		fputs("\nAs root, record with trace2stats --trace COMMAND, or with:\n\n ", stream);
		for (size_t i = 0; i < plan.words.count; i++)
			fprintf(stream, " %s", plan.words.items[i]);
		fputs(" -- COMMAND\n  trace2stats perf.data\n", stream);
		find_perf(error);
	}
	free(plan.words.items);
	free(plan.events.items);
}
