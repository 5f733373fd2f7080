/* The three passes: the look-ahead notes what will happen, the tracker acts on it, time settles. */
#include "account/account.h"

#include <stdlib.h>

#include "account/track/tracker.h"

struct account {
	struct lookahead lookahead;
	struct tracker tracker;
};

struct account *account_new(const struct selection *selection, const struct catalog *catalog,
			    struct error *error)
{
	struct account *account = memory_zeroed(sizeof(*account));

	lookahead_init(&account->lookahead, catalog, error);
	tracker_init(&account->tracker, &account->lookahead, selection, error);
	return account;
}

void account_observe(struct account *account, const struct observer *observer, void *self)
{
	struct sink *sink = &account->tracker.sink;

	/* An output such as the table follows nothing, and should cost no record a detour. */
	if (!memcmp(observer, &(struct observer){ 0 }, sizeof(*observer)))
		return;
	ARRAY_PUSH(sink->observers) = (struct subscription){ *observer, self };
	sink->wants_states |= observer->engine_state || observer->counter || observer->settled;
	sink->wants_steps |= observer->step != NULL;
	account->lookahead.keeps_retires = sink->wants_steps;
}

const struct overview *account_overview(const struct account *account)
{
	return &account->tracker.sink.overview;
}

void account_feed(struct account *account, const struct batch *batch)
{
	lookahead_feed(&account->lookahead, batch);
	tracker_run(&account->tracker);
	tracker_settle(&account->tracker, UNKNOWN);
}

void account_catch_up(struct account *account)
{
	int64_t until_ns = lookahead_catch_up(&account->lookahead);

	tracker_run(&account->tracker);
	tracker_settle(&account->tracker, until_ns);
}

bool account_finish(struct account *account)
{
	lookahead_drain(&account->lookahead);
	tracker_run(&account->tracker);
	if (!tracker_finish(&account->tracker))
		return false;
	tracker_settle(&account->tracker, INT64_MAX);
	return true;
}

void account_free(struct account *account)
{
	if (!account)
		return;
	tracker_release(&account->tracker);
	lookahead_release(&account->lookahead);
	free(account);
}
