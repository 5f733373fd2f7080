#include "cli/record/record.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "account/compare/runs.h"
#include "base/scratch.h"
#include "cli/baseline.h"
#include "cli/record/client.h"
#include "cli/record/command.h"
#include "cli/record/keep.h"

/* --trace and --events both start here, so that they always agree. */
static struct record_request request_of(const struct recording *recording)
{
	const struct options *options = recording->options;
	const struct frame_options *frames = &options->reports.frames;
	uint32_t wants = options_wants(options);
	bool keeps_dat = options->keep && span_ends_with(span_of(options->keep), ".dat");
	/* The page draws frames too, but only the report is worth the CPUs' events and probes. */
	bool reports_frames = wants & WANTS_FRAMES_REPORT;
	bool shows_marks = (wants & WANTS_MARKS) || (reports_frames && !frames->source);
	/* Only ftrace receives marks, and only perf reads counters. */
	bool uses_trace_cmd = keeps_dat || options_need_marks(options);
	struct record_request request = {
		.uses_trace_cmd = uses_trace_cmd,
		.marks = uses_trace_cmd && shows_marks,
		.display = wants & WANTS_FRAMES,
		.cpus = reports_frames && frames->source != SOURCE_FLIP,
		.counters = !uses_trace_cmd && !options->no_counters,
		.i915_probes = !options->no_probes,
		.present_probes = reports_frames && !options->no_probes &&
				  (!frames->source || frames->source == SOURCE_PRESENT),
		.has_bounded_baseline = recording->has_bounded_baseline,
	};

	request.stacks = request.cpus && !uses_trace_cmd && !options->reports.no_stacks;
	request.needs_requests = !request.display && !request.marks;
	if (frames->event)
		span_copy_to(request.frame_event, sizeof(request.frame_event),
			     span_of(frames->text + strlen("event:")));
	if (options->tracefs)
		span_copy_to(request.tracefs, sizeof(request.tracefs), span_of(options->tracefs));
	return request;
}

/* Returns whether `output` holds a recording. */
static bool record_into(int output, struct recording *recording, const struct user *user,
			struct error *error)
{
	struct record_request request = request_of(recording);
	struct error command_error = { 0 };

	request.user = user->uid;

	int channel = client_connect(&request, error);

	if (channel < 0)
		return false;
	command_hold_signals();

	bool has_started = client_start(channel, &request, output, error);

	if (has_started) {
		struct ending ending =
			command_run(recording->options->command, user, &command_error);

		recording->was_interrupted = ending.was_interrupted;
		recording->saw_kfd_open = ending.saw_kfd_open;
		client_stop(channel, error);
	}
	close(channel);
	command_release_signals();
	recording->fatal_signal = command_fatal_signal();
	if (!has_started)
		return false;
	if (lseek(output, 0, SEEK_END) <= 0 || lseek(output, 0, SEEK_SET))
		return error_trouble(error,
				     "the recorder wrote nothing; its own message may be above");
	if (!error->status)
		*error = command_error;
	return true;
}

static int record(struct recording *recording, const struct user *user, struct error *error)
{
	const char *path, *keep = recording->options->keep;
	int fd = scratch_create(keep, &path);

	if (fd < 0) {
		error_trouble(
			error,
			"cannot make a file for the recording: %s\nhint: set TMPDIR, or give --keep, in a folder that you may write to",
			strerror(errno));
		return -1;
	}
	/* A file without a name does not outlive even SIGKILL. */
	if (!keep)
		scratch_remove(path);
	if (record_into(fd, recording, user, error)) {
		if (keep)
			recording->kept_as = keep_beside(keep, path, error);
		return fd;
	}
	if (keep)
		scratch_remove(path);
	close(fd);
	return -1;
}

int record_run(struct recording *recording, struct error *error)
{
	const struct options *options = recording->options;
	struct user user = user_find();
	int fd = -1;

	if ((!options->keep || keep_check(options->keep, error)) &&
	    (!options->command[0] || command_find(options->command[0], &user, error)))
		fd = record(recording, &user, error);
	names_release(&user.environment);
	return fd;
}

bool record_commit(struct recording *recording, bool is_good, struct error *error)
{
	bool is_done = !recording->kept_as ||
		       keep_commit(recording->options->keep, recording->kept_as, is_good, error);

	free(recording->kept_as);
	recording->kept_as = NULL;
	return is_done;
}

static void list_events(FILE *stream, const struct recording *recording, struct error *error)
{
	struct record_request request = request_of(recording);
	int listing = memfd_create("events", MFD_CLOEXEC);
	char bytes[BUFSIZ];
	ssize_t length;

	if (listing < 0) {
		error_trouble(error, "cannot list the events: %s", strerror(errno));
		return;
	}

	struct user user = user_find();

	request.only_lists = true;
	request.user = user.uid;
	names_release(&user.environment);

	int channel = client_connect(&request, error);

	if (channel >= 0) {
		client_start(channel, &request, listing, error);
		close(channel);
	}
	lseek(listing, 0, SEEK_SET);
	while ((length = read(listing, bytes, sizeof(bytes))) > 0)
		fwrite(bytes, 1, (size_t)length, stream);
	close(listing);
}

void record_list_events(FILE *stream, const struct options *options, struct error *error)
{
	struct runs baselines = { 0 };

	if (baselines_read(&baselines, &options->baselines, options, error))
		list_events(stream,
			    &(struct recording){ .options = options,
						 .has_bounded_baseline = runs_have_accuracy(
							 &baselines, ACCURACY_UPPER_BOUND) },
			    error);
	runs_release(&baselines);
}
