/* What the engines did in some stretch of time: the whole window, or one interval. */
#ifndef ACCOUNT_STATS_TOTALS_H
#define ACCOUNT_STATS_TOTALS_H

#include "account/model.h"
#include "account/stats/distribution.h"
#include "account/window.h"

struct engine_totals {
	int64_t since_ns;
	struct load load;
	int64_t state_ns[STATE_BUSY + 1], selected_busy_ns;
	double runnable_ns, queued_ns, wait_ns;

	uint64_t requests, unfinished, partial, merged, preemptions, prompt_ends;
	struct distribution stages[STAGE_COUNT];
};

/* Time with at least one engine busy, and time with none. */
struct union_totals {
	uint32_t engines;
	int64_t busy_ns, idle_ns;
};

struct totals {
	const struct window *window; /* clips all time */
	struct engine_totals *engines[MAX_ENGINES];
	struct {
		int64_t since_ns, clocked_ns;
		struct union_totals all, selected;
		uint32_t mhz;
		double mhz_ns;
	} gpu;
};

struct engine_totals *totals_make_engine(struct totals *totals, const struct engine *engine);

static inline struct engine_totals *totals_of(struct totals *totals, const struct engine *engine)
{
	struct engine_totals *found = totals->engines[engine->info->index];

	return found ? found : totals_make_engine(totals, engine);
}

void totals_apply(struct totals *totals, const struct change *change);
void totals_apply_load(struct totals *totals, const struct engine *engine, int64_t time_ns,
		       struct load load);
void totals_add_result(struct totals *totals, const struct engine *engine,
		       const struct result *result);

/* Bring the GPU and one engine, or all of them, up to a time. */
void totals_advance_engine(struct totals *totals, const struct engine *engine, int64_t time_ns);
void totals_advance(struct totals *totals, int64_t time_ns);

/* Zeroes the figures, and keeps the loads. */
void totals_restart(struct totals *totals);
void totals_release(struct totals *totals);

#endif
