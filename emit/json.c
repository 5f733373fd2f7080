/* --json: one document or, with --interval, one line for each interval. */
#include "emit/format.h"
#include "emit/literal.h"

static void dump(struct output *output, const json_t *figures)
{
	literal_document(output->stream, figures, output->options->interval_ns);
}

static bool write_json(struct output *output, const struct summary *summary)
{
	/* A line for the whole window would be counted twice by whoever adds the intervals up. */
	if (!output->options->interval_ns || summary->failed)
		dump(output, summary->figures);
	return true;
}

const struct output_format json_output = {
	.flag = { .name = "json",
		  .extension = ".json",
		  .help = "the statistics, also as a baseline for later runs" },
	.on_failure = FAILURE_TOLD_ASIDE,
	.interval = dump,
	.write = write_json,
};
