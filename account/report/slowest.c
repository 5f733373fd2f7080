#include <stdlib.h>

#include "account/report/ranking.h"
#include "account/report/report.h"
#include "account/stats/behind.h"

#define MAX_BLOCKERS 8

struct slow_request {
	struct rank rank;
	struct request_id id;
	const struct engine *engine;
	struct stretch ready;
	int64_t own_ns; /* how much of that it executed */
	int64_t stage_ns[STAGE_WAIT];
	uint32_t doubts;
	bool explained;
	size_t blocker_count;
	struct blocker blockers[MAX_BLOCKERS];
};

struct slowest {
	struct report_base base;
	struct ranking ranking;
	struct history *histories[MAX_ENGINES];
};

static int compare_comms(const struct task *a, const struct task *b)
{
	return task_comm(a) && task_comm(b) ? strcmp(a->comm, b->comm)
					    : !task_comm(b) - !task_comm(a);
}

static int compare_blockers(const void *a, const void *b)
{
	const struct blocker *left = *(struct blocker *const *)a,
			     *right = *(struct blocker *const *)b;

	if (left->ns != right->ns)
		return left->ns > right->ns ? -1 : 1;
	return compare_comms(left->first.task, right->first.task);
}

static void explain(const struct slowest *slowest, struct slow_request *slow)
{
	const struct history *history = slowest->histories[slow->engine->info->index];
	struct behind behind = { .ready_ns = slow->ready.start_ns,
				 .done_ns = slow->ready.end_ns,
				 .by_comm = true };

	slow->explained = true;
	if (history && slow->stage_ns[STAGE_RUNNABLE] != UNKNOWN)
		behind_add_history(&behind, history);
	/* Its client's slices include its own. */
	for (size_t i = 0; i < behind.blockers.count; i++)
		if (!compare_comms(behind.blockers.items[i]->first.task, slow->id.task))
			behind.blockers.items[i]->ns -= slow->own_ns;
	if (behind.blockers.count)
		qsort(behind.blockers.items, behind.blockers.count, sizeof(struct blocker *),
		      compare_blockers);
	for (size_t i = 0; i < behind.blockers.count && i < MAX_BLOCKERS; i++)
		if (behind.blockers.items[i]->ns > 0)
			slow->blockers[slow->blocker_count++] = *behind.blockers.items[i];
	behind_release(&behind);
}

/* Most candidates are outranked before the history moves on, so they are explained late. */
static void explain_top(struct slowest *slowest)
{
	struct slow_request *slow = slowest->ranking.items;

	ranking_trim(&slowest->ranking, sizeof(*slow), slowest->base.options->top);
	for (size_t i = 0; i < slowest->ranking.count; i++)
		if (!slow[i].explained)
			explain(slowest, &slow[i]);
}

static void see_slice(void *self, const struct slice *slice)
{
	struct slowest *slowest = self;
	struct history **history = &slowest->histories[slice->engine->info->index];

	if (slice->ctxsave)
		return;
	if (!*history)
		*history = memory_zeroed(sizeof(**history));
	if (history_add(*history, slice))
		explain_top(slowest);
}

static void see_request(void *self, const struct request *request)
{
	struct slowest *slowest = self;
	int64_t latency_ns = request_counts(request) ? request->stage_ns[STAGE_LATENCY] : UNKNOWN;
	struct slow_request *slow = ranking_offer(&slowest->ranking, latency_ns, sizeof(*slow),
						  slowest->base.options->top);

	if (!slow)
		return;
	slow->id = *request->id;
	slow->engine = request->engine;
	slow->doubts = request_doubts(request);

	/* What runs beside a job does not hold it up. */
	bool shares_engine = slow->doubts & DOUBT_BIT(DOUBT_SIDE_BY_SIDE);

	slow->ready = (struct stretch){ request->submit_ns,
					shares_engine ? request->start_ns : request->done_ns };
	slow->own_ns = shares_engine ? 0 : request->stage_ns[STAGE_EXECUTE];
	memcpy(slow->stage_ns, request->stage_ns, sizeof(slow->stage_ns));
}

static json_t *row_of(const struct slow_request *slow)
{
	const int64_t *stage_ns = slow->stage_ns;
	json_t *behind = json_array();

	for (size_t i = 0; i < slow->blocker_count; i++)
		values_add_row(behind, "{soso}", "comm",
			       value_of_text(task_comm(slow->blockers[i].first.task)), "ns",
			       value_of_ns(slow->blockers[i].ns));

	json_t *row = json_pack("{ss so so so so so so so so}", "engine", slow->engine->name, "ctx",
				value_of_ctx(slow->id.ctx), "seqno", value_of_count(slow->id.seqno),
				"comm", value_of_text(task_comm(slow->id.task)), "latency_ns",
				value_of_ns(stage_ns[STAGE_LATENCY]), "queued_ns",
				value_of_ns(stage_ns[STAGE_QUEUED]), "runnable_ns",
				value_of_ns(stage_ns[STAGE_RUNNABLE]), "execute_ns",
				value_of_ns(stage_ns[STAGE_EXECUTE]), "behind", behind);

	return certainty_mark(certainty_mark_stages(row, slow->doubts), slow->doubts, "runnable",
			      "behind");
}

static json_t *result(void *self)
{
	struct slowest *slowest = self;

	if (!overview_has(slowest->base.overview, EVENT_ADD))
		return NULL;

	json_t *rows = json_array();

	explain_top(slowest);
	for (size_t i = 0; i < slowest->ranking.count; i++)
		values_append(rows, row_of((struct slow_request *)slowest->ranking.items + i));
	return rows;
}

static void release(void *self)
{
	struct slowest *slowest = self;

	for (size_t i = 0; i < MAX_ENGINES; i++)
		free(slowest->histories[i]);
	free(slowest->ranking.items);
}

const struct report slowest_report = {
	.name = "slowest",
	.title = "Slowest requests, and whom they waited behind",
	.state_size = sizeof(struct slowest),
	.observer = { .slice = see_slice, .request = see_request },
	.result = result,
	.needs = EVENT_BIT(EVENT_ADD),
	.release = release,
};
