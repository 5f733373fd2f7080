/* --json: one document or, with --interval, one line for each interval. */
#include "emit/format.h"
#include "emit/writer.h"

/* `verdict` may be NULL. */
static void write_run(struct output *output, const struct run *run, const struct verdict *verdict)
{
	struct writer writer = { .stream = output->stream,
				 .style = output->options->interval_ns || output->follows_live_lines
						  ? JSON_LINE
						  : JSON_FILE };

	writer_open(&writer, NULL, '{');
	writer_text(&writer, "format", JSON_FORMAT);
	writer_figure(&writer, "version", figure_count(JSON_VERSION));
	writer_members(&writer, &run_layout, run);
	if (verdict && verdict->changes.changes.is_present)
		writer_members(&writer, &changes_layout, &verdict->changes);
	if (verdict)
		writer_members(&writer, &gates_layout, verdict);
	writer_close(&writer, '}');
	fputc('\n', output->stream);
}

static void write_interval(struct output *output, const struct run *run)
{
	write_run(output, run, NULL);
}

static bool write_json(struct output *output, const struct summary *summary)
{
	/* A line for the whole window would be counted twice by whoever adds the intervals up. */
	if (!output->options->interval_ns || summary->failed)
		write_run(output, summary->run, &summary->verdict);
	return true;
}

const struct output_format json_output = {
	.flag = { .name = "json",
		  .extension = ".json",
		  .help = "the statistics, also as a baseline for later runs" },
	.on_failure = FAILURE_TOLD_IF_NO_ANSWER,
	.is_baseline = true,
	.interval = write_interval,
	.write = write_json,
};
