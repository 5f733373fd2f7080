#include "cli/outputs.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/scratch.h"
#include "cli/stored.h"
#include "emit/diagnostics.h"
#include "parse/sniff.h"

/* A flag is the first member of its format. */
const struct output_flag *const output_flags[] = {
	&json_output.flag,
	&classic_output.flag,
	&html_output.flag,
	&json_timeline_output.flag,
	&perfetto_output.flag,
	&csv_output.flag,
	&frames_csv_output.flag,
	&folded_output.flag,
	&markdown_output.flag,
	&junit_output.flag,
	&benchstat_output.flag,
	&rocpd_output.flag,
	NULL,
};

static bool is_among(const char *path, char *const *others, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (files_are_same(path, others[i]))
			return true;
	return false;
}

static bool is_read(const struct options *options, const char *path)
{
	bool reads_trace = !options->command && !options->currents.count;

	return (reads_trace && files_are_same(path, options->input ? options->input : "-")) ||
	       is_among(path, options->baselines.items, options->baselines.count) ||
	       is_among(path, options->currents.items, options->currents.count) ||
	       is_among(path, (char *const *)options->gates.files.items,
			options->gates.files.count);
}

static bool check_path(const struct options *options, const char *path, struct error *error)
{
	const char *name = path ? path : "standard output";
	bool taken = options->keep && path != options->keep && files_are_same(path, options->keep);

	for (size_t i = 0; i < options->outputs.count; i++)
		taken |= path != options->outputs.items[i].path &&
			 files_are_same(path, options->outputs.items[i].path);
	if (is_read(options, path))
		return error_trouble(
			error,
			"%s is an input of this run, and writing would destroy it\nhint: give the output another name",
			name);
	if (path && path != options->keep && sniff_is_trace(path) && !sniff_is_our_database(path))
		return error_trouble(
			error,
			"%s is a trace, and writing would destroy it\nhint: give the output another name",
			name);
	return !taken ||
	       error_trouble(error, "two outputs would go to %s\nhint: give each a file of its own",
			     name);
}

static bool open_one(struct outputs *outputs, const struct output_format *format, const char *path,
		     const struct options *options)
{
	struct destination *destination = &outputs->all[outputs->count++];
	struct output *output = &destination->output;

	*output = (struct output){ .format = format,
				   .options = &options->output,
				   .wants = options_wants(options),
				   .error = outputs->error };
	destination->on_stdout = !path;
	if (!check_path(options, path, outputs->error) ||
	    !file_open(&destination->file, path, outputs->error))
		return false;
	output->stream = destination->file.stream;
	output->temporary_path = destination->file.temporary;
	output->on_terminal = isatty(destination->file.fd);
	output->follows_live_lines = !path && options->reports.frames.is_live;
	outputs->streams_to_terminal |=
		output->on_terminal && (options->output.interval_ns || format->observer.request);
	outputs->shows_gates |= output->on_terminal && format->shows_gates;
	return true;
}

static void make_room(struct outputs *outputs, const struct options *options, struct error *error)
{
	*outputs = (struct outputs){ .all = memory_zeroed((options->outputs.count + 1) *
							  sizeof(*outputs->all)),
				     .error = error };
}

bool outputs_open(struct outputs *outputs, const struct options *options, struct error *error)
{
	bool stdout_taken = false;

	make_room(outputs, options, error);
	if (options->keep && !check_path(options, options->keep, error))
		return false;
	for (size_t i = 0; i < options->outputs.count; i++) {
		const struct output_choice *choice = &options->outputs.items[i];

		if (!open_one(outputs, (const struct output_format *)choice->flag, choice->path,
			      options))
			return false;
		stdout_taken |= !choice->path || !strcmp(choice->path, "/dev/stdout");
	}
	if (!stdout_taken && !open_one(outputs, &table_output, NULL, options))
		return false;
	for (struct destination *to = outputs->all; to < outputs->all + outputs->count; to++)
		if (to->output.format->prepare && !to->output.format->prepare(&to->output))
			return false;
	return outputs->usable = true;
}

void outputs_reopen_for_failure(struct outputs *outputs, const struct options *options,
				struct error *error)
{
	outputs_release(outputs);
	make_room(outputs, options, error);
	for (size_t i = 0; i < options->outputs.count; i++) {
		const struct output_choice *choice = &options->outputs.items[i];
		const struct output_format *format = (const struct output_format *)choice->flag;

		if (choice->path && format->on_failure == FAILURE_TOLD)
			open_one(outputs, format, choice->path, options);
	}
	/* The run's own error is the one to tell. */
	error->status = STATUS_DONE;
}

void outputs_follow(struct outputs *outputs, struct records *records, const struct history *history)
{
	for (struct destination *to = outputs->all; to < outputs->all + outputs->count; to++) {
		to->output.overview = &records->overview;
		to->output.history = history;
		records_observe(records, &to->output.format->observer, &to->output);
	}
}

const struct output *outputs_on_stdout(const struct outputs *outputs)
{
	for (size_t i = 0; i < outputs->count; i++)
		if (outputs->all[i].on_stdout)
			return &outputs->all[i].output;
	return NULL;
}

void outputs_write_interval(struct outputs *outputs, const struct run *run)
{
	for (struct destination *to = outputs->all; to < outputs->all + outputs->count; to++) {
		if (to->output.format->interval) {
			to->output.format->interval(&to->output, run);
			fflush(to->output.stream);
		}
	}
}

static size_t count_closed_pipes(const struct outputs *outputs)
{
	size_t closed = 0;

	for (size_t i = 0; i < outputs->count; i++)
		closed += file_is_closed_pipe(&outputs->all[i].file);
	return closed;
}

bool outputs_check(const struct outputs *outputs)
{
	if (count_closed_pipes(outputs) == outputs->count)
		scratch_die_of(SIGPIPE);
	for (size_t i = 0; i < outputs->count; i++)
		if (!file_check(&outputs->all[i].file, outputs->error))
			return false;
	return true;
}

bool outputs_have_closed_pipe(const struct outputs *outputs)
{
	return count_closed_pipes(outputs) > 0;
}

static bool write_some(struct outputs *outputs, const struct summary *summary, bool on_stdout)
{
	struct destination *end = outputs->all + outputs->count;

	for (struct destination *to = outputs->all; to < end; to++)
		if (to->on_stdout == on_stdout && !to->skipped &&
		    !(to->output.format->write(&to->output, summary) &&
		      file_flush(&to->file, outputs->error)))
			return false;
	for (struct destination *to = outputs->all; to < end; to++)
		if (to->on_stdout == on_stdout && !to->skipped &&
		    !file_commit(&to->file, outputs->error))
			return false;
	return true;
}

/* Anything but an empty file, or a run that was no good either, may be the user's only copy. */
static bool is_worth_keeping(const char *path)
{
	struct stat status;

	return !stat(path, &status) && status.st_size &&
	       !(S_ISREG(status.st_mode) && stored_is_bad_run(path));
}

static void spare_good_file(struct outputs *outputs, struct file *file)
{
	if (!file->target || !is_worth_keeping(file->target))
		return;
	do
		memory_append(&file->target, ".new");
	while (is_worth_keeping(file->target));
	diagnostics_note("%s is left as it was, and this run is in %s", file->name, file->target);
	outputs->has_spared_file = true;
}

/* Files come first, so that they are whole even if the reader of standard output never reads. */
bool outputs_write(struct outputs *outputs, const struct summary *summary)
{
	for (struct destination *to = outputs->all; to < outputs->all + outputs->count; to++)
		if (to->output.format->is_baseline && !to->skipped && !run_is_good(summary->run))
			spare_good_file(outputs, &to->file);
	outputs->usable = false;
	outputs->has_written_files = write_some(outputs, summary, false);
	return outputs->has_written_files && write_some(outputs, summary, true);
}

bool outputs_write_failure(struct outputs *outputs, const struct summary *summary,
			   enum status status)
{
	for (struct destination *to = outputs->all; to < outputs->all + outputs->count; to++) {
		enum on_failure on_failure = to->output.format->on_failure;
		bool tells =
			on_failure == FAILURE_TOLD ||
			(on_failure == FAILURE_TOLD_IF_NO_ANSWER && status == STATUS_NO_ANSWER);

		to->skipped = !to->file.stream || to->file.failure || !tells;
	}
	return outputs_write(outputs, summary);
}

void outputs_release(struct outputs *outputs)
{
	for (size_t i = 0; i < outputs->count; i++) {
		struct output *output = &outputs->all[i].output;

		if (output->format->release)
			output->format->release(output);
		file_release(&outputs->all[i].file);
	}
	free(outputs->all);
}
