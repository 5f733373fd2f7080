#include "cli/baseline.h"

#include <stdlib.h>
#include <unistd.h>

#include "account/stats/figures.h"
#include "base/document.h"
#include "cli/upgrade.h"
#include "parse/advice.h"
#include "parse/reader.h"
#include "parse/sniff.h"

#define HINT "\nhint: write it with trace2stats --json=FILE"

static bool explain_syntax(struct span text, const json_error_t *fault, struct error *error)
{
	const char *first = text.at + strspn(text.at, " \t\r\n");

	if (first >= span_end(text))
		return error_trouble(error, "it is empty" HINT);
	if (*first != '{')
		return error_trouble(
			error, "it is not JSON from trace2stats, nor a trace in a plain file" HINT);
	if (json_error_code(fault) == json_error_premature_end_of_input ||
	    (size_t)fault->position >= text.length)
		return error_trouble(error, "it is cut short at line %d" HINT, fault->line);
	if (json_error_code(fault) == json_error_end_of_input_expected)
		return error_trouble(error,
				     "more follows the run, at line %d" HINT
				     ", one run a file, without --interval or 2>&1",
				     fault->line);
	return error_trouble(error, "it is not valid JSON at line %d, column %d: %s" HINT,
			     fault->line, fault->column, fault->text);
}

static bool holds_objects(json_t *container)
{
	const char *key;
	size_t index;
	json_t *member;

	json_object_foreach(container, key, member)
		if (!json_is_object(member))
			return false;
	json_array_foreach(container, index, member)
		if (!json_is_object(member))
			return false;
	return true;
}

/* A figure that is missing makes its gate unknown, so only the frame is checked here. */
static bool check(json_t *run, struct error *error)
{
	const char *format = json_string_value(json_object_get(run, "format"));
	double version = json_number_value(json_object_get(run, "version"));
	json_t *engines = json_object_get(run, "engines");

	if (!format || strcmp(format, JSON_FORMAT) != 0 || version < 1)
		return error_trouble(
			error,
			"it is not from trace2stats: it lacks our \"format\" and \"version\"" HINT);
	if (version > JSON_VERSION)
		return error_trouble(
			error,
			"it is of format version %g, which is newer than this program's %d\nhint: upgrade trace2stats",
			version, JSON_VERSION);
	if (!json_is_object(engines) || !holds_objects(engines) ||
	    !holds_objects(json_object_get(run, "clients")) ||
	    !json_is_boolean(json_object_get(json_object_get(run, "input"), "damaged")))
		return error_trouble(
			error,
			"it holds no whole run's figures; the run that wrote it may have failed" HINT);
	return true;
}

json_t *baseline_parse(struct span text, struct error *error)
{
	json_error_t fault;
	json_t *run = json_loadb(text.at, text.length, 0, &fault);

	if (run ? check(run, error) : explain_syntax(text, &fault, error)) {
		upgrade_run(run);
		return run;
	}
	json_decref(run);
	return NULL;
}

static json_t *read_json(const char *path, struct error *error)
{
	size_t length;
	char *text = document_read(path, &length, error);
	json_t *run = text ? baseline_parse((struct span){ text, length }, error) : NULL;

	if (text && !run)
		error_prefix(error, "%s", path);
	free(text);
	return run;
}

static bool account_for(int fd, struct trace *trace, struct account *account, struct error *error)
{
	struct reader *reader = reader_new(fd, trace);
	struct batch *batch;

	do {
		batch = reader_next(reader);
		account_feed(account, batch);
	} while (!batch->last && !error->status);
	reader_free(reader);
	if (!error->status)
		*error = trace->error;
	if (!error->status && account_finish(account))
		return true;
	advice_explain_no_requests(trace, error);
	return false;
}

/* With the filters and reports of the command line, so that both sides are alike. */
static json_t *read_trace(const char *path, const struct options *options, struct error *error)
{
	struct summary *summary = memory_zeroed(sizeof(*summary));
	struct trace *trace = trace_new(path);
	struct account *account = NULL;
	struct report_options asked = options->reports;
	json_t *run = NULL;

	/* That request is one of the input. */
	asked.request.wanted = false;

	int fd = summary_plan(summary, &asked, options_need_marks(options) ? WANTS_MARKS : 0, error)
			 ? reader_open_input(path, error)
			 : -1;

	if (fd >= 0) {
		summary_ask(summary, trace);
		account = account_new(&options->selection, &trace->catalog, error);
		summary_follow(summary, account, false);
		if (account_for(fd, trace, account, error) &&
		    summary_of_trace(summary, trace, error))
			run = json_incref(summary->figures);
		else
			error_prefix(error, "%s", path);
		close(fd);
	}
	summary_release(summary);
	free(summary);
	account_free(account);
	trace_free(trace);
	return run;
}

json_t *baselines_read(const struct names *paths, const struct options *options,
		       struct error *error)
{
	json_t *runs = json_array();

	for (size_t i = 0; i < paths->count; i++) {
		json_t *run = sniff_is_trace(paths->items[i])
				      ? read_trace(paths->items[i], options, error)
				      : read_json(paths->items[i], error);

		if (!run) {
			json_decref(runs);
			return NULL;
		}
		json_array_append_new(runs, run);
	}
	return runs;
}
