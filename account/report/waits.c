#include <stdlib.h>

#include "account/report/report.h"
#include "base/ordered_map.h"

struct waiter {
	const struct thread *thread;
	const struct engine *engine;
	uint64_t count;
	int64_t total_ns, longest_ns;
};

struct waiters {
	struct report_base base;
	ORDERED_MAP(struct waiter) all;
};

struct waiter_figures {
	char *comm, *engine;
	struct figure tid, count, total_ns, max_ns;
};

/* clang-format off */
#define ROW struct waiter_figures
static const struct layout layout = LAYOUT(
	FIELD(comm, TYPE_TEXT, IS_NAME),
	FIELD(tid, UNIT_NUMBER),
	FIELD(engine, TYPE_TEXT, IS_NAME),
	FIELD(count, UNIT_NUMBER, IS_TOTAL | SURVIVES_ACCURACY),
	FIELD(total_ns, UNIT_NS, IS_TOTAL | SURVIVES_ACCURACY),
	FIELD(max_ns, UNIT_NS, IS_INCIDENT | SURVIVES_ACCURACY));
/* clang-format on */

static void see_wait(void *self, const struct wait *wait)
{
	struct waiters *waiters = self;

	if (!wait->in_window)
		return;

	struct waiter *waiter =
		ORDERED_MAP_OBTAIN(waiters->all, (uintptr_t)wait->thread, wait->engine->index);

	waiter->thread = wait->thread;
	waiter->engine = wait->engine;
	waiter->count++;
	waiter->total_ns = saturated_sum(waiter->total_ns, wait->end_ns - wait->start_ns);
	waiter->longest_ns = max_ns(waiter->longest_ns, wait->end_ns - wait->start_ns);
}

static bool result(void *self, struct list *rows)
{
	const struct waiters *waiters = self;
	const struct overview *overview = waiters->base.overview;
	bool shows_waits = false;

	for (size_t i = 0; i < overview->engine_count; i++)
		shows_waits |= overview->engines[i].device &&
			       overview->engines[i].device->shows_wait_begins;
	for (size_t i = 0; shows_waits && i < waiters->all.count; i++) {
		const struct waiter *waiter = waiters->all.items[i];

		LIST_ADD(rows, ROW, figure_text(thread_comm(waiter->thread)),
			 figure_text(waiter->engine->name),
			 figure_integer(thread_tid(waiter->thread)), figure_count(waiter->count),
			 figure_integer(waiter->total_ns), figure_integer(waiter->longest_ns));
	}
	list_rank(rows, &layout, offsetof(ROW, total_ns), waiters->base.options->top);
	return shows_waits;
}

static void add_hint(const struct report_base *base, struct strbuf *text)
{
	reports_hint_events(text, base->overview->input.wait_events.text);
}

static void release(void *self)
{
	ORDERED_MAP_RELEASE(((struct waiters *)self)->all);
}

const struct report waits_report = {
	REPORT_FIELD("waits", layout, 0),
	.title = "Waits: threads that blocked on the GPU",
	.state_size = sizeof(struct waiters),
	.observer = { .wait = see_wait },
	.result = result,
	.add_hint = add_hint,
	.profile_hint = ", as the profile has no call that synchronises",
	.release = release,
};
