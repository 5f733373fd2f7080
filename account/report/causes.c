#include "account/cause/explain.h"
#include "account/report/report.h"
#include "account/stats/certainty.h"

/* Beyond this, no new culprit is told apart. */
#define MAX_LINES 100000

struct line {
	enum cause cause;
	struct culprit culprit;
	int64_t ns;
};

/* One client's latency, with a line for each cause and culprit. */
struct breakdown {
	const struct task *task;
	int64_t latency_ns, estimated_ns;
	ARRAY(struct line *) lines;
};

struct causes {
	struct report_base base;
	struct map by_client, lines;
	ARRAY(struct breakdown *) ranked;
	struct tally tally;
};

static uint64_t key_of_client(const struct task *task)
{
	if (!task || task->tid < 0)
		return (uintptr_t)task;
	return task->pid >= 0 ? (uint64_t)task->pid << 1 | 1 : (uint64_t)task->tid << 33 | 1;
}

static void add(struct causes *causes, struct breakdown *breakdown, enum cause cause,
		const struct culprit *culprit, int64_t ns)
{
	if (!ns)
		return;

	uint64_t owner = (uintptr_t)breakdown * CAUSE_COUNT + cause,
		 key = !culprit	       ? 0
		       : culprit->task ? key_of_client(culprit->task)
				       : (uintptr_t)culprit->timeline;

	if (causes->lines.count >= MAX_LINES && !map_get(&causes->lines, owner, key))
		key = 0;

	struct line *line = map_obtain(&causes->lines, owner, key, sizeof(*line));

	if (!line->ns) {
		*line = (struct line){ cause, key ? *culprit : (struct culprit){ 0 }, 0 };
		ARRAY_PUSH(breakdown->lines) = line;
	}
	line->ns = saturated_sum(line->ns, ns);
}

static void see_request(void *self, const struct request *request)
{
	struct causes *causes = self;
	struct tally *tally = &causes->tally;
	int64_t latency_ns = request->stage_ns[STAGE_LATENCY];

	if (!request_counts(request) || latency_ns <= 0)
		return;

	struct breakdown *breakdown = map_obtain(
		&causes->by_client, key_of_client(request->id->task), 0, sizeof(*breakdown));

	if (!breakdown->latency_ns) {
		breakdown->task = request->id->task;
		ARRAY_PUSH(causes->ranked) = breakdown;
	}
	explain_request(&(struct explainer){ causes->base.history, tally, false }, request);
	breakdown->latency_ns = saturated_sum(breakdown->latency_ns, latency_ns);
	breakdown->estimated_ns =
		saturated_sum(breakdown->estimated_ns, tally->is_estimate ? latency_ns : 0);
	for (const struct portion *portion = tally->portions;
	     portion < tally->portions + tally->portion_count; portion++) {
		if (portion->cause != CAUSE_GPU) {
			add(causes, breakdown, portion->cause, &portion->longest, portion->ns);
			tally->ns[portion->cause] -= portion->ns;
		}
	}
	for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
		add(causes, breakdown, cause, NULL, tally->ns[cause]);
}

static json_t *rows_of(const struct causes *causes, const struct breakdown *breakdown)
{
	const struct overview *overview = causes->base.overview;
	const struct task *task = breakdown->task;
	json_t *rows = json_array();

	for (size_t i = 0; i < breakdown->lines.count; i++) {
		const struct line *line = breakdown->lines.items[i];
		json_t *row = values_add_row(
			rows, "{so so so ss so so so s{}}", "comm",
			value_of_text(overview_client_name(overview, task)), "pid",
			value_of_pid(task), "tid",
			value_if(!task || task->pid < 0, value_of_tid(task)), "cause",
			cause_names[line->cause], "culprit",
			value_of_text(culprit_name(overview, line->cause, &line->culprit)),
			"total_ns", value_of_ns(line->ns), "pct",
			value_of_share((double)line->ns, (double)breakdown->latency_ns),
			"certainty");

		if (breakdown->estimated_ns > breakdown->latency_ns / 100) {
			certainty_set(row, "total_ns", CERTAINTY_ESTIMATE);
			certainty_set(row, "pct", CERTAINTY_ESTIMATE);
		}
	}
	values_keep_top(rows, "total_ns", causes->base.options->top);
	return rows;
}

static json_t *result(void *self)
{
	const struct causes *causes = self;

	if (!overview_has(causes->base.overview, EVENT_ADD))
		return NULL;

	json_t *clients = json_array(), *rows = json_array();

	for (size_t i = 0; i < causes->ranked.count; i++)
		values_add_row(clients, "{sIsI}", "ns",
			       (json_int_t)causes->ranked.items[i]->latency_ns, "place",
			       (json_int_t)i);
	values_keep_top(clients, "ns", causes->base.options->top);
	for (size_t i = 0; i < json_array_size(clients); i++) {
		json_t *own = rows_of(causes, causes->ranked.items[(size_t)values_number(
						      json_array_get(clients, i), "place")]);

		json_array_extend(rows, own);
		json_decref(own);
	}
	json_decref(clients);
	return rows;
}

static void release(void *self)
{
	struct causes *causes = self;

	for (size_t i = 0; i < causes->ranked.count; i++)
		free(causes->ranked.items[i]->lines.items);
	free(causes->ranked.items);
	map_release(&causes->by_client, free);
	map_release(&causes->lines, free);
}

const struct report causes_report = {
	.name = "causes",
	.title = "What each client's requests spent their latency on",
	.wants = WANTS_CAUSES,
	.state_size = sizeof(struct causes),
	.observer = { .request = see_request },
	.result = result,
	.needs = EVENT_BIT(EVENT_ADD),
	.release = release,
};
