/*
 * Adds up each engine's and the GPU's time, and backfills it.
 *
 * A job that never ends must be charged nothing, and one that runs for minutes must be charged in
 * full. If a job's completion is not within the look-ahead when its turn comes, it may be either.
 * Such a job is unconfirmed. It leaves the engine to others, and the engine's idle time is held
 * back from then on. A completion turns the held time into busy time. Without one, it is idle.
 *
 * Likewise a job that never runs must not make its engine's idle time count as blocked. A stalled
 * job is in no queue, and if it runs after all, the time with no work meanwhile gets another cause.
 */
#ifndef ACCOUNT_TRACK_ENGINE_METER_H
#define ACCOUNT_TRACK_ENGINE_METER_H

#include "account/track/request/tracked.h"
#include "base/pool.h"

struct unconfirmed_job {
	struct tracked_request *request;
	uint64_t serial;
	int64_t since_ns, since_clock_ns;
	bool presumed; /* observers have been told that it holds the engine */
	TAILQ_ENTRY(unconfirmed_job) link, engine_link;
};

struct meter {
	int64_t now_ns;
	int64_t clock_ns; /* how much of the window has passed; all totals count on this clock */
	struct gpu_meter gpu;
	struct unconfirmed_list unconfirmed; /* oldest first */
	struct held_idle gpu_idle, selected_gpu_idle;
	uint64_t last_serial;
	uint32_t last_stall;
	struct pool jobs;
};

struct backfill {
	int64_t length_ns, in_window_ns;
};

/* What the engine does from now on. */
void meter_set_activity(struct meter *meter, struct tracked_engine *engine, enum activity activity,
			bool selected_busy);

/* `clock_ns` may lie ahead of the meter's, as a change of frequency does not widen the window. */
void meter_set_frequency(struct meter *meter, int64_t clock_ns, uint32_t mhz);

/* Starts to hold idle time back for the request. */
void meter_hold(struct meter *meter, struct tracked_request *request);

/* Turns the time that is held for the request into busy time. */
struct backfill meter_backfill(struct meter *meter, const struct tracked_request *request);

/* Ends the hold. What no other job can take is idle time. */
void meter_unhold(struct meter *meter, struct tracked_request *request);

void meter_stall(struct meter *meter, struct tracked_request *job);

/* Ends the stall, and returns how much idle time it has given this cause. */
int64_t meter_resume(struct meter *meter, struct tracked_request *job, enum activity cause);

/* Ends the job's stall, if it has one, and leaves the idle time as it is. */
void meter_unstall(struct tracked_request *job);

/* Brings the engine's usage, and the GPU's, up to now. */
void meter_read(struct meter *meter, struct tracked_engine *engine);

void meter_release_engine(struct tracked_engine *engine);
void meter_release(struct meter *meter);

#endif
