/*
 * Recording with trace-cmd, which clears the instance that it uses. So it gets one of its own,
 * unless marks are needed, as programs write those to the top instance.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system.h"
#include "cli/record/ftrace.h"
#include "cli/record/marker.h"
#include "cli/record/process.h"
#include "cli/record/recorder.h"
#include "cli/record/relay.h"
#include "parse/dat/header.h"

/* The most that the kernel allows. With its 128, short-lived threads would have no name. */
#define SAVED_NAMES "32768"

static void add_words(struct names *words, const struct plan *plan)
{
	names_add_words(words, plan->request->streams ? "trace-cmd start" : "trace-cmd record -q");
	if (!plan->request->marks) {
		names_add_words(words, "-B");
		names_add_words(words, plan->request->only_lists ? "gpu" : ftrace_own_name());
	}
	names_add_words(words, "-C mono -b");
	ARRAY_PUSH(*words) = memory_printf("%" PRIu64, plan->buffer_kib);
	for (size_t i = 0; i < plan->events.count; i++)
		recorder_add_event(words, &plan->events.items[i], "-f");
}

/* What trace-cmd changes is saved, and so is what would keep events out of the recording. */
static bool prepare_top_instance(const struct plan *plan, struct error *error)
{
	struct names files = { 0 };

	names_add_words(
		&files,
		"tracing_on trace trace_clock buffer_size_kb set_ftrace_pid options/func_stack_trace");
	ftrace_glob(&files, "events/*/*/filter");
	for (size_t i = 0; i < files.count; i++)
		settings_save(files.items[i]);
	names_release(&files);
	settings_change("set_event_pid", "");
	settings_change("options/markers", "1");
	settings_change("options/record-tgid", "1");
	/* Jobs are known by their addresses, which text would give hashed, or at first not at all.
	 */
	if (plan->request->streams)
		settings_change("options/hash-ptr", "0");
	for (size_t i = 0; i < plan->events.count; i++)
		settings_save_event(plan->events.items[i].system, plan->events.items[i].name);
	return marker_grant(plan->request->user, error);
}

static bool prepare_own_instance(struct error *error)
{
	struct tracefs_instance *instance = tracefs_instance_create(ftrace_own_name());

	if (!instance)
		return error_trouble(
			error,
			"cannot make an instance in %s/instances: %s\nhint: record with perf, by giving --keep a name that does not end in .dat",
			tracefs_tracing_dir(), strerror(errno));
	tracefs_option_enable(instance, TRACEFS_OPTION_RECORD_TGID);
	tracefs_instance_free(instance);
	return true;
}

static bool prepare(const struct plan *plan, struct error *error)
{
	const char *use = settings_take();

	if (!use)
		settings_keep_names(SAVED_NAMES);
	if (!plan->request->marks)
		return prepare_own_instance(error);
	if (!use)
		return prepare_top_instance(plan, error);
	return error_trouble(
		error,
		"somebody else is tracing in %s, where the marks go: %s\n"
		"hint: recording would discard that trace, so wait until it is done, or use no option that needs marks\n"
		"hint: if nobody needs it, discard it with: sudo trace-cmd reset -t",
		tracefs_tracing_dir(), use);
}

/* As a section, which trace-cmd and KernelShark pass over. Without it threads have no process. */
static void append_tgids(int output)
{
	int length = 0;
	char *text = tracefs_instance_file_read(NULL, "saved_tgids", &length);
	off_t end = lseek(output, 0, SEEK_END);
	uint64_t start = (uint64_t)end;
	struct {
		uint16_t id, flags;
		uint32_t description;
		uint64_t size;
	} header = { DAT_SAVED_TGIDS, 0, 0,
		     (uint64_t)length + sizeof(start) + sizeof(DAT_TGIDS_MARK) };
	const struct iovec parts[] = { { &header, sizeof(header) },
				       { text, (size_t)length },
				       { &start, sizeof(start) },
				       { DAT_TGIDS_MARK, sizeof(DAT_TGIDS_MARK) } };

	if (end > 0)
		(void)!writev(output, parts, COUNT_OF(parts));
	free(text);
}

/* trace-cmd puts a file for each processor beside its output, so that is a link in a new folder. */
static void run(const struct plan *plan, const char *folder, int output, int channel,
		struct error *error)
{
	char *link = memory_printf("%s/trace.dat", folder);
	char *target = memory_printf(OUTPUT_PATH, output);
	struct names words = { 0 };

	if (symlink(target, link)) {
		error_trouble(error, "cannot make %s: %s", link, strerror(errno));
	} else {
		add_words(&words, plan);
		names_add_words(&words, "-o");
		ARRAY_PUSH(words) = memory_copy_string(link);
		if (recorder_run(&words, -1, channel, error))
			append_tgids(output);
		unlink(link);
	}
	free(target);
	free(link);
}

static bool start_tracing(const struct plan *plan, struct error *error)
{
	struct names words = { 0 };
	int status = 0;

	add_words(&words, plan);
	ARRAY_PUSH(words) = NULL;

	pid_t pid = process_start(words.items, -1, -1, NULL, error);

	names_release(&words);
	return pid > 0 && ((waitpid(pid, &status, 0) == pid && !status) ||
			   error_trouble(error, "trace-cmd %s; its own message is above",
					 process_describe_end(status).text));
}

/* A trace.dat is whole only at its end, so this passes on the text of the top instance. */
static void stream(struct sinks sinks, int channel, struct error *error)
{
	struct relay relay = { tracefs_instance_file_open(NULL, "trace_pipe",
							  O_RDONLY | O_NONBLOCK),
			       -1, channel, .sinks = sinks };

	if (relay.from < 0) {
		error_trouble(error, "cannot open %s/trace_pipe: %s", tracefs_tracing_dir(),
			      strerror(errno));
		return;
	}
	if (relay_start(&relay, error)) {
		channel_send_reply(channel, error);
		channel_wait_for_close(channel);
		tracefs_trace_off(NULL);
		relay_end(&relay, error);
	}
	close(relay.from);
}

static void write_file(struct plan *plan, int output, int channel, struct error *error)
{
	char *folder = memory_printf("%s/trace2stats-XXXXXX", system_temporary_folder());

	if (!mkdtemp(folder)) {
		error_trouble(error, "cannot make a folder in %s: %s\nhint: set TMPDIR to another",
			      system_temporary_folder(), strerror(errno));
	} else {
		if (prepare(plan, error))
			run(plan, folder, output, channel, error);
		settings_restore();
		rmdir(folder);
	}
	free(folder);
}

static void record(struct plan *plan, struct sinks sinks, int channel, struct error *error)
{
	if (!plan->request->streams) {
		write_file(plan, sinks.file, channel, error);
		return;
	}
	if (prepare(plan, error) && start_tracing(plan, error))
		stream(sinks, channel, error);
	settings_restore();
}

const struct recorder trace_cmd_recorder = {
	"trace-cmd", "trace.dat",
	"install trace-cmd; it is needed for marks, and for --keep NAME.dat", add_words, record
};
