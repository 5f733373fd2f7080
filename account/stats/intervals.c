#include "account/stats/intervals.h"

#include <stdlib.h>

/* More intervals than this without a change are merged even if the GPU is busy: a clock may jump
 * years. */
#define MAX_STEADY_INTERVALS 1000

/* A finished request or wait, kept until the interval that it belongs to is the open one. */
struct ending {
	int64_t time_ns, wait_ns;
	const struct engine *engine;
	struct result result;
};

struct intervals {
	struct account *account;
	int64_t length_ns;
	interval_fn *settled;
	void *data;
	struct totals totals;
	int64_t start_ns, end_ns; /* of the open interval */
	bool eventful;
	int64_t empty_since_ns; /* the start of a run of empty intervals that is not given yet */
	struct totals empty_run;
	ARRAY(struct ending) endings;
	size_t endings_used;
};

static void give(struct intervals *intervals, struct totals *totals, int64_t start_ns,
		 int64_t end_ns)
{
	json_t *figures = figures_new();

	figures_add_engines(figures, intervals->account, totals, start_ns, end_ns);
	intervals->settled(figures, intervals->data);
	json_decref(figures);
	totals_restart(totals);
}

static void give_empty_run(struct intervals *intervals)
{
	if (intervals->empty_since_ns != UNKNOWN)
		give(intervals, &intervals->empty_run, intervals->empty_since_ns,
		     intervals->start_ns);
	intervals->empty_since_ns = UNKNOWN;
}

static void add_to_empty_run(struct intervals *intervals)
{
	const struct engines *engines = &intervals->account->engines;

	if (intervals->empty_since_ns == UNKNOWN)
		intervals->empty_since_ns = intervals->start_ns;
	for (size_t i = 0; i < engines->count; i++) {
		const struct engine_totals *from = intervals->totals.engines[i];
		struct engine_totals *to =
			from ? totals_of(&intervals->empty_run, &engines->all[i]) : NULL;

		if (!to)
			continue;
		for (size_t cause = 0; cause < IDLE_CAUSES; cause++)
			to->state_ns[cause] += from->state_ns[cause];
		to->runnable_ns += from->runnable_ns;
		to->queued_ns += from->queued_ns;
		to->wait_ns += from->wait_ns;
	}
	totals_restart(&intervals->totals);
}

static void take_endings(struct intervals *intervals, int64_t before_ns)
{
	for (; intervals->endings_used < intervals->endings.count; intervals->endings_used++) {
		const struct ending *ending = &intervals->endings.items[intervals->endings_used];

		if (ending->time_ns >= before_ns)
			break;
		intervals->eventful = true;
		if (ending->wait_ns == UNKNOWN)
			totals_add_result(&intervals->totals, ending->engine, &ending->result);
		else
			distribution_add(
				&totals_of(&intervals->totals, ending->engine)->stages[STAGE_WAIT],
				ending->wait_ns);
	}
}

static void close_interval(struct intervals *intervals)
{
	totals_advance(&intervals->totals, intervals->end_ns);
	if (intervals->eventful || intervals->totals.gpu.all.busy_ns) {
		give_empty_run(intervals);
		give(intervals, &intervals->totals, intervals->start_ns, intervals->end_ns);
	} else {
		add_to_empty_run(intervals);
	}
	intervals->eventful = false;
	intervals->start_ns = intervals->end_ns;
	intervals->end_ns += intervals->length_ns;
}

/* Makes the open interval as long as all those before `time_ns` in which nothing happens. */
static void stretch(struct intervals *intervals, int64_t time_ns)
{
	if (intervals->endings_used < intervals->endings.count)
		time_ns =
			min_ns(time_ns, intervals->endings.items[intervals->endings_used].time_ns);

	int64_t steady = (time_ns - intervals->start_ns) / intervals->length_ns;

	if (steady > (intervals->totals.gpu.all.engines ? MAX_STEADY_INTERVALS : 1))
		intervals->end_ns = intervals->start_ns + steady * intervals->length_ns;
}

/* Closes the intervals that end by `time_ns`. The window's last one also takes what ends with it.
 */
static void advance(struct intervals *intervals, int64_t time_ns)
{
	if (intervals->start_ns == UNKNOWN) {
		intervals->start_ns = intervals->account->window.start_ns;
		intervals->end_ns = intervals->start_ns + intervals->length_ns;
		totals_advance(&intervals->totals, intervals->start_ns);
		totals_restart(&intervals->totals);
	}
	while (intervals->end_ns <= time_ns) {
		take_endings(intervals, intervals->end_ns);
		close_interval(intervals);
		stretch(intervals, time_ns);
	}
}

static void see_change(void *self, const struct change *change)
{
	struct intervals *intervals = self;

	advance(intervals, change->time_ns);
	totals_apply(&intervals->totals, change);
}

static void see_settled(void *self, int64_t time_ns)
{
	struct intervals *intervals = self;

	advance(intervals, time_ns - 1);
	take_endings(intervals, min_ns(time_ns, intervals->end_ns));
	ARRAY_DROP(intervals->endings, intervals->endings_used);
	intervals->endings_used = 0;
}

static void add_ending(struct intervals *intervals, struct ending ending)
{
	size_t place = intervals->endings.count;

	ARRAY_PUSH(intervals->endings) = ending;
	for (; place > intervals->endings_used &&
	       intervals->endings.items[place - 1].time_ns > ending.time_ns;
	     place--)
		intervals->endings.items[place] = intervals->endings.items[place - 1];
	intervals->endings.items[place] = ending;
}

static void see_request(void *self, const struct request *request)
{
	struct intervals *intervals = self;
	int64_t time_ns = request->result.done_ns == UNKNOWN ? intervals->account->now_ns
							     : request->result.done_ns;

	if (request->in_window)
		add_ending(intervals,
			   (struct ending){ time_ns, UNKNOWN, request->engine, request->result });
}

static void see_wait(void *self, const struct wait *wait)
{
	if (wait->in_window)
		add_ending(self, (struct ending){ .time_ns = wait->end_ns,
						  .wait_ns = wait->end_ns - wait->start_ns,
						  .engine = wait->request->engine });
}

struct intervals *intervals_new(struct account *account, int64_t length_ns, interval_fn *settled,
				void *data)
{
	static const struct observer observer = { .request = see_request,
						  .wait = see_wait,
						  .change = see_change,
						  .settled = see_settled };
	struct intervals *intervals = memory_zeroed(sizeof(*intervals));

	intervals->account = account;
	intervals->length_ns = length_ns;
	intervals->settled = settled;
	intervals->data = data;
	intervals->totals.window = intervals->empty_run.window = &account->window;
	intervals->start_ns = intervals->empty_since_ns = UNKNOWN;
	account_observe(account, &observer, intervals);
	return intervals;
}

void intervals_finish(struct intervals *intervals)
{
	int64_t end_ns = intervals->account->window.end_ns;

	advance(intervals, end_ns - 1);
	intervals->end_ns = end_ns;
	take_endings(intervals, INT64_MAX);
	close_interval(intervals);
	give_empty_run(intervals);
}

void intervals_free(struct intervals *intervals)
{
	if (!intervals)
		return;
	totals_release(&intervals->totals);
	totals_release(&intervals->empty_run);
	free(intervals->endings.items);
	free(intervals);
}
