#include <stdlib.h>

#include "account/report/report.h"

#define ENOUGH_REQUESTS 5

/* Where the later half starts is known only at the end, so this keeps 8 bytes for each request. */
struct series {
	const struct engine *engine;
	const struct context *context;
	const struct task *task;
	ARRAY(int64_t) executes;
};

struct warmup {
	struct report_base base;
	struct map by_key;
	ARRAY(struct series *) all;
};

static void see_request(void *self, const struct request *request)
{
	struct warmup *warmup = self;

	if (!request_counts(request) || request->result.stage_ns[STAGE_EXECUTE] == UNKNOWN)
		return;

	struct series *series = map_obtain(&warmup->by_key, (uintptr_t)request->context,
					   request->engine->info->index, sizeof(*series));

	if (!series->engine) {
		*series = (struct series){ .engine = request->engine, .context = request->context };
		ARRAY_PUSH(warmup->all) = series;
	}
	series->task = series->task ? series->task : request->task;
	ARRAY_PUSH(series->executes) = request->result.stage_ns[STAGE_EXECUTE];
}

static void add_row(json_t *rows, const struct series *series)
{
	const int64_t *executes = series->executes.items;
	size_t count = series->executes.count, half = count - count / 2, slow = 0;
	int64_t steady_ns = durations_median(executes + count / 2, half), excess_ns = 0;

	/* Over 1.2 times the steady time, in integers. */
	for (; slow < count && executes[slow] - steady_ns > steady_ns / 5; slow++)
		excess_ns = saturated_sum(excess_ns, executes[slow] - steady_ns);
	if (slow)
		values_append(rows,
			      json_pack("{ss so so so so so}", "engine", series->engine->name,
					"ctx", value_of_ctx(series->context->number), "comm",
					value_of_text(task_comm(series->task)), "requests",
					value_of_count(slow), "steady_ns", value_of_ns(steady_ns),
					"excess_ns", value_of_ns(excess_ns)));
}

static json_t *result(void *self)
{
	const struct warmup *warmup = self;
	json_t *rows = json_array();

	for (size_t i = 0; i < warmup->all.count; i++)
		if (warmup->all.items[i]->executes.count >= ENOUGH_REQUESTS)
			add_row(rows, warmup->all.items[i]);
	values_keep_top(rows, "excess_ns", warmup->base.options->top);
	return rows;
}

static void release(void *self)
{
	struct warmup *warmup = self;

	for (size_t i = 0; i < warmup->all.count; i++)
		free(warmup->all.items[i]->executes.items);
	free(warmup->all.items);
	map_release(&warmup->by_key, free);
}

const struct report warmup_report = {
	.name = "warmup",
	.title = "Warm-up: first requests that took over 1.2 times the steady time",
	.state_size = sizeof(struct warmup),
	.observer = { .request = see_request },
	.result = result,
	.release = release,
};
