#include "account/sweep.h"

#include <stdlib.h>

#include "account/account.h"
#include "account/foresight.h"

/* Memory stays flat even while a job hangs. */
#define MAX_HELD_CHANGES 65536

static size_t place_of(const struct change *change)
{
	return change->engine ? change->engine->info->index : MAX_ENGINES;
}

void sweep_add(struct sweep *sweep, const struct change *change)
{
	size_t *latest = &sweep->latest[place_of(change)];

	/* A state that lasts no time is no state. */
	if (*latest && sweep->held.items[*latest - 1].time_ns == change->time_ns) {
		sweep->held.items[*latest - 1] = *change;
		return;
	}
	ARRAY_PUSH(sweep->held) = *change;
	*latest = sweep->held.count;
}

void sweep_fill_idle(struct sweep *sweep, const struct claim *claim)
{
	const struct request *request = claim->request;

	for (size_t i = sweep->held.count; i && sweep->held.items[i - 1].time_ns >= claim->since_ns;
	     i--) {
		struct change *change = &sweep->held.items[i - 1];

		if (change->engine != request->engine || change->load.state == STATE_BUSY)
			continue;
		change->load.state = STATE_BUSY;
		change->load.selected_busy = request->client->selected;
		change->context = request->context;
		change->seqno = request->seqno;
	}
}

static void open_window(struct account *account)
{
	struct sweep *sweep = &account->sweep;

	sweep->opened = true;
	for (size_t i = 0; i < COUNT_OF(sweep->before_window); i++) {
		struct change *change = &sweep->before_window[i];

		change->time_ns = account->window.start_ns;
		if (change->engine || change->mhz)
			OBSERVERS_TELL(&account->observers, change, change);
	}
}

static void deliver(struct account *account, struct change *change)
{
	struct sweep *sweep = &account->sweep;
	const struct window *window = &account->window;

	if (window->start_ns == UNKNOWN || change->time_ns <= window->start_ns) {
		sweep->before_window[place_of(change)] = *change;
		return;
	}
	if (!sweep->opened)
		open_window(account);
	change->time_ns = max_ns(change->time_ns, sweep->settled_ns);
	if (change->time_ns < window->to_ns)
		OBSERVERS_TELL(&account->observers, change, change);
}

/* A request is concluded only after its context save, though it was done before. */
static int64_t before_saves(const struct account *account, int64_t time_ns)
{
	for (size_t i = 0; i < account->engines.count; i++)
		if (account->engines.all[i].saving)
			time_ns = min_ns(time_ns, account->engines.all[i].saving->result.done_ns);
	return time_ns;
}

static void release_before(struct account *account, int64_t time_ns)
{
	struct sweep *sweep = &account->sweep;
	const struct window *window = &account->window;
	size_t released = 0;

	time_ns = before_saves(account, time_ns);
	while (released < sweep->held.count && sweep->held.items[released].time_ns < time_ns)
		deliver(account, &sweep->held.items[released++]);
	ARRAY_DROP(sweep->held, released);
	for (size_t i = 0; i < COUNT_OF(sweep->latest); i++)
		sweep->latest[i] = sweep->latest[i] > released ? sweep->latest[i] - released : 0;
	if (window->start_ns == UNKNOWN || time_ns <= max_ns(window->start_ns, sweep->settled_ns))
		return;
	if (!sweep->opened)
		open_window(account);
	sweep->settled_ns = min_ns(time_ns, window->to_ns);
	OBSERVERS_TELL(&account->observers, settled, sweep->settled_ns);
}

void sweep_release_until(struct account *account, int64_t time_ns)
{
	bool filled[MAX_ENGINES] = { 0 };
	struct claim *claim;

	if (!account->observers.want_changes)
		return;
	TAILQ_FOREACH(claim, &account->claims.open, link) {
		bool *engine_filled = &filled[claim->request->engine->info->index];

		if (*engine_filled || claim->since_ns >= time_ns ||
		    foresees_overtaking(claim->request) || foresees_lost_end(claim->request))
			continue;
		sweep_fill_idle(&account->sweep, claim);
		claim->presumed = *engine_filled = true;
	}
	release_before(account, time_ns);
}

void sweep_release_settled(struct account *account)
{
	const struct claim *oldest = TAILQ_FIRST(&account->claims.open);

	if (account->sweep.held.count > MAX_HELD_CHANGES)
		sweep_release_until(account, account->now_ns);
	else if (account->observers.want_changes)
		release_before(account, oldest ? oldest->since_ns : account->now_ns);
}

void sweep_release(struct sweep *sweep)
{
	free(sweep->held.items);
}
