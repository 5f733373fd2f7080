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
	struct chosen_report frames = { .report = &frames_report };
	struct options again = *options;
	struct run run = { 0 };
	struct error ignored = { 0 };

	again.reports = (struct report_options){ .chosen = { &frames, 1, 1 },
						 .wants = frames_report.wants,
						 .top = options->reports.top,
						 .no_stacks = options->reports.no_stacks };
	if (analysis_of_file(path, again, &run, &ignored) && !run_is_damaged(&run))
		findings_of_unasked_frames(&summary->answers, &run);
	row_release(&run_layout, &run);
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
