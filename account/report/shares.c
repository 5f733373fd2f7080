#include "account/report/shares.h"

#include <math.h>
#include <stdlib.h>

#include "account/report/ranking.h"

struct share {
	const struct engine *engine;
	const struct task *task;
	const struct context *context; /* NULL for a client */
	uint64_t requests;
	struct distribution execute;
};

struct ranked_share {
	struct rank rank;
	struct share *share;
};

void shares_add(struct shares *shares, const struct request *request, bool by_context)
{
	if (!request_counts(request))
		return;

	uintptr_t owner = by_context ? (uintptr_t)request->context : (uintptr_t)request->task;
	struct share *share =
		map_obtain(&shares->by_owner, owner, request->engine->info->index, sizeof(*share));

	if (!share->requests++) {
		share->engine = request->engine;
		share->context = by_context ? request->context : NULL;
		ARRAY_PUSH(shares->all) = share;
	}
	if (!share->task)
		share->task = request->task;
	if (request->result.stage_ns[STAGE_EXECUTE] != UNKNOWN)
		distribution_add(&share->execute, request->result.stage_ns[STAGE_EXECUTE]);
}

static json_t *row_of(struct share *share, struct totals *totals)
{
	struct distribution *execute = &share->execute;
	bool any = execute->count > 0;
	uint64_t in_tail =
		any ? distribution_count_above(execute, 2 * distribution_percentile(execute, 50))
		    : 0;

	return json_pack(
		"{ss so so so so so so so so so}", "engine", share->engine->name, "comm",
		value_of_text(task_comm(share->task)), "tid", value_of_tid(share->task), "ctx",
		share->context ? value_of_ctx(share->context->number) : json_null(), "requests",
		value_of_count(share->requests), "total_ns",
		value_of_ns(any ? execute->total : UNKNOWN), "pct",
		value_if(any, value_of_share((double)execute->total,
					     (double)totals_of(totals, share->engine)
						     ->stages[STAGE_EXECUTE]
						     .total)),
		"mean_ns", value_of_ns(any ? llround(distribution_mean(execute)) : UNKNOWN),
		"stddev_ns", value_of_ns(any ? llround(distribution_deviation(execute)) : UNKNOWN),
		"tail_pct", value_of_share((double)in_tail, (double)execute->count));
}

json_t *shares_result(void *self)
{
	struct shares *shares = self;
	struct ranking rankings[MAX_ENGINES] = { 0 };
	uint64_t top = shares->base.options->top;
	json_t *rows = json_array();

	for (size_t i = 0; i < shares->all.count; i++) {
		struct share *share = shares->all.items[i];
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
			values_append(rows, row_of(ranked[i].share, &shares->base.account->totals));
		free(ranking->items);
	}
	values_rank(rows, "total_ns");
	return rows;
}

void shares_release(void *self)
{
	struct shares *shares = self;

	for (size_t i = 0; i < shares->all.count; i++)
		distribution_release(&shares->all.items[i]->execute);
	free(shares->all.items);
	map_release(&shares->by_owner, free);
}
