#include "account/account.h"

#include <stdlib.h>

#include "account/clients.h"
#include "account/occupancy.h"
#include "account/track.h"
#include "account/waits.h"

struct account *account_new(const struct selection *selection, const struct catalog *catalog,
			    struct error *error)
{
	struct account *account = memory_zeroed(sizeof(*account));

	account->selection = selection;
	account->catalog = catalog;
	account->error = error;
	account->totals.window = &account->window;
	window_init(&account->window, selection);
	horizon_init(&account->horizon);
	identities_init(&account->identities);
	TAILQ_INIT(&account->claims.open);
	return account;
}

void account_observe(struct account *account, const struct observer *observer, void *self)
{
	ARRAY_PUSH(account->observers.all) = (struct subscription){ observer, self };
	account->observers.want_events |= observer->event != NULL;
	account->observers.want_changes |= observer->change || observer->settled;
}

void account_feed(struct account *account, const struct batch *batch)
{
	horizon_feed(account, batch);
	sweep_release_settled(account);
}

void account_catch_up(struct account *account)
{
	sweep_release_until(account, horizon_catch_up(account));
}

bool account_finish(struct account *account)
{
	horizon_drain(account);
	if (account->error->status || !account->requests || !engines_check_selection(account) ||
	    !clients_check_selection(account) || !window_close(&account->window, account->error))
		return false;
	account->now_ns = max_ns(account->now_ns, account->window.end_ns);
	/* Ignored engines may have run on past the window. */
	account->window.to_ns = account->window.end_ns;
	occupancy_apply_frequencies(account);
	track_finish(account);
	totals_advance(&account->totals, account->now_ns);
	sweep_release_until(account, INT64_MAX);
	return true;
}

void account_free(struct account *account)
{
	if (!account)
		return;
	horizon_release(&account->horizon);
	claims_release(&account->claims);
	identities_release(&account->identities);
	sweep_release(&account->sweep);
	waits_release(account->spare_waits);
	clients_release(account);
	totals_release(&account->totals);
	engines_release(&account->engines);
	free(account->observers.all.items);
	free(account->frequencies.items);
	free(account);
}
