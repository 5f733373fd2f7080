/* The clients and contexts reports: execute time by owner and engine. */
#include <stdlib.h>

#include "account/report/report.h"
#include "base/ordered_map.h"
#include "base/ranking.h"

struct shares {
	struct report_base base;
	ORDERED_MAP(struct share) all;
};

struct share {
	const struct engine *engine;
	const struct thread *thread;
	bool of_context;
	uint64_t ctx, requests;
	struct distribution execute;
};

struct ranked_share {
	int64_t total_ns;
	struct share *share;
};

static void add(struct shares *shares, const struct request *request, bool by_context)
{
	if (!request_counts(request))
		return;

	uint64_t owner = by_context ? request->id->ctx : (uintptr_t)request->id->thread;
	struct share *share = ORDERED_MAP_OBTAIN(shares->all, owner, request->engine->index);

	if (!share->requests++) {
		share->engine = request->engine;
		share->of_context = by_context;
		share->ctx = request->id->ctx;
	}
	if (!share->thread)
		share->thread = request->id->thread;
	if (request->stage_ns[STAGE_EXECUTE] != UNKNOWN)
		distribution_add(&share->execute, request->stage_ns[STAGE_EXECUTE]);
}

static void see_client(void *self, const struct request *request)
{
	add(self, request, false);
}

static void see_context(void *self, const struct request *request)
{
	add(self, request, true);
}

struct share_figures {
	char *engine, *comm;
	struct figure tid, ctx, requests, total_ns, pct, mean_ns, stddev_ns, tail_pct;
};

/* clang-format off */
#define ROW struct share_figures
static const struct layout layout = LAYOUT(
	FIELD(engine, TYPE_TEXT, IS_NAME),
	FIELD(comm, TYPE_TEXT, IS_NAME),
	FIELD(tid, UNIT_NUMBER),
	FIELD(ctx, UNIT_NUMBER),
	FIELD(requests, UNIT_NUMBER, IS_TOTAL | SURVIVES_ACCURACY),
	FIELD(total_ns, UNIT_NS, IS_TOTAL, &stage_doubts[STAGE_EXECUTE]),
	FIELD(pct, UNIT_PCT, IS_SPREAD, &stage_doubts[STAGE_EXECUTE], .what = "share"),
	FIELD(mean_ns, UNIT_NS, 0, &stage_doubts[STAGE_EXECUTE]),
	FIELD(stddev_ns, UNIT_NS, IS_SPREAD, &stage_doubts[STAGE_EXECUTE]),
	FIELD(tail_pct, UNIT_PCT, IS_SPREAD, &stage_doubts[STAGE_EXECUTE]),
	CERTAINTIES);
/* clang-format on */

static void add_row(struct list *rows, const struct share *share, const struct totals *totals)
{
	const struct distribution *execute = &share->execute;
	struct statistics statistics = figures_of_stage(execute, false);
	uint64_t in_tail = distribution_count_above(execute, 2 * statistics.p50_ns.integer);
	int64_t all_ns = totals_of(totals, share->engine)->stages[STAGE_EXECUTE].total;
	ROW *row =
		LIST_ADD(rows, ROW, .engine = figure_text(share->engine->name),
			 .comm = figure_text(thread_comm(share->thread)),
			 .tid = figure_integer(thread_tid(share->thread)),
			 .ctx = figure_if(share->of_context, figure_ctx(share->ctx)),
			 .requests = figure_count(share->requests), .total_ns = statistics.total_ns,
			 .pct = figure_share(figure_value(statistics.total_ns), (double)all_ns),
			 .mean_ns = statistics.mean_ns, .stddev_ns = statistics.stddev_ns,
			 .tail_pct = figure_share((double)in_tail, (double)execute->count));

	row_apply_doubts(&layout, row, totals_doubts(totals, share->engine));
}

static bool result(void *self, struct list *rows)
{
	struct shares *shares = self;
	struct ranking rankings[MAX_ENGINES] = { 0 };
	uint64_t top = shares->base.options->top;

	for (size_t i = 0; i < shares->all.count; i++) {
		struct share *share = shares->all.items[i];

		distribution_finish(&share->execute);

		struct ranked_share *ranked =
			ranking_offer(&rankings[share->engine->index], share->execute.total,
				      sizeof(*ranked), top);

		if (ranked)
			ranked->share = share;
	}
	for (struct ranking *ranking = rankings; ranking < rankings + MAX_ENGINES; ranking++) {
		const struct ranked_share *ranked = ranking->items;

		ranking_trim(ranking, sizeof(*ranked), top);
		for (size_t i = 0; ranked && i < ranking->count; i++)
			add_row(rows, ranked[i].share, &shares->base.stats->totals);
		free(ranking->items);
	}
	list_rank(rows, &layout, offsetof(ROW, total_ns), UINT64_MAX);
	return true;
}

static void release(void *self)
{
	struct shares *shares = self;

	for (size_t i = 0; i < shares->all.count; i++)
		distribution_release(&shares->all.items[i]->execute);
	ORDERED_MAP_RELEASE(shares->all);
}

const struct report clients_report = {
	REPORT_FIELD("clients", layout, 0),
	.title = "Clients by execute time (tail: requests over twice the median)",
	.by_engine = true,
	.state_size = sizeof(struct shares),
	.observer = { .request = see_client },
	.result = result,
	.release = release,
};

const struct report contexts_report = {
	REPORT_FIELD("contexts", layout, 0),
	.title = "Contexts by execute time (tail: requests over twice the median)",
	.by_engine = true,
	.state_size = sizeof(struct shares),
	.observer = { .request = see_context },
	.result = result,
	.release = release,
};
