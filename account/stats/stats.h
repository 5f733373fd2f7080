/* The statistics that every run gathers, for the figures, the findings and the reports. */
#ifndef ACCOUNT_STATS_STATS_H
#define ACCOUNT_STATS_STATS_H

#include "account/account.h"
#include "account/stats/totals.h"
#include "account/stats/warmup.h"

struct client_totals {
	uint64_t requests, executed;
	int64_t busy_ns, latency_ns, behind_ns;
};

struct stats {
	const struct overview *overview;
	struct totals totals;
	ARRAY(struct client_totals) clients; /* by a client's index */
	struct warmups warmups;
};

/* The stats start zeroed, and must not move. */
void stats_follow(struct stats *stats, struct account *account);

/* Once the account is finished. */
void stats_finish(struct stats *stats);
void stats_release(struct stats *stats);

#endif
