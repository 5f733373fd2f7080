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

void analysis_start(struct analysis *analysis, const char *name, const struct selection *selection,
		    const struct report_options *options, uint32_t wants, struct error *error)
{
	struct trace *trace = analysis->trace = trace_new(name);

	trace->wants_frames = wants & WANTS_FRAMES;
	trace->wants_stacks = trace->wants_frames && !options->no_stacks;
	trace->wants_marks =
		(wants & WANTS_MARKS) || (trace->wants_frames && !options->frames.source);
	trace->wants_timelines = wants & WANTS_CAUSES;
	trace->hides_text = selection_limits_clients(selection);
	trace->is_live = options->frames.is_live;
	trace->boundary_name = options->frames.event;
	analysis->options = options;
	analysis->error = error;
	analysis->records = records_new(selection);
	analysis->symbols.stacks = &trace->stacks;
	analysis->records->symbols =
		(struct symbol_source){ function_at, line_at, &analysis->symbols };
	analysis->reporter = reporter_new(analysis->records, options, wants);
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
