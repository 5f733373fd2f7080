#include "account/track/engine/settle.h"

/* Memory stays flat even while a job hangs. */
#define MAX_HELD_STATES 65536

void settle_add(struct settle *settle, const struct unsettled *added)
{
	struct unsettled *held = settle->held.items;
	size_t place = settle->held.count;

	/* A backfill can come after a later change of frequency. */
	while (place && held[place - 1].state.time_ns > added->state.time_ns)
		place--;
	/* A state that lasts no time is no state. */
	for (size_t i = place; i && held[i - 1].state.time_ns == added->state.time_ns; i--) {
		if (held[i - 1].state.engine == added->state.engine) {
			held[i - 1] = *added;
			return;
		}
	}
	ARRAY_RESERVE(settle->held, settle->held.count + 1);
	for (size_t i = settle->held.count++; i > place; i--)
		settle->held.items[i] = settle->held.items[i - 1];
	settle->held.items[place] = *added;
}

void settle_backfill(struct settle *settle, const struct unconfirmed_job *job)
{
	const struct tracked_request *request = job->request;

	for (size_t i = settle->held.count;
	     i && settle->held.items[i - 1].state.time_ns >= job->since_ns; i--) {
		struct engine_state *state = &settle->held.items[i - 1].state;

		if (state->engine != request->engine->engine || state->activity == ACTIVITY_BUSY)
			continue;
		state->activity = ACTIVITY_BUSY;
		state->selected_busy = request->id.selected;
		state->clocked = state->selected_busy && state->engine->has_frequency;
		state->client = &request->client->client;
		state->ctx = request->id.ctx;
		state->seqno = request->id.seqno;
	}
}

static void tell(struct records *records, struct unsettled *held, int64_t time_ns)
{
	struct counter counter = { time_ns, held->mhz };

	held->state.time_ns = time_ns;
	if (held->state.engine)
		records_give_state(records, &held->state);
	else
		RECORDS_GIVE(records, counter, &counter);
}

COLD static void open_window(struct settle *settle, struct records *records)
{
	for (size_t i = 0; i < COUNT_OF(settle->before_window); i++)
		if (settle->before_window[i].state.engine || settle->before_window[i].mhz)
			tell(records, &settle->before_window[i], records->overview.window.start_ns);
	settle->window_opened = true;
}

static void give(struct settle *settle, struct records *records, struct unsettled *held)
{
	const struct window *window = &records->overview.window;
	const struct engine *engine = held->state.engine;
	int64_t time_ns = max_ns(held->state.time_ns, settle->settled_ns);

	if (window->start_ns == UNKNOWN || held->state.time_ns <= window->start_ns) {
		settle->before_window[engine ? engine->index : MAX_ENGINES] = *held;
		return;
	}
	if (!settle->window_opened)
		open_window(settle, records);
	if (time_ns < window->to_ns)
		tell(records, held, time_ns);
}

static void give_before(struct settle *settle, struct records *records, int64_t time_ns)
{
	const struct window *window = &records->overview.window;
	size_t given = 0;

	while (given < settle->held.count && settle->held.items[given].state.time_ns < time_ns)
		give(settle, records, &settle->held.items[given++]);
	ARRAY_DROP(settle->held, given);
	if (window->start_ns == UNKNOWN || time_ns <= max_ns(window->start_ns, settle->settled_ns))
		return;
	if (!settle->window_opened)
		open_window(settle, records);
	settle->settled_ns = min_ns(time_ns, window->to_ns);
	RECORDS_GIVE(records, settled, settle->settled_ns);
}

void settle_until(struct settle *settle, struct records *records,
		  const struct unconfirmed_list *jobs, int64_t time_ns)
{
	bool filled[MAX_ENGINES] = { 0 };
	struct unconfirmed_job *job;

	TAILQ_FOREACH(job, jobs, link) {
		bool *engine_filled = &filled[job->request->engine->info->index];

		if (*engine_filled || job->since_ns >= time_ns ||
		    request_is_overtaken(job->request) || ahead_shows_end_lost(job->request->ahead))
			continue;
		settle_backfill(settle, job);
		job->presumed = *engine_filled = true;
	}
	give_before(settle, records, time_ns);
}

void settle_confirmed(struct settle *settle, struct records *records,
		      const struct unconfirmed_list *jobs, int64_t time_ns)
{
	const struct unconfirmed_job *oldest = TAILQ_FIRST(jobs);

	if (settle->held.count > MAX_HELD_STATES)
		settle_until(settle, records, jobs, time_ns);
	else
		give_before(settle, records, oldest ? min_ns(oldest->since_ns, time_ns) : time_ns);
}
