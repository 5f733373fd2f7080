#include "cli/record/record.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "account/compare/runs.h"
#include "base/scratch.h"
#include "cli/baseline.h"
#include "cli/record/client.h"
#include "cli/record/command.h"
#include "cli/record/keep.h"
#include "cli/record/process.h"
#include "cli/record/relay.h"
#include "emit/diagnostics.h"

#define LAST_WAIT_S 10

/* --trace and --events both start here, so that they always agree. */
static struct record_request request_of(const struct recording *recording)
{
	const struct options *options = recording->options;
	const struct frame_options *frames = &options->reports.frames;
	uint32_t wants = options_wants(options);
	bool keeps_dat = options_keep_dat(options);
	/* The page draws frames too, but only the report is worth the CPUs' events and probes. */
	bool reports_frames = wants & WANTS_FRAMES_REPORT;
	bool shows_marks = (wants & WANTS_MARKS) || (reports_frames && !frames->source);
	/* Only ftrace receives marks, and only perf reads counters. */
	bool uses_trace_cmd = keeps_dat || options_need_marks(options);
	struct record_request request = {
		.uses_trace_cmd = uses_trace_cmd,
		.streams = options->action == ACTION_ANALYSE && !keeps_dat &&
			   (frames->is_live || options->output.interval_ns),
		.keeps = options->keep,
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

/* What lasts from the start of a recording to its end. */
struct session {
	struct recording *recording;
	struct record_request request;
	struct user user;
	struct sinks sinks;
	const char *path; /* of the file, if it is to be kept */
	int channel;
	bool has_started;
	struct error error;
	pthread_t thread;
};

static void *run_command(void *self)
{
	struct session *session = self;
	struct recording *recording = session->recording;
	struct error command_error = { 0 };

	session->has_started =
		client_start(session->channel, &session->request, session->sinks, &session->error);
	close(session->sinks.pipe);
	if (session->has_started) {
		atomic_store(&recording->is_running, true);

		struct ending ending =
			command_run(recording->options->command, &session->user, &command_error);

		recording->was_interrupted = ending.was_interrupted;
		recording->saw_kfd_open = ending.saw_kfd_open;
		atomic_store(&recording->is_running, false);
		/* The reader may be stuck in a write to its own output, and must still die of the
		 * signal. */
		if (session->request.streams && command_fatal_signal())
			alarm(LAST_WAIT_S);
		client_stop(session->channel, &session->error);
	}
	if (!session->error.status)
		session->error = command_error;
	return NULL;
}

/* A file without a name does not outlive even SIGKILL, and a stream needs none on any disk. */
static bool make_file(struct session *session)
{
	const char *keep = session->recording->options->keep;

	session->sinks.file = session->request.streams && !keep
				      ? memfd_create("unused", MFD_CLOEXEC)
				      : scratch_create(keep, &session->path);
	if (session->path && !keep) {
		scratch_remove(session->path);
		session->path = NULL;
	}
	return session->sinks.file >= 0 ||
	       error_trouble(
		       &session->error,
		       "cannot make a file for the recording: %s\nhint: set TMPDIR, or give --keep, in a folder that you may write to",
		       strerror(errno));
}

/* Returns the pipe's end to read, or -1. Another thread runs the command meanwhile. */
static int start_streaming(struct session *session)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC)) {
		process_cannot_record(&session->error, errno);
		return -1;
	}
	fcntl(ends[0], F_SETPIPE_SZ, RELAY_BYTES);
	session->sinks.pipe = ends[1];

	int failure = pthread_create(&session->thread, NULL, run_command, session);

	if (!failure)
		return ends[0];
	process_cannot_record(&session->error, failure);
	close(ends[0]);
	close(ends[1]);
	return -1;
}

/* Returns whether there is a recording. */
static bool end_session(struct session *session, struct error *error)
{
	struct recording *recording = session->recording;
	bool is_made = session->has_started;

	if (session->channel >= 0) {
		close(session->channel);
		command_release_signals();
		recording->fatal_signal = command_fatal_signal();
	}
	*error = session->error;
	if (is_made && session->path)
		recording->kept_as = keep_beside(recording->options->keep, session->path, error);
	else if (session->path)
		scratch_remove(session->path);
	close(session->sinks.file);
	names_release(&session->user.environment);
	free(session);
	return is_made;
}

/* Returns the file to read, or -1. */
static int record_file(struct session *session)
{
	int file = session->sinks.file;

	run_command(session);
	if (session->has_started && (lseek(file, 0, SEEK_END) <= 0 || lseek(file, 0, SEEK_SET))) {
		session->error.status = STATUS_DONE;
		session->has_started =
			error_trouble(&session->error,
				      "the recorder wrote nothing; its own message may be above");
	}
	return session->has_started ? fcntl(file, F_DUPFD_CLOEXEC, 0) : -1;
}

int record_run(struct recording *recording, struct error *error)
{
	const struct options *options = recording->options;
	struct session *session = MEMORY_NEW(struct session, recording, request_of(recording),
					     user_find(), { -1, -1 }, .channel = -1);
	int fd = -1;

	session->request.user = session->user.uid;
	if ((!options->keep || keep_check(options->keep, &session->error)) &&
	    (!options->command[0] ||
	     command_find(options->command[0], &session->user, &session->error)) &&
	    make_file(session))
		session->channel = client_connect(&session->request, &session->error);
	if (session->channel >= 0) {
		command_hold_signals();
		fd = session->request.streams ? start_streaming(session) : record_file(session);
	}
	if (fd >= 0 && session->request.streams)
		recording->session = session;
	else
		end_session(session, error);
	return fd;
}

bool record_end(struct recording *recording, struct error *error)
{
	struct session *session = recording->session;

	shutdown(session->channel, SHUT_WR);
	if (!recording->options->command[0])
		command_interrupt();
	else if (atomic_load(&recording->is_running))
		diagnostics_note("the recording has stopped early; waiting for the command to end");
	pthread_join(session->thread, NULL);
	alarm(0);
	recording->session = NULL;
	return end_session(session, error);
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
		client_start(channel, &request, (struct sinks){ listing, -1 }, error);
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
