/*
 * Following frames makes any trace take more than twice as long, and only reading a trace tells
 * whether it has any. So a file that has them is read again, and of a pipe there is only a hint.
 */
#include "cli/unasked.h"

#include <sys/stat.h>

#include "account/report/findings.h"
#include "parse/advice.h"

static void read_again(const char *path, struct summary *summary, const struct options *options)
{
	struct report_options asked = { .top = options->reports.top };
	struct analysis analysis = { 0 };
	struct runs again = { 0 };
	struct error error = { 0 };
	int fd = reader_open_input(path, &error);

	if (fd < 0)
		return;
	analysis_start(&analysis, path, &options->selection, &asked,
		       WANTS_CAUSES | WANTS_FRAMES | WANTS_ANSWERS, &error);
	analysis.trace->formats_folder = options->tracefs;
	if (analysis_read(&analysis, fd, NULL, NULL))
		reporter_finish(analysis.reporter, ARRAY_AT(again, 0U), summary, &error);
	runs_release(&again);
	analysis_release(&analysis);
}

void unasked_add_findings(struct summary *summary, const struct trace *trace,
			  const struct options *options)
{
	const char *path =
		options->input && strcmp(options->input, "-") != 0 ? options->input : "/dev/stdin";
	struct stat status;

	if (trace->wants_frames || options->reports.request.wanted ||
	    !advice_has_boundaries(trace, true))
		return;
	if (!options->command && !stat(path, &status) && S_ISREG(status.st_mode))
		read_again(path, summary, options);
	else if (advice_has_boundaries(trace, false))
		findings_of_unread_frames(&summary->answers);
}
