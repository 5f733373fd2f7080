/* --json: one document or, with --interval, one line for each interval. */
#include "emit/format.h"

/* jansson can escape every character beyond ASCII, but never DEL. */
static int put_bytes(const char *bytes, size_t length, void *stream)
{
	for (struct span rest = { bytes, length }; rest.length;) {
		struct span part = span_take(&rest, '\x7f');

		fwrite(part.at, 1, part.length, stream);
		if (span_end(part) < rest.at)
			fputs("\\u007f", stream);
	}
	return 0;
}

static void dump(struct output *output, const json_t *figures)
{
	size_t layout = output->options->interval_ns ? JSON_COMPACT : JSON_INDENT(2);

	json_dump_callback(figures, put_bytes, output->stream,
			   layout | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
	fputc('\n', output->stream);
}

static bool write_json(struct output *output, const struct summary *summary)
{
	/* A line for the whole window would be counted twice by whoever adds the intervals up. */
	if (!output->options->interval_ns || !json_object_get(summary->figures, "window"))
		dump(output, summary->figures);
	return true;
}

const struct output_format json_output = {
	.flag = { .name = "json",
		  .extension = ".json",
		  .help = "the statistics, also as a baseline for later runs" },
	.tells_failure = true,
	.interval = dump,
	.write = write_json,
};
