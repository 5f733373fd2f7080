/* The requests and the time of some stretch of the trace: the whole window, or one interval. */
#ifndef ACCOUNT_STATS_TOTALS_H
#define ACCOUNT_STATS_TOTALS_H

#include "account/records.h"
#include "account/stats/distribution.h"

struct engine_totals {
	struct engine_usage usage;
	uint64_t requests, unfinished, partial, merged, preemptions, prompt_ends;
	struct distribution stages[STAGE_COUNT];
};

/* Zero it to start. */
struct totals {
	struct gpu_usage gpu;
	struct engine_totals *engines[MAX_ENGINES];
};

/* For adding to. */
struct engine_totals *totals_obtain(struct totals *totals, const struct engine *engine);

/* For a request in the window. */
void totals_add_request(struct totals *totals, const struct request *request);

/* Ends the adding, after which the totals can be read. */
void totals_finish(struct totals *totals);
const struct engine_totals *totals_of(const struct totals *totals, const struct engine *engine);

/* Leaves them empty, and ready for use again. */
void totals_release(struct totals *totals);

#endif
