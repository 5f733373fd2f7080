/* Turns events into requests and totals, for summary.h to sum up and for observers to follow. */
#ifndef ACCOUNT_ACCOUNT_H
#define ACCOUNT_ACCOUNT_H

#include "account/claim.h"
#include "account/engines.h"
#include "account/horizon.h"
#include "account/identify.h"
#include "account/loss.h"
#include "account/observer.h"
#include "account/stats/totals.h"
#include "account/sweep.h"

/* Things that make the figures less sure, for the warnings. */
struct doubts {
	uint64_t late_evidence, presumed_busy, hung;
	struct hung {
		const struct engine *engine;
		uint64_t ctx;
		uint32_t seqno;
		int64_t age_ns;
		bool charged;
	} oldest_hung;
};

struct account {
	const struct selection *selection;
	const struct catalog *catalog;
	struct error *error;
	struct window window;
	struct engines engines;
	struct totals totals;
	ARRAY(struct client *) clients;
	uint64_t requests;
	struct loss loss;
	struct doubts doubts;

	/* Working state. */
	int64_t now_ns;
	struct observers observers;
	struct horizon horizon;
	struct identities identities;
	struct claims claims;
	struct sweep sweep;
	struct map clients_by_key;
	struct open_wait *spare_waits;
	/* Kept back until a request event shows that they lie within the window. */
	ARRAY(struct change) frequencies;
	bool has_frequencies;
};

/* Borrows all three. A limit that is passed sets `error`. */
struct account *account_new(const struct selection *selection, const struct catalog *catalog,
			    struct error *error);

/* Before the first batch. */
void account_observe(struct account *account, const struct observer *observer, void *self);

/* Takes over the marks' text. */
void account_feed(struct account *account, const struct batch *batch);

/* For live output: accounts for all but the last moments of what was fed. */
void account_catch_up(struct account *account);

/* Accounts for everything. False if there were no requests, or with `error` set. */
bool account_finish(struct account *account);

/* Accepts NULL. */
void account_free(struct account *account);

#endif
