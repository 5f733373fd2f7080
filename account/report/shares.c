/* The clients and contexts reports: execute time by owner and engine. */
#include <math.h>
#include <stdlib.h>

#include "account/report/ranking.h"
#include "account/report/report.h"

struct shares {
	struct report_base base;
	struct map by_owner;
	ARRAY(struct share *) all;
};

struct share {
	const struct engine *engine;
	const struct task *task;
	bool of_context;
	uint64_t ctx, requests;
	struct distribution execute;
};

struct ranked_share {
	struct rank rank;
	struct share *share;
};

static void add(struct shares *shares, const struct request *request, bool by_context)
{
	if (!request_counts(request))
		return;

	uint64_t owner = by_context ? request->id->ctx : (uintptr_t)request->id->task;
	struct share *share =
		map_obtain(&shares->by_owner, owner, request->engine->info->index, sizeof(*share));

	if (!share->requests++) {
		share->engine = request->engine;
		share->of_context = by_context;
		share->ctx = request->id->ctx;
		ARRAY_PUSH(shares->all) = share;
	}
	if (!share->task)
		share->task = request->id->task;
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

static json_t *row_of(const struct share *share, const struct totals *totals)
{
	const struct distribution *execute = &share->execute;
	bool any = execute->count > 0;
	uint64_t in_tail =
		any ? distribution_count_above(execute, 2 * distribution_percentile(execute, 50))
		    : 0;

	json_t *row = json_pack(
		"{ss so so so so so so so so so}", "engine", share->engine->name, "comm",
		value_of_text(task_comm(share->task)), "tid", value_of_tid(share->task), "ctx",
		value_if(share->of_context, value_of_ctx(share->ctx)), "requests",
		value_of_count(share->requests), "total_ns",
		value_of_ns(any ? execute->total : UNKNOWN), "pct",
		value_if(any, value_of_share((double)execute->total,
					     (double)totals_of(totals, share->engine)
						     ->stages[STAGE_EXECUTE]
						     .total)),
		"mean_ns", value_of_ns(any ? llround(distribution_mean(execute)) : UNKNOWN),
		"stddev_ns", value_of_ns(any ? llround(distribution_deviation(execute)) : UNKNOWN),
		"tail_pct", value_of_share((double)in_tail, (double)execute->count));

	return certainty_mark(row, totals_doubts(totals, share->engine), "execute",
			      "total_ns pct mean_ns stddev_ns tail_pct");
}

static json_t *result(void *self)
{
	struct shares *shares = self;
	struct ranking rankings[MAX_ENGINES] = { 0 };
	uint64_t top = shares->base.options->top;
	json_t *rows = json_array();

	for (size_t i = 0; i < shares->all.count; i++) {
		struct share *share = shares->all.items[i];

		distribution_finish(&share->execute);

		struct ranked_share *ranked =
			ranking_offer(&rankings[share->engine->info->index], share->execute.total,
				      sizeof(*ranked), top);

		if (ranked)
			ranked->share = share;
	}
	for (struct ranking *ranking = rankings; ranking < rankings + MAX_ENGINES; ranking++) {
		const struct ranked_share *ranked = ranking->items;

		ranking_trim(ranking, sizeof(*ranked), top);
		for (size_t i = 0; ranked && i < ranking->count; i++)
			values_append(rows, row_of(ranked[i].share, &shares->base.stats->totals));
		free(ranking->items);
	}
	values_rank(rows, "total_ns");
	return rows;
}

static void release(void *self)
{
	struct shares *shares = self;

	for (size_t i = 0; i < shares->all.count; i++)
		distribution_release(&shares->all.items[i]->execute);
	free(shares->all.items);
	map_release(&shares->by_owner, free);
}

const struct report clients_report = {
	.name = "clients",
	.title = "Clients by execute time (tail: requests over twice the median)",
	.by_engine = true,
	.state_size = sizeof(struct shares),
	.observer = { .request = see_client },
	.result = result,
	.release = release,
};

const struct report contexts_report = {
	.name = "contexts",
	.title = "Contexts by execute time (tail: requests over twice the median)",
	.by_engine = true,
	.state_size = sizeof(struct shares),
	.observer = { .request = see_context },
	.result = result,
	.release = release,
};
