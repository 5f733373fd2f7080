#include <stdlib.h>

#include "account/cause/rows.h"
#include "account/report/report.h"
#include "base/ranking.h"

#define MAX_NAMES_AHEAD 8

/* The threads of one name that held the engine while a request was ready. */
struct ahead {
	const char *comm;
	int64_t ns;
};

struct slow_request {
	int64_t latency_ns;
	struct request_id id;
	const struct engine *engine;
	int64_t stage_ns[STAGE_WAIT];
	uint32_t doubts;
	struct ahead ahead[MAX_NAMES_AHEAD];
	struct explanation explanation;
};

struct slowest {
	struct report_base base;
	struct ranking ranking;
	ARRAY(struct ahead) ahead; /* room to work in */
};

/* clang-format off */
#define ROW struct behind_figures
static const struct layout name_layout = LAYOUT(FIELD(comm, TYPE_TEXT, IS_NAME), FIELD(ns, UNIT_NS));
#undef ROW
#define ROW struct request_figures
static const struct layout layout = LAYOUT(
	FIELD(engine, TYPE_TEXT, IS_NAME),
	FIELD(ctx, UNIT_NUMBER),
	FIELD(seqno, UNIT_NUMBER),
	FIELD(name, TYPE_TEXT, IS_OPTIONAL | IS_KERNEL_NAME),
	FIELD(comm, TYPE_TEXT, IS_NAME),
	KEYED_FIELD("latency_ns", stages[STAGE_LATENCY], UNIT_NS, IS_INCIDENT, &stage_doubts[STAGE_LATENCY]),
	REQUEST_STAGE("queued_ns", STAGE_QUEUED),
	REQUEST_STAGE("runnable_ns", STAGE_RUNNABLE),
	REQUEST_STAGE("execute_ns", STAGE_EXECUTE),
	FIELD(behind, TYPE_LIST, 0, &stage_doubts[STAGE_RUNNABLE], .layout = &name_layout),
	FIELD(causes, TYPE_GROUP, .layout = &by_cause_layout),
	CERTAINTIES,
	FIELD(blocked_by, TYPE_POINTER, .layout = &blocker_layout));
/* clang-format on */

static int compare_comms(const void *a, const void *b)
{
	const char *left = ((const struct ahead *)a)->comm,
		   *right = ((const struct ahead *)b)->comm;

	return left && right ? strcmp(left, right) : !right - !left;
}

static int compare_times(const void *a, const void *b)
{
	const struct ahead *left = a, *right = b;

	return left->ns == right->ns ? compare_comms(a, b) : left->ns > right->ns ? -1 : 1;
}

static void add_ahead(void *self, const struct culprit *occupant, int64_t start_ns, int64_t ns)
{
	(void)start_ns;
	ARRAY_PUSH(((struct slowest *)self)->ahead) =
		(struct ahead){ thread_comm(occupant->thread), ns };
}

static void find_ahead(struct slowest *slowest, struct slow_request *slow,
		       const struct request *request)
{
	size_t last = 0;

	slowest->ahead.count = 0;
	history_visit_ahead_of(slowest->base.history, request, false, add_ahead, slowest);
	if (!slowest->ahead.count)
		return;

	struct ahead *ahead = slowest->ahead.items;

	qsort(ahead, slowest->ahead.count, sizeof(*ahead), compare_comms);
	for (size_t i = 1; i < slowest->ahead.count; i++) {
		if (compare_comms(&ahead[last], &ahead[i]))
			ahead[++last] = ahead[i];
		else
			ahead[last].ns += ahead[i].ns;
	}
	qsort(ahead, last + 1, sizeof(*ahead), compare_times);
	memcpy(slow->ahead, ahead,
	       (last < MAX_NAMES_AHEAD ? last + 1 : MAX_NAMES_AHEAD) * sizeof(*ahead));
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
		find_ahead(slowest, slow, request);
	explanation_of(&slow->explanation, slowest->base.history, request);
}

static void add_row(struct list *rows, const struct slow_request *slow)
{
	ROW *row = LIST_ADD(rows, ROW, .engine = figure_text(slow->engine->name),
			    .ctx = figure_ctx(slow->id.ctx), .seqno = figure_count(slow->id.seqno),
			    .name = figure_text(slow->id.name),
			    .comm = figure_text(thread_comm(slow->id.thread)));

	for (size_t stage = 0; stage < STAGE_WAIT; stage++)
		row->stages[stage] = figure_integer(slow->stage_ns[stage]);
	for (size_t i = 0; i < MAX_NAMES_AHEAD && slow->ahead[i].ns > 0; i++)
		ARRAY_PUSH(row->behind) =
			(struct behind_figures){ figure_text(slow->ahead[i].comm),
						 .ns = figure_integer(slow->ahead[i].ns) };
	figures_set_explanation(row, &slow->explanation);
	row_apply_doubts(&layout, row, slow->doubts);
}

static bool result(void *self, struct list *rows)
{
	struct slowest *slowest = self;

	ranking_trim(&slowest->ranking, sizeof(struct slow_request), slowest->base.options->top);
	for (size_t i = 0; i < slowest->ranking.count; i++)
		add_row(rows, (struct slow_request *)slowest->ranking.items + i);
	return overview_shows_adds(slowest->base.overview);
}

static void release(void *self)
{
	struct slowest *slowest = self;

	free(slowest->ahead.items);
	free(slowest->ranking.items);
}

const struct report slowest_report = {
	REPORT_FIELD("slowest", layout, 0),
	.title = "Slowest requests, and whom they waited behind",
	.wants = WANTS_CAUSES,
	.state_size = sizeof(struct slowest),
	.observer = { .request = see_request },
	.result = result,
	.add_hint = reports_hint_adds,
	.profile_hint = HINT_OF_CALLS,
	.release = release,
};
