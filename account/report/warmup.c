#include "account/report/report.h"

struct warmup_figures {
	char *engine, *comm;
	struct figure ctx, requests, steady_ns, excess_ns;
};

/* clang-format off */
#define ROW struct warmup_figures
static const struct layout layout = LAYOUT(
	FIELD(engine, TYPE_TEXT, IS_NAME),
	FIELD(ctx, UNIT_NUMBER),
	FIELD(comm, TYPE_TEXT, IS_NAME),
	FIELD(requests, UNIT_NUMBER),
	FIELD(steady_ns, UNIT_NS, 0, &stage_doubts[STAGE_EXECUTE]),
	FIELD(excess_ns, UNIT_NS, IS_SPREAD, &stage_doubts[STAGE_EXECUTE]),
	CERTAINTIES);
/* clang-format on */

static bool result(void *self, struct list *rows)
{
	const struct report_base *base = self;

	for (size_t i = 0; i < base->stats->warmups.contexts.count; i++) {
		const struct context_times *times = base->stats->warmups.contexts.items[i];
		struct warmup warmup = warmup_of(times);

		if (!warmup.requests || !warmup.steady_ns)
			continue;

		ROW *row = LIST_ADD(rows, ROW, figure_text(times->engine->name),
				    figure_text(thread_comm(times->thread)), figure_ctx(times->ctx),
				    figure_count(warmup.requests), figure_integer(warmup.steady_ns),
				    figure_integer(warmup.excess_ns));

		row_apply_doubts(&layout, row, stats_doubts(base->stats, times->engine));
	}
	list_rank(rows, &layout, offsetof(ROW, excess_ns), base->options->top);
	return true;
}

const struct report warmup_report = {
	REPORT_FIELD("warmup", layout, 0),
	.title = "Warm-up: first requests that took over 1.2 times the steady time",
	.result = result,
};
