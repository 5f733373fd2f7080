#include "cli/record/record.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/scratch.h"
#include "cli/record/counters.h"
#include "cli/record/probes.h"
#include "cli/record/recorder.h"
#include "cli/record/tracefs.h"
#include "emit/diagnostics.h"

static bool find_command(const char *name, struct error *error)
{
	return process_can_run(name) ||
	       error_trouble(
		       error,
		       "cannot run %s: there is no such program, or it is not executable\n"
		       "hint: the command runs through no shell, and sudo has a PATH of its own",
		       name);
}

static int take_recording(const char *path, const char *recorder, const struct ending *ending,
			  const char *program, struct error *error)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), status = ending->status;
	const char *how = WIFSIGNALED(status) ? "was killed by signal" : "failed with status";
	int code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
	struct stat recording;

	if (fd >= 0 && !ending->recorder_failed && !fstat(fd, &recording) && recording.st_size) {
		if (ending->recorder_broke_off)
			error_trouble(
				error,
				"%s failed while it recorded, so the recording may lack its end",
				recorder);
		else if (code && !ending->interrupted)
			error_trouble(error, "the traced command, %s, %s %d", program, how, code);
		return fd;
	}
	if (fd >= 0)
		close(fd);
	error_trouble(error,
		      "%s recorded nothing and %s %d; its own message is above\n" PERMISSION_HINT
		      "\n"
		      "hint: check too that %s can be run",
		      recorder, code ? how : "ended with status", code, TRACEFS, program);
	return -1;
}

static void keep_recording(struct recording *recording, const char *path, struct error *error)
{
	const char *keep = recording->options->keep;
	char *name = memory_printf("%s.new", keep);

	for (uint32_t number = 2; !access(name, F_OK); number++) {
		free(name);
		name = memory_printf("%s.new%" PRIu32, keep, number);
	}
	if (scratch_keep(path, name)) {
		recording->kept_as = name;
		return;
	}
	error_trouble(error, "cannot keep the recording as %s: %s", name, strerror(errno));
	free(name);
}

void record_commit(struct recording *recording, bool is_good, struct error *error)
{
	char *name = recording->kept_as;

	if (!name)
		return;

	const char *keep = recording->options->keep;

	if (!is_good && !access(keep, F_OK))
		diagnostics_note("%s is left as it was, and this recording is in %s", keep, name);
	else if (!scratch_replace(name, keep))
		error_trouble(error, "cannot rename %s to %s: %s", name, keep, strerror(errno));
	free(name);
	recording->kept_as = NULL;
}

static void add_i915_probes(const struct probes *probes, struct plan *plan,
			    const struct recording *recording)
{
	struct strbuf refusal = { 0 };

	if (!probes_would_help(plan) || recording->options->no_probes)
		return;
	if (recording->has_bounded_baseline)
		diagnostics_note(
			"the baseline is an upper bound, so this run sets no probes either; record a new baseline to get true figures");
	else if (!probes_add_i915(probes, plan, &refusal))
		diagnostics_note("no probes on i915, so its busy time is an upper bound: %s",
				 refusal.text);
}

/* The HTML page draws frames too, but only the report is worth recording the CPUs' events for. */
static bool asks_for_frames(const struct options *options)
{
	return names_have(&options->reports.names, "frames") ||
	       names_have(&options->reports.names, "all");
}

static bool plan_frames(struct plan *plan, const struct recording *recording, struct error *error)
{
	const struct frame_options *frames = &recording->options->reports.frames;

	if (recording->wants & WANTS_FRAMES)
		plan_add_display(plan);
	if (asks_for_frames(recording->options) && frames->source != SOURCE_FLIP)
		plan_add_cpus(plan);
	return !frames->event || plan_add_named(plan, frames->text + strlen("event:"), error);
}

static void add_present_probes(const struct probes *probes, struct plan *plan,
			       const struct options *options)
{
	enum frame_source source = options->reports.frames.source;
	struct strbuf refusal = { 0 };

	if (asks_for_frames(options) && !options->no_probes &&
	    (!source || source == SOURCE_PRESENT) && !probes_add_present(probes, plan, &refusal))
		diagnostics_note("no probes on the present calls: %s", refusal.text);
}

/* A signal takes effect only once the kernel is as it was. */
static bool record_into(const char *path, const struct recorder *recorder, struct plan *plan,
			const struct recording *recording, struct ending *ending,
			struct error *error)
{
	struct probes probes;

	process_hold_signals();
	probes_start(&probes, plan->tracefs);
	add_i915_probes(&probes, plan, recording);
	add_present_probes(&probes, plan, recording->options);

	bool ran = recorder->run(plan, path, recording->options->command, ending, error);

	probes_remove(&probes);
	process_release_signals();
	return ran;
}

static int record(const struct recorder *recorder, struct plan *plan, struct recording *recording,
		  struct error *error)
{
	const char *path, *keep = recording->options->keep;
	struct ending ending = { 0 };
	int fd = scratch_create(keep, &path);

	if (fd < 0) {
		error_trouble(
			error,
			"cannot make a file for the recording: %s\nhint: set TMPDIR, or give --keep, in a folder that you may write to",
			strerror(errno));
		return -1;
	}
	close(fd);
	fd = record_into(path, recorder, plan, recording, &ending, error)
		     ? take_recording(path, recorder->program, &ending,
				      recording->options->command[0], error)
		     : -1;
	recording->saw_kfd_open = ending.saw_kfd_open;
	if (fd < 0 || !keep)
		scratch_remove(path);
	else
		keep_recording(recording, path, error);
	return fd;
}

/* Only ftrace receives marks. */
static const struct recorder *choose_recorder(const struct options *options)
{
	bool keeps_dat = options->keep && span_ends_with(span_of(options->keep), ".dat");

	return keeps_dat || options_need_marks(options) ? &trace_cmd_recorder : &perf_recorder;
}

int record_run(struct recording *recording, struct error *error)
{
	const struct options *options = recording->options;
	const struct recorder *recorder = choose_recorder(options);
	struct plan plan = { 0 };
	struct stat existing;
	int fd = -1;

	if (recorder == &perf_recorder && !options->no_counters)
		counters_find(&plan.counters);
	if (options->keep && !stat(options->keep, &existing) && !S_ISREG(existing.st_mode))
		error_trouble(
			error,
			"--keep: %s is not a plain file\nhint: name a file, such as perf.data",
			options->keep);
	else if (plan_make(&plan, options->tracefs, error) &&
		 plan_frames(&plan, recording, error) && recorder_find(recorder, error) &&
		 find_command(options->command[0], error))
		fd = record(recorder, &plan, recording, error);
	plan_release(&plan);
	return fd;
}
