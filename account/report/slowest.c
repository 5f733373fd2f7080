#include <stdlib.h>

#include "account/cause/explain.h"
#include "account/report/ranking.h"
#include "account/report/report.h"

#define MAX_RIVALS 8

/* The threads of one name that held the engine while a request was ready. */
struct rival {
	const char *comm;
	int64_t ns;
};

struct slow_request {
	struct rank rank;
	struct request_id id;
	const struct engine *engine;
	int64_t stage_ns[STAGE_WAIT];
	uint32_t doubts;
	struct rival rivals[MAX_RIVALS];
	struct explanation explanation;
};

struct slowest {
	struct report_base base;
	struct ranking ranking;
	ARRAY(struct rival) rivals; /* room to work in */
};

static int compare_comms(const void *a, const void *b)
{
	const char *left = ((const struct rival *)a)->comm,
		   *right = ((const struct rival *)b)->comm;

	return left && right ? strcmp(left, right) : !right - !left;
}

static int compare_rivals(const void *a, const void *b)
{
	const struct rival *left = a, *right = b;

	return left->ns == right->ns ? compare_comms(a, b) : left->ns > right->ns ? -1 : 1;
}

static void find_rivals(struct slowest *slowest, struct slow_request *slow,
			const struct request *request)
{
	/* What runs beside a job does not hold it up. */
	bool shares_engine = slow->doubts & DOUBT_BIT(DOUBT_SIDE_BY_SIDE);
	struct stretch ready = { request->submit_ns,
				 shares_engine ? request->start_ns : request->done_ns };
	const struct holder *holder;
	size_t last = 0;

	/* Its client's time includes its own. */
	slowest->rivals.count = 0;
	ARRAY_PUSH(slowest->rivals) =
		(struct rival){ task_comm(slow->id.task),
				shares_engine ? 0 : -request->stage_ns[STAGE_EXECUTE] };
	FOR_HOLDERS_SINCE(holder, slowest->base.history, request->engine->info->index,
			  ready.start_ns)
		ARRAY_PUSH(slowest->rivals) =
			(struct rival){ task_comm(holder->task), holder_time_in(holder, ready) };

	struct rival *rivals = slowest->rivals.items;

	qsort(rivals, slowest->rivals.count, sizeof(*rivals), compare_comms);
	for (size_t i = 1; i < slowest->rivals.count; i++) {
		if (compare_comms(&rivals[last], &rivals[i]))
			rivals[++last] = rivals[i];
		else
			rivals[last].ns += rivals[i].ns;
	}
	qsort(rivals, last + 1, sizeof(*rivals), compare_rivals);
	memcpy(slow->rivals, rivals, (last < MAX_RIVALS ? last + 1 : MAX_RIVALS) * sizeof(*rivals));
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
	memcpy(slow->stage_ns, request->stage_ns, sizeof(slow->stage_ns));
	if (request->stage_ns[STAGE_RUNNABLE] != UNKNOWN)
		find_rivals(slowest, slow, request);
	explanation_of(&slow->explanation, slowest->base.history, request);
}

static json_t *row_of(const struct slow_request *slow, const struct overview *overview)
{
	const int64_t *stage_ns = slow->stage_ns;
	json_t *behind = json_array();

	for (size_t i = 0; i < MAX_RIVALS && slow->rivals[i].ns > 0; i++)
		values_add_row(behind, "{soso}", "comm", value_of_text(slow->rivals[i].comm), "ns",
			       value_of_ns(slow->rivals[i].ns));

	json_t *row = json_pack("{ss so so so so so so so so}", "engine", slow->engine->name, "ctx",
				value_of_ctx(slow->id.ctx), "seqno", value_of_count(slow->id.seqno),
				"comm", value_of_text(task_comm(slow->id.task)), "latency_ns",
				value_of_ns(stage_ns[STAGE_LATENCY]), "queued_ns",
				value_of_ns(stage_ns[STAGE_QUEUED]), "runnable_ns",
				value_of_ns(stage_ns[STAGE_RUNNABLE]), "execute_ns",
				value_of_ns(stage_ns[STAGE_EXECUTE]), "behind", behind);

	explanation_add_to(row, &slow->explanation, overview);
	return certainty_mark(certainty_mark_stages(row, slow->doubts), slow->doubts, "runnable",
			      "behind");
}

static json_t *result(void *self)
{
	struct slowest *slowest = self;

	if (!overview_has(slowest->base.overview, EVENT_ADD))
		return NULL;

	json_t *rows = json_array();

	ranking_trim(&slowest->ranking, sizeof(struct slow_request), slowest->base.options->top);
	for (size_t i = 0; i < slowest->ranking.count; i++)
		values_append(rows, row_of((struct slow_request *)slowest->ranking.items + i,
					   slowest->base.overview));
	return rows;
}

static void release(void *self)
{
	struct slowest *slowest = self;

	free(slowest->rivals.items);
	free(slowest->ranking.items);
}

const struct report slowest_report = {
	.name = "slowest",
	.title = "Slowest requests, and whom they waited behind",
	.wants = WANTS_CAUSES,
	.state_size = sizeof(struct slowest),
	.observer = { .request = see_request },
	.result = result,
	.needs = EVENT_BIT(EVENT_ADD),
	.release = release,
};
