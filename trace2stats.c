/* One run of the program, from its command line to its exit status. */
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "account/compare/verdict.h"
#include "account/stats/intervals.h"
#include "base/interrupt.h"
#include "base/scratch.h"
#include "base/system.h"
#include "cli/analysis.h"
#include "cli/baseline.h"
#include "cli/effects.h"
#include "cli/help.h"
#include "cli/live/live.h"
#include "cli/outputs.h"
#include "cli/record/record.h"
#include "cli/unasked.h"
#include "emit/diagnostics.h"

/* Set aside, so that there is memory with which to say that memory ran out. */
#define RESERVE_BYTES ((size_t)4 << 20)

#define LONG_SILENCE_NS (3 * NS_PER_S)

struct program {
	struct options options;
	struct error error;
	struct error command_error; /* is told after the figures, which it does not stop */
	struct outputs outputs;
	struct summary summary;
	struct runs baselines;
	struct recording recording;
	struct analysis analysis;
	struct intervals *intervals;
	struct live *live;
	struct progress progress;
	bool told_of_silence;
	void *reserve;
};

static void warn_of_ending(struct program *program)
{
	if (program->command_error.status)
		run_warn(program->summary.run, WARNING_COMMAND_FAILED, "%s",
			 program->command_error.message);
	if (program->recording.was_interrupted)
		run_warn(program->summary.run, WARNING_INTERRUPTED,
			 "the recording was interrupted, so the figures are of a part of the run");
}

static enum status fail(struct program *program)
{
	struct error cause = program->error;
	const struct analysis *analysis = &program->analysis;

	diagnostics_error(&cause);
	if (program->summary.failed || program->outputs.has_written_files)
		return cause.status;
	program->error = (struct error){ 0 };
	if (!program->outputs.usable)
		outputs_reopen_for_failure(&program->outputs, &program->options, &program->error);
	summary_of_failure(&program->summary,
			   analysis->records ? &analysis->records->overview : NULL, &cause);
	warn_of_ending(program);
	if (outputs_write_failure(&program->outputs, &program->summary, cause.status))
		return cause.status;
	diagnostics_error(&program->error);
	return program->error.status;
}

static void give_up(void *self)
{
	struct program *program = self;

	if (program->reserve) {
		free(program->reserve);
		program->reserve = NULL;
		analysis_abandon(&program->analysis);
		progress_clear(&program->progress);
		error_out_of_memory(&program->error);
		fail(program);
	}
	scratch_remove_all();
	_exit(STATUS_NO_ANSWER);
}

static void write_interval(const struct run *run, void *self)
{
	struct program *program = self;

	progress_clear(&program->progress);
	outputs_write_interval(&program->outputs, run);
}

static void catch_up(struct program *program, const struct batch *batch)
{
	if (account_catch_up(program->analysis.account, batch->silent_ns) && program->intervals)
		intervals_flush(program->intervals);
	if (program->told_of_silence || program->options.command ||
	    batch->silent_ns < LONG_SILENCE_NS || batch->coverage.first_ns != UNKNOWN)
		return;
	program->told_of_silence = true;
	progress_clear(&program->progress);
	diagnostics_note(
		"no event has come yet; perf record holds them back unless it is given --no-buffering, and --trace does not");
}

/* A recording that never began has no figures, and only its own error is worth telling. */
static void end_recording(struct program *program)
{
	struct trace *trace = program->analysis.trace;

	if (!record_end(&program->recording, &program->command_error)) {
		program->error = program->command_error;
		program->command_error.status = STATUS_DONE;
	}
	trace->kfd_was_open = program->recording.saw_kfd_open;
}

static bool see_batch(void *self, const struct batch *batch)
{
	struct program *program = self;
	const struct analysis *analysis = &program->analysis;

	if (batch->live && analysis->trace->wants_promptness)
		catch_up(program, batch);
	if (program->live)
		live_see_batch(program->live, batch);
	if (batch->last && !analysis->trace->error.status && program->recording.session)
		end_recording(program);
	progress_show(&program->progress, batch->bytes_read, reader_total_bytes(analysis->reader),
		      analysis->records->overview.requests);
	if (!batch->last && outputs_check(&program->outputs) && !program->error.status)
		return true;
	progress_clear(&program->progress);
	return false;
}

static int record(struct program *program)
{
	program->recording = (struct recording){
		.options = &program->options,
		.has_bounded_baseline =
			runs_have_accuracy(&program->baselines, ACCURACY_UPPER_BOUND),
	};

	clock_gettime(CLOCK_REALTIME_COARSE, &program->analysis.symbols.recording_start);

	int fd = record_run(&program->recording, &program->command_error);

	program->analysis.trace->was_recorded = true;
	program->analysis.trace->kfd_was_open = program->recording.saw_kfd_open;
	if (fd < 0) {
		program->error = program->command_error;
		program->command_error.status = STATUS_DONE;
	}
	return fd;
}

static bool read_input(struct program *program)
{
	const struct options *options = &program->options;
	const char *path = options->input ? options->input : "-";
	struct analysis *analysis = &program->analysis;

	analysis_start(analysis,
		       options->command	   ? "the recording"
		       : strcmp(path, "-") ? path
					   : "standard input",
		       options, &program->error);
	analysis->trace->wants_promptness = options->output.interval_ns || analysis->trace->is_live;
	outputs_follow(&program->outputs, analysis->records, reporter_history(analysis->reporter));
	if (options->output.interval_ns)
		program->intervals = intervals_new(analysis->records, options->output.interval_ns,
						   options->reports.top, write_interval, program);
	if (analysis->trace->is_live &&
	    !(program->live = live_new(options, analysis, &program->outputs, &program->progress)))
		return false;

	int fd = options->command ? record(program) : reader_open_input(path, &program->error);

	if (fd < 0)
		return false;
	progress_start(&program->progress, program->outputs.streams_to_terminal || program->live);

	bool has_answer = analysis_read(analysis, fd, see_batch, program);

	if (program->recording.session)
		end_recording(program);
	if (program->live)
		live_finish(program->live);
	if (interrupt_has_come())
		diagnostics_note("interrupted, so the figures are of what had come by then");
	if (has_answer && program->intervals)
		intervals_finish(program->intervals);
	return has_answer && !program->error.status;
}

static bool analyse_input(struct program *program)
{
	struct summary *summary = &program->summary;
	const struct output *output = outputs_on_stdout(&program->outputs);
	bool has_run = read_input(program) &&
		       reporter_finish(program->analysis.reporter, ARRAY_AT(summary->runs, 0U),
				       summary, &program->error);
	bool lacks_requests =
		!has_run && program->error.code && !strcmp(program->error.code, "no_requests");

	if ((has_run || lacks_requests) && output && output->format == &table_output)
		unasked_add_findings(summary, program->analysis.trace, &program->options);
	/* There is no table then, as the exit status must still tell that the GPU was not seen. */
	for (size_t i = 0; lacks_requests && i < summary->answers.findings.count; i++)
		diagnostics_note("%s", summary->answers.findings.items[i].message);
	return has_run;
}

static bool summarise(struct program *program)
{
	const struct options *options = &program->options;
	struct summary *summary = &program->summary;

	if (options->currents.count
		    ? !baselines_read(&summary->runs, &options->currents, options, &program->error)
		    : !analyse_input(program))
		return false;
	summary_of_runs(summary, options->currents.count);
	if (options->label) {
		free(summary->run->label);
		summary->run->label = figure_text(options->label);
	}
	warn_of_ending(program);
	return true;
}

static enum status analyse(struct program *program)
{
	const struct options *options = &program->options;
	struct summary *summary = &program->summary;

	effects_warn(options);
	/* The outputs come first, so that they can tell of what goes wrong afterwards. */
	bool has_run = outputs_open(&program->outputs, options, &program->error) &&
		       baselines_read(&program->baselines, &options->baselines, options,
				      &program->error) &&
		       summarise(program);
	bool has_spared_recording = !record_commit(
		&program->recording, has_run && run_is_good(summary->run), &program->command_error);

	if (!has_run)
		return fail(program);

	struct run_sets sets = { program->baselines, summary->runs };
	enum status status =
		verdict_reach(&summary->verdict, &sets, &options->gates, options->currents.count);

	if (!outputs_write(&program->outputs, summary))
		return fail(program);
	diagnostics_warnings(summary->run);
	if (!program->outputs.shows_gates)
		diagnostics_gates(&summary->verdict);
	/* A script must not take the old file for this run's. */
	if (!status && (program->outputs.has_spared_file || has_spared_recording))
		return run_bad_ending(summary->run) ? STATUS_TROUBLE : STATUS_NO_ANSWER;
	return status;
}

static enum status inform(struct program *program)
{
	struct file file;

	if (file_open(&file, NULL, &program->error)) {
		if (program->options.action == ACTION_LIST_EVENTS)
			record_list_events(file.stream, &program->options, &program->error);
		else if (program->options.action == ACTION_HELP)
			help_print(file.stream);
		else
			fputs("trace2stats " VERSION "\n", file.stream);
		file_flush(&file, &program->error);
	}
	file_release(&file);
	return program->error.status ? fail(program) : STATUS_DONE;
}

static void release(struct program *program)
{
	outputs_release(&program->outputs);
	summary_release(&program->summary);
	intervals_free(program->intervals);
	live_free(program->live);
	analysis_release(&program->analysis);
	runs_release(&program->baselines);
	options_release(&program->options);
	free(program->reserve);
}

int main(int argc, char **argv)
{
	static struct program program;
	enum status status;

	(void)argc;
	system_hold_standard_streams();
	if (record_is_service(argv))
		return (int)record_serve(argv);
	program.summary.options = &program.options.reports;
	program.reserve = malloc(RESERVE_BYTES);
	memory_set_handler(give_up, &program);
	json_set_alloc_funcs(memory_alloc, free);
	if (!options_parse(&program.options, argv, output_flags, &program.error))
		status = fail(&program);
	else
		status = program.options.action == ACTION_ANALYSE ? analyse(&program)
								  : inform(&program);
	/* With figures, the command's failure is among their warnings. */
	if (program.command_error.status && (program.summary.failed || program.error.status ||
					     !run_bad_ending(program.summary.run)))
		diagnostics_error(&program.command_error);
	if (program.command_error.status)
		status = program.command_error.status;
	if (program.recording.fatal_signal)
		scratch_die_of(program.recording.fatal_signal);
	/* As any filter does, though only now that the files are written. */
	if (outputs_have_closed_pipe(&program.outputs))
		scratch_die_of(SIGPIPE);
	release(&program);
	return (int)status;
}
