/* --classic: the lines that scripts written for IGT's trace.pl read. */
#include <math.h>

#include "emit/format.h"
#include "emit/text/safe.h"

static struct label number(const json_t *row, const char *key, double unit)
{
	struct label label = { "-" };

	if (!isnan(values_number(row, key)))
		snprintf(label.text, sizeof(label.text), "%.2f", values_number(row, key) / unit);
	return label;
}

static bool write_classic(struct output *output, const struct summary *summary)
{
	const json_t *gpu = json_object_get(summary->classic.value, "gpu"), *ring;
	FILE *stream = output->stream;
	size_t index;

	json_array_foreach(json_object_get(summary->classic.value, "rings"), index, ring) {
		fputs("Ring", stream);
		safe_put(stream, values_text(ring, "ring", ""));
		fprintf(stream,
			": %.0f batches, %s (%s) avg batch us, %s%% idle, %s%% busy, %s%% runnable, %s%% queued, %s%% wait",
			values_number(ring, "batches"), number(ring, "batch_ns", NS_PER_US).text,
			number(ring, "engine_batch_ns", NS_PER_US).text,
			number(ring, "idle_pct", 1).text, number(ring, "busy_pct", 1).text,
			number(ring, "runnable_pct", 1).text, number(ring, "queued_pct", 1).text,
			number(ring, "wait_pct", 1).text);
		if (output->options->delay_stats)
			fprintf(stream, ", submit/execute/save-avg=(%s/%s/%s)",
				number(ring, "queued_ns", NS_PER_US).text,
				number(ring, "runnable_ns", NS_PER_US).text,
				number(ring, "ctxsave_ns", NS_PER_US).text);
		fputc('\n', stream);
	}
	fprintf(stream, "GPU: %s%% idle, %s%% busy\n", number(gpu, "idle_pct", 1).text,
		number(gpu, "busy_pct", 1).text);
	return true;
}

const struct output_format classic_output = {
	.flag = { .name = "classic",
		  .extension = ".out",
		  .help = "the lines of IGT's trace.pl",
		  .needs_trace = true },
	.write = write_classic,
};
