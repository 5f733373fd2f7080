/*
 * The recording service does all that needs root, and nothing else. It may have more rights than
 * the user who asks, so it runs none of the user's programs and opens none of the user's paths.
 */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/span.h"
#include "cli/record/channel.h"
#include "cli/record/ftrace.h"
#include "cli/record/listing.h"
#include "cli/record/probes.h"
#include "cli/record/process.h"
#include "cli/record/record.h"
#include "cli/record/settings.h"
#include "emit/diagnostics.h"

#define SYSTEM_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

static void serve(const struct record_request *request, struct sinks sinks, int channel,
		  struct error *error)
{
	const struct recorder *recorder =
		request->uses_trace_cmd ? &trace_cmd_recorder : &perf_recorder;
	struct plan plan = { 0 };

	if (!plan_make(&plan, request, error)) {
		plan_release(&plan);
		return;
	}
	if (request->only_lists) {
		FILE *stream = memory_check(fdopen(sinks.file, "w"));

		listing_print(stream, &plan, recorder);
		fclose(stream);
		recorder_find(recorder, error);
	} else if (recorder_find(recorder, error)) {
		settings_recover();
		ftrace_remove_own();
		probes_set(&plan);
		if (request->streams && !request->keeps)
			sinks.file = -1;
		recorder->record(&plan, sinks, channel, error);
		ftrace_remove_own();
	}
	plan_release(&plan);
}

/* sudo joins the arguments before it matches them, so its rule also admits a longer first one. */
bool record_is_service(char *const *argv)
{
	return argv[0] && argv[1] && span_starts_with(span_of(argv[1]), SERVICE_OPTION);
}

/* The user chose our PATH, our folder and some variables, and the recorder would obey them. */
static bool leave_users_environment(struct error *error)
{
	return (!clearenv() && !setenv("PATH", SYSTEM_PATH, true) && !chdir("/")) ||
	       process_cannot_record(error, errno);
}

enum status record_serve(char *const *argv)
{
	if (strcmp(argv[1], SERVICE_OPTION) != 0 || !argv[2] || argv[3]) {
		diagnostics_note(SERVICE_OPTION " is for --trace to use, and takes one argument");
		return STATUS_TROUBLE;
	}

	struct record_request request;
	struct sinks sinks;
	struct error error = { 0 };
	int channel = channel_connect(argv[2]);
	sigset_t all;

	/* Only the channel ends the service, so that it always cleans up. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	/* While sudo runs it may take the terminal's keys, Ctrl-C too, so we let it end. */
	if (channel < 0 || daemon(true, false))
		return STATUS_TROUBLE;

	if (!channel_receive_request(channel, &request, &sinks))
		return STATUS_TROUBLE;

	bool serves_another = channel_peer(channel) != geteuid();

	if (serves_another) {
		request.user = channel_peer(channel);
		/* Every mount of tracefs shows the same files, so the user's path is not needed. */
		request.tracefs[0] = '\0';
	}
	if ((!serves_another || leave_users_environment(&error)) &&
	    ftrace_find(request.tracefs, &error))
		serve(&request, sinks, channel, &error);
	channel_send_reply(channel, &error);
	return error.status;
}
