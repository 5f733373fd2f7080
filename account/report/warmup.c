#include "account/report/report.h"

static json_t *result(void *self)
{
	const struct report_base *base = self;
	json_t *rows = json_array();

	for (size_t i = 0; i < base->stats->warmups.series.count; i++) {
		const struct series *series = base->stats->warmups.series.items[i];
		struct warmup warmup = warmup_of(series);

		if (!warmup.requests)
			continue;

		json_t *row = values_add_row(
			rows, "{ss so so so so so}", "engine", series->engine->name, "ctx",
			value_of_ctx(series->ctx), "comm", value_of_text(task_comm(series->task)),
			"requests", value_of_count(warmup.requests), "steady_ns",
			value_of_ns(warmup.steady_ns), "excess_ns", value_of_ns(warmup.excess_ns));

		certainty_mark(row, stats_doubts(base->stats, series->engine), "execute",
			       "steady_ns excess_ns");
	}
	values_keep_top(rows, "excess_ns", base->options->top);
	return rows;
}

const struct report warmup_report = {
	.name = "warmup",
	.title = "Warm-up: first requests that took over 1.2 times the steady time",
	.state_size = sizeof(struct report_base),
	.result = result,
};
