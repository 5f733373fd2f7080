#include <stdlib.h>

#include "account/report/ranking.h"
#include "account/report/report.h"

/* So many of an engine's last turns are kept, to tell whom a slow request waited behind. */
#define HISTORY_TURNS 8192
#define MAX_BEHIND 8

/* Slices of one client that follow each other without a break. */
struct turn {
	int64_t start_ns, end_ns;
	const struct task *task;
};

struct history {
	uint64_t count;
	struct turn turns[HISTORY_TURNS];
};

struct blocker {
	const char *comm;
	int64_t ns;
};

struct slow_request {
	struct rank rank;
	const struct engine *engine;
	const struct task *task;
	uint64_t ctx;
	uint32_t seqno;
	int64_t submit_ns;
	struct result result;
	bool explained;
	size_t blockers;
	struct blocker behind[MAX_BEHIND];
};

struct slowest {
	struct report_base base;
	struct ranking ranking;
	struct history *histories[MAX_ENGINES];
};

static int compare_blockers(const void *a, const void *b)
{
	const struct blocker *left = a, *right = b;

	if (left->ns != right->ns)
		return left->ns > right->ns ? -1 : 1;
	return strcmp(left->comm ? left->comm : "", right->comm ? right->comm : "");
}

static void blame(struct map *blockers, const struct task *task, int64_t ns)
{
	const char *comm = task_comm(task);
	struct blocker *blocker = map_obtain(blockers, comm ? span_hash(span_of(comm)) : 0,
					     comm != NULL, sizeof(*blocker));

	blocker->comm = comm;
	blocker->ns += ns;
}

static void keep_worst(struct slow_request *slow, const struct map *blockers)
{
	ARRAY(struct blocker) sorted = { 0 };
	const struct blocker *blocker;

	for (size_t position = 0; (blocker = map_next(blockers, &position));)
		if (blocker->ns > 0)
			ARRAY_PUSH(sorted) = *blocker;
	if (sorted.count)
		qsort(sorted.items, sorted.count, sizeof(*sorted.items), compare_blockers);
	for (; slow->blockers < sorted.count && slow->blockers < MAX_BEHIND; slow->blockers++)
		slow->behind[slow->blockers] = sorted.items[slow->blockers];
	free(sorted.items);
}

static void explain(const struct slowest *slowest, struct slow_request *slow)
{
	const struct history *history = slowest->histories[slow->engine->info->index];
	struct map blockers = { 0 };

	slow->explained = true;
	if (!history || slow->result.stage_ns[STAGE_RUNNABLE] == UNKNOWN)
		return;
	for (uint64_t i = history->count; i && history->count - i < HISTORY_TURNS; i--) {
		const struct turn *turn = &history->turns[(i - 1) % HISTORY_TURNS];

		if (turn->end_ns <= slow->submit_ns)
			break;
		if (turn->start_ns < slow->result.done_ns)
			blame(&blockers, turn->task,
			      min_ns(turn->end_ns, slow->result.done_ns) -
				      max_ns(turn->start_ns, slow->submit_ns));
	}
	/* Its client's turns include its own slices. */
	blame(&blockers, slow->task, -slow->result.stage_ns[STAGE_EXECUTE]);
	keep_worst(slow, &blockers);
	map_release(&blockers, free);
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

	struct turn *last =
		&(*history)->turns[((*history)->count + HISTORY_TURNS - 1) % HISTORY_TURNS];

	if ((*history)->count && last->task == slice->request->task &&
	    last->end_ns == slice->start_ns) {
		last->end_ns = slice->end_ns;
		return;
	}
	(*history)->turns[(*history)->count++ % HISTORY_TURNS] =
		(struct turn){ slice->start_ns, slice->end_ns, slice->request->task };
	if ((*history)->count % (HISTORY_TURNS / 2) == 0)
		explain_top(slowest);
}

static void see_request(void *self, const struct request *request)
{
	struct slowest *slowest = self;
	int64_t latency_ns =
		request_counts(request) ? request->result.stage_ns[STAGE_LATENCY] : UNKNOWN;
	struct slow_request *slow = ranking_offer(&slowest->ranking, latency_ns, sizeof(*slow),
						  slowest->base.options->top);

	if (!slow)
		return;
	slow->engine = request->engine;
	slow->task = request->task;
	slow->ctx = request->context->number;
	slow->seqno = request->seqno;
	slow->submit_ns = request->submit_ns;
	slow->result = request->result;
}

static json_t *row_of(const struct slow_request *slow)
{
	const int64_t *stage_ns = slow->result.stage_ns;
	json_t *behind = json_array();

	for (size_t i = 0; i < slow->blockers; i++)
		values_append(behind,
			      json_pack("{soso}", "comm", value_of_text(slow->behind[i].comm), "ns",
					value_of_ns(slow->behind[i].ns)));
	return json_pack("{ss so so so so so so so so}", "engine", slow->engine->name, "ctx",
			 value_of_ctx(slow->ctx), "seqno", value_of_count(slow->seqno), "comm",
			 value_of_text(task_comm(slow->task)), "latency_ns",
			 value_of_ns(stage_ns[STAGE_LATENCY]), "queued_ns",
			 value_of_ns(stage_ns[STAGE_QUEUED]), "runnable_ns",
			 value_of_ns(stage_ns[STAGE_RUNNABLE]), "execute_ns",
			 value_of_ns(stage_ns[STAGE_EXECUTE]), "behind", behind);
}

static json_t *result(void *self)
{
	struct slowest *slowest = self;

	if (!engines_have(&slowest->base.account->engines, EVENT_ADD))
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
	.needs = EVENT_ADD,
	.release = release,
};
