#include <stdlib.h>

#include "account/report/report.h"

struct waiter {
	const struct task *task;
	const struct engine *engine;
	uint64_t count;
	int64_t total_ns, longest_ns;
};

struct waiters {
	struct report_base base;
	struct map by_key;
	ARRAY(struct waiter *) all;
};

static void see_wait(void *self, const struct wait *wait)
{
	struct waiters *waiters = self;

	if (!wait->in_window)
		return;

	struct waiter *waiter = map_obtain(&waiters->by_key, (uintptr_t)wait->task,
					   wait->engine->info->index, sizeof(*waiter));

	if (!waiter->count++) {
		waiter->task = wait->task;
		waiter->engine = wait->engine;
		ARRAY_PUSH(waiters->all) = waiter;
	}
	waiter->total_ns = saturated_sum(waiter->total_ns, wait->end_ns - wait->start_ns);
	waiter->longest_ns = max_ns(waiter->longest_ns, wait->end_ns - wait->start_ns);
}

static json_t *result(void *self)
{
	const struct waiters *waiters = self;

	if (!overview_has(waiters->base.overview, EVENT_WAIT_BEGIN))
		return NULL;

	json_t *rows = json_array();

	for (size_t i = 0; i < waiters->all.count; i++) {
		const struct waiter *waiter = waiters->all.items[i];

		values_add_row(
			rows, "{so so ss so so so}", "comm", value_of_text(task_comm(waiter->task)),
			"tid", value_of_tid(waiter->task), "engine", waiter->engine->name, "count",
			value_of_count(waiter->count), "total_ns", value_of_ns(waiter->total_ns),
			"max_ns", value_of_ns(waiter->longest_ns));
	}
	values_keep_top(rows, "total_ns", waiters->base.options->top);
	return rows;
}

static void release(void *self)
{
	struct waiters *waiters = self;

	free(waiters->all.items);
	map_release(&waiters->by_key, free);
}

const struct report waits_report = {
	.name = "waits",
	.title = "Waits: threads that blocked on the GPU",
	.state_size = sizeof(struct waiters),
	.observer = { .wait = see_wait },
	.result = result,
	.needs = WAIT_BEGIN_EVENTS | WAIT_END_EVENTS,
	.release = release,
};
