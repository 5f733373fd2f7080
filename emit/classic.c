/* --classic: the lines that scripts written for IGT's trace.pl read. */
#include "account/report/rows.h"
#include "emit/format.h"
#include "emit/text/safe.h"

static struct label number(struct figure figure, double unit)
{
	struct label label = { "-" };

	if (figure_is_known(figure))
		snprintf(label.text, sizeof(label.text), "%.2f", figure_value(figure) / unit);
	return label;
}

static bool write_classic(struct output *output, const struct summary *summary)
{
	const struct ring_figures *ring = summary->classic.items;
	FILE *stream = output->stream;

	for (; ring->ring; ring++) {
		fputs("Ring", stream);
		safe_put(stream, ring->ring);
		fprintf(stream,
			": %.0f batches, %s (%s) avg batch us, %s%% idle, %s%% busy, %s%% runnable, %s%% queued, %s%% wait",
			figure_value(ring->batches), number(ring->batch_ns, NS_PER_US).text,
			number(ring->engine_batch_ns, NS_PER_US).text,
			number(ring->idle_pct, 1).text, number(ring->busy_pct, 1).text,
			number(ring->runnable_pct, 1).text, number(ring->queued_pct, 1).text,
			number(ring->wait_pct, 1).text);
		if (output->options->delay_stats)
			fprintf(stream, ", submit/execute/save-avg=(%s/%s/%s)",
				number(ring->queued_ns, NS_PER_US).text,
				number(ring->runnable_ns, NS_PER_US).text,
				number(ring->ctxsave_ns, NS_PER_US).text);
		fputc('\n', stream);
	}
	fprintf(stream, "GPU: %s%% idle, %s%% busy\n", number(ring->idle_pct, 1).text,
		number(ring->busy_pct, 1).text);
	return true;
}

const struct output_format classic_output = {
	.flag = { .name = "classic",
		  .extension = ".out",
		  .help = "the lines of IGT's trace.pl",
		  .needs_trace = true,
		  .wants = WANTS_CLASSIC },
	.write = write_classic,
};
