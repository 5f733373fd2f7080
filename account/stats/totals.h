/* The requests and the time of some stretch of the trace: the whole window, or one interval. */
#ifndef ACCOUNT_STATS_TOTALS_H
#define ACCOUNT_STATS_TOTALS_H

#include "account/records.h"
#include "account/stats/distribution.h"
#include "account/stats/kernels.h"
#include "account/stats/warmup.h"

struct engine_totals {
	struct engine_usage usage;
	uint64_t requests, unfinished, partial, cancelled, merged, preemptions;
	uint64_t prompt_ends, drivers_own;
	uint64_t doubted[DOUBT_COUNT]; /* how many requests each doubt touches */
	struct distribution stages[STAGE_COUNT];
};

/* Zero it to start. */
struct totals {
	struct gpu_usage gpu;
	struct engine_totals *engines[MAX_ENGINES];
};

struct client_totals {
	uint64_t requests, executed;
	int64_t busy_ns, latency_ns, behind_ns;
};

/* What every run gathers, for the figures, the findings and the reports. */
struct stats {
	const struct overview *overview;
	struct totals totals;
	ARRAY(struct client_totals) clients; /* by a client's index */
	int64_t in_flight_ns[MAX_ENGINES];   /* the age of each engine's oldest request at the
						window's end */
	struct warmups warmups;
	struct kernels kernels;
};

/* For adding to. */
struct engine_totals *totals_obtain(struct totals *totals, const struct engine *engine);

/* For a request in the window. */
void totals_add_request(struct totals *totals, const struct request *request);

/* Ends the adding, after which the totals can be read. */
void totals_finish(struct totals *totals);
const struct engine_totals *totals_of(const struct totals *totals, const struct engine *engine);

/* The engine's own doubts, and those that touch over 1% of its requests. */
uint32_t totals_doubts(const struct totals *totals, const struct engine *engine);

/* Leaves them empty, and ready for use again. */
void totals_release(struct totals *totals);

/* The stats start zeroed, and must not move. */
void stats_follow(struct stats *stats, struct records *records);

/* Of an engine in the whole window or, with NULL, of all the GPU's that are listed. */
uint32_t stats_doubts(const struct stats *stats, const struct engine *engine);

/* Once the account is finished. */
void stats_finish(struct stats *stats);
void stats_release(struct stats *stats);

#endif
