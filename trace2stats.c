/* Wires the parts: bytes -> parse/ -> events -> account/ -> figures -> emit/. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "account/compare/verdict.h"
#include "account/stats/intervals.h"
#include "base/interrupt.h"
#include "base/scratch.h"
#include "base/system.h"
#include "cli/baseline.h"
#include "cli/effects.h"
#include "cli/help.h"
#include "cli/outputs.h"
#include "cli/record/record.h"
#include "emit/diagnostics.h"
#include "parse/advice.h"
#include "parse/reader.h"

/* Set aside, so that there is memory with which to say that memory ran out. */
#define RESERVE_BYTES ((size_t)4 << 20)

#define LONG_SILENCE_NS (3 * NS_PER_S)

struct run {
	struct options options;
	struct error error;
	struct error command_error; /* is told after the figures, which it does not stop */
	struct outputs outputs;
	struct summary summary;
	json_t *baselines;
	struct recording recording;
	struct trace *trace;
	struct reader *reader;
	struct account *account;
	struct intervals *intervals;
	struct progress progress;
	bool failed, told_of_silence, was_interrupted, has_spared_recording;
	void *reserve;
};

static void stop_reading(struct run *run)
{
	struct reader *reader = run->reader;

	run->reader = NULL;
	reader_free(reader);
	progress_clear(&run->progress);
}

static enum status fail(struct run *run)
{
	struct error cause = run->error;

	diagnostics_error(&cause);
	if (run->failed || run->outputs.has_written_files)
		return cause.status;
	run->error = (struct error){ 0 };
	run->failed = true;
	if (!run->outputs.usable)
		outputs_reopen_for_failure(&run->outputs, &run->options, &run->error);
	summary_of_failure(&run->summary, run->trace, &cause);
	summary_add_ending(&run->summary, &run->command_error, run->was_interrupted);
	if (outputs_write_failure(&run->outputs, &run->summary, cause.status))
		return cause.status;
	diagnostics_error(&run->error);
	return run->error.status;
}

static void give_up(void *self)
{
	struct run *run = self;

	if (run->reserve) {
		free(run->reserve);
		run->reserve = NULL;
		stop_reading(run);
		error_out_of_memory(&run->error);
		fail(run);
	}
	scratch_remove_all();
	_exit(STATUS_NO_ANSWER);
}

static void follow_live(struct run *run, const struct batch *batch)
{
	if (account_catch_up(run->account, batch->silent_ns))
		intervals_flush(run->intervals);
	if (run->told_of_silence || batch->silent_ns < LONG_SILENCE_NS ||
	    batch->coverage.first_ns != UNKNOWN)
		return;
	run->told_of_silence = true;
	progress_clear(&run->progress);
	diagnostics_note(
		"no event has come yet; perf record holds them back unless it is given --no-buffering");
}

static void read_trace(struct run *run, int fd)
{
	struct batch *batch;

	run->reader = reader_new(fd, run->trace);
	progress_start(&run->progress, run->outputs.streams_to_terminal);
	do {
		batch = reader_next(run->reader);
		account_feed(run->account, batch);
		if (batch->live && run->intervals)
			follow_live(run, batch);
		progress_show(&run->progress, batch->bytes_read, reader_total_bytes(run->reader),
			      account_overview(run->account)->requests);
	} while (!batch->last && outputs_check(&run->outputs) && !run->error.status);
	stop_reading(run);
	if (!run->error.status)
		run->error = run->trace->error;
	if (interrupt_has_come())
		diagnostics_note("interrupted, so the figures are of what had come by then");
}

static int open_input(struct run *run)
{
	const struct options *options = &run->options;
	const char *path = options->input ? options->input : "-";

	run->trace = trace_new(options->command	   ? "the recording"
			       : strcmp(path, "-") ? path
						   : "standard input");
	summary_ask(&run->summary, run->trace);
	run->trace->wants_promptness = options->output.interval_ns;
	run->trace->was_recorded = options->command;
	run->trace->hides_text = selection_limits_clients(&options->selection);
	run->trace->formats_folder = options->tracefs;
	if (!options->command)
		return reader_open_input(path, &run->error);

	run->recording = (struct recording){ .options = options,
					     .wants = run->summary.wants,
					     .has_bounded_baseline = runs_have_accuracy(
						     run->baselines, ACCURACY_UPPER_BOUND) };

	int fd = record_run(&run->recording, &run->command_error);

	run->was_interrupted = run->recording.was_interrupted;
	run->trace->kfd_was_open = run->recording.saw_kfd_open;
	if (fd < 0) {
		run->error = run->command_error;
		run->command_error.status = STATUS_DONE;
	}
	return fd;
}

static bool summarise_trace(struct run *run)
{
	const struct options *options = &run->options;
	int fd = open_input(run);

	if (fd < 0)
		return false;
	run->account = account_new(&options->selection, &run->trace->catalog, &run->error);
	summary_follow(&run->summary, run->account,
		       outputs_include(&run->outputs, &classic_output));
	outputs_follow(&run->outputs, run->account, &run->summary);
	if (options->output.interval_ns)
		run->intervals = intervals_new(run->account, options->output.interval_ns,
					       outputs_write_interval, &run->outputs);
	read_trace(run, fd);
	close(fd);

	bool has_answer = !run->error.status && account_finish(run->account);

	const struct overview *overview = account_overview(run->account);
	bool is_good = overview->requests && !overview_is_damaged(overview) &&
		       !run->command_error.status && !run->was_interrupted;

	run->has_spared_recording = !record_commit(&run->recording, is_good, &run->command_error);
	if (!has_answer) {
		advice_explain_no_requests(run->trace, &run->error);
		return false;
	}
	if (run->intervals)
		intervals_finish(run->intervals);
	return !run->error.status && summary_of_trace(&run->summary, run->trace, &run->error);
}

static bool summarise_runs(struct run *run)
{
	json_t *runs = baselines_read(&run->options.currents, &run->options, &run->error);

	if (runs)
		summary_of_runs(&run->summary, runs);
	return runs != NULL;
}

static enum status analyse(struct run *run)
{
	const struct options *options = &run->options;

	effects_warn(options);
	/* The outputs come first, so that they can tell of what goes wrong afterwards. */
	if (outputs_open(&run->outputs, options, &run->error))
		run->baselines = baselines_read(&options->baselines, options, &run->error);
	if (!run->baselines ||
	    !summary_plan(&run->summary, &options->reports, options_wants(options), &run->error) ||
	    !(options->currents.count ? summarise_runs(run) : summarise_trace(run)))
		return fail(run);

	if (options->label)
		values_set(run->summary.figures, "label", value_of_text(options->label));

	summary_add_ending(&run->summary, &run->command_error, run->was_interrupted);

	struct run_sets sets = { run->baselines, run->summary.runs };
	enum status status = verdict_reach(run->summary.figures, &sets, &options->gates);

	if (!outputs_write(&run->outputs, &run->summary))
		return fail(run);
	diagnostics_warnings(run->summary.figures);
	if (!run->outputs.shows_gates)
		diagnostics_gates(run->summary.figures);
	/* A script must not take the old file for this run's. */
	if (!status && (run->outputs.has_spared_file || run->has_spared_recording))
		return summary_bad_ending(run->summary.figures) ? STATUS_TROUBLE : STATUS_NO_ANSWER;
	return status;
}

static enum status inform(struct run *run)
{
	struct file file;

	if (file_open(&file, NULL, &run->error)) {
		if (run->options.action == ACTION_LIST_EVENTS)
			record_list_events(file.stream, &run->options, &run->error);
		else if (run->options.action == ACTION_HELP)
			help_print(file.stream);
		else
			fputs("trace2stats " VERSION "\n", file.stream);
		file_flush(&file, &run->error);
	}
	file_release(&file);
	return run->error.status ? fail(run) : STATUS_DONE;
}

static void release(struct run *run)
{
	outputs_release(&run->outputs);
	summary_release(&run->summary);
	intervals_free(run->intervals);
	account_free(run->account);
	trace_free(run->trace);
	json_decref(run->baselines);
	options_release(&run->options);
	free(run->reserve);
}

int main(int argc, char **argv)
{
	static struct run run;
	enum status status;

	(void)argc;
	system_hold_standard_streams();
	if (record_is_service(argv))
		return (int)record_serve(argv);
	run.reserve = malloc(RESERVE_BYTES);
	memory_set_handler(give_up, &run);
	json_set_alloc_funcs(memory_alloc, free);
	if (!options_parse(&run.options, argv, output_flags, &run.error))
		status = fail(&run);
	else
		status = run.options.action == ACTION_ANALYSE ? analyse(&run) : inform(&run);
	/* With figures, the command's failure is among their warnings. */
	if (run.command_error.status && (run.failed || run.error.status))
		diagnostics_error(&run.command_error);
	if (run.command_error.status)
		status = run.command_error.status;
	/* As any filter does, though only now that the files are written. */
	if (outputs_have_closed_pipe(&run.outputs))
		scratch_die_of(SIGPIPE);
	release(&run);
	return (int)status;
}
