#include "cli/analysis.h"

#include <unistd.h>

#include "parse/advice.h"

static const char *function_at(void *self, const struct location *location)
{
	return symbols_function_at(self, location);
}

static char *line_at(void *self, const struct location *location)
{
	return symbols_line_at(self, location);
}

void analysis_start(struct analysis *analysis, const char *name, const struct options *options,
		    struct error *error)
{
	const struct report_options *asked = &options->reports;
	struct trace *trace = analysis->trace = trace_new(name);
	uint32_t wants = options_wants(options);

	trace->wants_frames = wants & WANTS_FRAMES;
	trace->wants_stacks = trace->wants_frames && !asked->no_stacks;
	trace->wants_marks =
		(wants & WANTS_MARKS) || (trace->wants_frames && !asked->frames.source);
	trace->wants_timelines = wants & WANTS_CAUSES;
	trace->hides_text = selection_limits_clients(&options->selection);
	trace->is_live = asked->frames.is_live;
	trace->boundary_name = asked->frames.event;
	trace->formats_folder = options->tracefs;
	analysis->options = asked;
	analysis->error = error;
	analysis->records = records_new(&options->selection);
	analysis->symbols.stacks = &trace->stacks;
	analysis->records->symbols =
		(struct symbol_source){ function_at, line_at, &analysis->symbols };
	analysis->reporter = reporter_new(analysis->records, asked, wants);
}

static void stop_reading(struct analysis *analysis)
{
	struct reader *reader = analysis->reader;

	analysis->reader = NULL;
	reader_free(reader);
}

void analysis_abandon(struct analysis *analysis)
{
	if (!analysis->reader)
		return;
	stop_reading(analysis);
	account_describe_input(&analysis->records->overview, analysis->trace);
}

bool analysis_read(struct analysis *analysis, int fd,
		   bool (*go_on)(void *self, const struct batch *batch), void *self)
{
	struct error *error = analysis->error;
	struct batch *batch;

	analysis->account = account_new(
		analysis->records, &analysis->trace->catalog,
		analysis->trace->wants_frames ? &analysis->options->frames : NULL, error);
	analysis->reader = reader_new(fd, analysis->trace);
	do {
		batch = reader_next(analysis->reader);
		account_feed(analysis->account, batch);
		if (analysis->trace->is_live &&
		    account_forget_threads(analysis->account, batch->newest_task))
			catalog_forget_tasks(&analysis->trace->catalog);
	} while ((!go_on || go_on(self, batch)) && !batch->last && !error->status);
	stop_reading(analysis);
	close(fd);
	if (!error->status)
		*error = analysis->trace->error;

	struct compute_profile *profile = analysis->trace->profile;
	bool has_answer = !error->status && (profile ? account_import(analysis->account, profile)
						     : account_finish(analysis->account));

	account_describe_input(&analysis->records->overview, analysis->trace);
	analysis->records->overview.missing_symbols = symbols_explain_missing(&analysis->symbols);
	if (!has_answer)
		advice_explain_no_requests(analysis->trace, error);
	return has_answer && !error->status;
}

void analysis_release(struct analysis *analysis)
{
	reporter_free(analysis->reporter);
	account_free(analysis->account);
	records_free(analysis->records);
	symbols_release(&analysis->symbols);
	trace_free(analysis->trace);
}

bool analysis_of_file(const char *path, struct options options, struct run *run,
		      struct error *error)
{
	struct analysis analysis = { 0 };
	int fd = reader_open_input(path, error);

	if (fd < 0)
		return false;
	/* These are about the input alone. */
	options.outputs.count = 0;
	options.reports.request.wanted = false;
	analysis_start(&analysis, path, &options, error);

	bool has_run = analysis_read(&analysis, fd, NULL, NULL) &&
		       reporter_finish(analysis.reporter, run, NULL, error);

	analysis_release(&analysis);
	return has_run || error_prefix(error, "%s", path);
}
