#include "account/track/request/waits.h"

#include "account/track/request/state.h"

/* Bounds the search, and the memory, when ends of waits are missing. */
#define MAX_WAITS_ON_REQUEST 1024

struct open_wait {
	struct open_wait *next;
	const struct thread *thread;
	int64_t start_ns, uncharged_clock_ns;
	bool selected;
};

static struct open_wait **find(struct tracked_request *request, const struct thread *thread,
			       size_t *passed)
{
	struct open_wait **link = &request->waits;

	for (*passed = 0; *link && !threads_are_one((*link)->thread, thread); link = &(*link)->next)
		++*passed;
	return link;
}

static void count(struct tracked_engine *engine, const struct open_wait *open, int32_t more)
{
	engine->waiting += open->selected ? (uint32_t)more : 0;
	engine->changed = true;
}

/* Time is charged only when a wait closes or moves, so a wait whose end was lost adds none. */
static void charge(const struct waits *waits, struct tracked_engine *engine, struct open_wait *open)
{
	if (open->selected)
		engine->engine->usage.wait_ns +=
			(double)(waits->meter->clock_ns - open->uncharged_clock_ns);
	open->uncharged_clock_ns = waits->meter->clock_ns;
}

static void drop(struct waits *waits, struct tracked_request *request, struct open_wait **link)
{
	struct open_wait *open = *link;

	count(request->engine, open, -1);
	*link = open->next;
	pool_give(&waits->pool, open);
}

static void close_wait(struct waits *waits, struct tracked_request *request,
		       struct open_wait **link, bool finished)
{
	int64_t now_ns = waits->meter->now_ns;
	struct wait wait = {
		.request = &request->id,
		.engine = request->engine->engine,
		.thread = (*link)->thread,
		.start_ns = (*link)->start_ns,
		.end_ns = now_ns,
		.finished = finished,
		.in_window = finished && window_holds(&waits->records->overview.window, now_ns),
		.request_in_flight = state_is_in_flight(request) || !finished,
	};

	charge(waits, request->engine, *link);
	RECORDS_GIVE(waits->records, any_wait, &wait);
	wait.thread = overview_disclose(&waits->records->overview, wait.thread);
	if ((*link)->selected && request->engine->selected)
		RECORDS_GIVE(waits->records, wait, &wait);
	drop(waits, request, link);
}

static bool end_is_ahead(const struct tracked_request *request)
{
	return request->wait_ends != request->ahead->wait_ends;
}

void waits_begin(struct waits *waits, struct tracked_request *request, const struct thread *thread)
{
	size_t passed;
	struct open_wait **unclosed = find(request, thread, &passed);

	if (passed >= MAX_WAITS_ON_REQUEST)
		return;
	if (*unclosed && thread)
		drop(waits, request, unclosed);
	if (!state_is_in_flight(request) && !end_is_ahead(request))
		return;

	struct open_wait *open = pool_take(&waits->pool, sizeof(*open));

	*open = (struct open_wait){
		.next = request->waits,
		.thread = thread,
		.start_ns = waits->meter->now_ns,
		.uncharged_clock_ns = waits->meter->clock_ns,
		.selected = request->id.thread
				    ? request->id.selected
				    : selection_takes_thread(waits->records->overview.selection,
							     thread),
	};
	request->waits = open;
	count(request->engine, open, 1);
}

void waits_end(struct waits *waits, struct tracked_request *request, const struct thread *thread)
{
	size_t passed;
	struct open_wait **link = find(request, thread, &passed);

	request->wait_ends++;
	if (*link)
		close_wait(waits, request, link, true);
	if (!state_is_in_flight(request))
		waits_prune(waits, request);
}

void waits_prune(struct waits *waits, struct tracked_request *request)
{
	while (request->waits && !end_is_ahead(request))
		drop(waits, request, &request->waits);
}

void waits_cut_off(struct waits *waits, struct tracked_request *request)
{
	while (request->waits)
		close_wait(waits, request, &request->waits, false);
}

void waits_move(const struct waits *waits, const struct tracked_request *request,
		struct tracked_engine *engine)
{
	for (struct open_wait *open = request->waits; open; open = open->next) {
		charge(waits, request->engine, open);
		count(request->engine, open, -1);
		count(engine, open, 1);
	}
}
