/* The last pass: holds engine states back until no backfill can alter them, then gives them out. */
#ifndef ACCOUNT_TRACK_ENGINE_SETTLE_H
#define ACCOUNT_TRACK_ENGINE_SETTLE_H

#include "account/track/engine/meter.h"

/* An engine's state or, without an engine, the frequency. They go out in one order. */
struct unsettled {
	struct engine_state state;
	uint32_t mhz;
};

struct settle {
	ARRAY(struct unsettled) held;
	int64_t settled_ns;
	bool window_opened;
	struct unsettled before_window[MAX_ENGINES + 1]; /* the frequency is in the last place */
};

void settle_add(struct settle *settle, const struct unsettled *added);

/* Gives the job its engine wherever the held states have that idle. */
void settle_backfill(struct settle *settle, const struct unconfirmed_job *job);

/* Gives out the states before a time that none of the unconfirmed jobs can alter. */
void settle_confirmed(struct settle *settle, struct records *records,
		      const struct unconfirmed_list *jobs, int64_t time_ns);

/* Gives out all before a time. An unconfirmed job that nothing has overtaken is presumed to run. */
void settle_until(struct settle *settle, struct records *records,
		  const struct unconfirmed_list *jobs, int64_t time_ns);

#endif
