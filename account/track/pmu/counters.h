/* Adds up the readings of the hardware's busy counters that lie within the window. */
#ifndef ACCOUNT_TRACK_PMU_COUNTERS_H
#define ACCOUNT_TRACK_PMU_COUNTERS_H

#include "account/track/request/tracked.h"

/* The usual time between readings is known only after this many. */
#define FIRST_SILENCES 4

/* The time between two moments at which a PMU was read, and how much of it matters. */
struct silence {
	int64_t length_ns, relevant_ns;
};

/* Adds up the time that no reading covers. */
struct unread {
	int64_t ns;
	struct silence first[FIRST_SILENCES];
	uint8_t first_count;
};

/* Zero it to start. */
struct counters {
	struct pmu_times {
		int64_t read_ns, read_before_ns; /* the last two moments at which it was read */
		int64_t period_ns;		 /* the shortest time between two; or 0 */
		int64_t usual_ns;     /* the same, but one late reading does not shorten it */
		struct unread unread; /* of the window */
	} pmus[MAX_COUNTERS];
	struct traced {
		int64_t busy_ns;      /* by the trace, at the last moment */
		struct unread unread; /* of that busy time */
	} traced[MAX_ENGINES];
	struct counter_sum {
		double total;
		double by_last_event; /* in case the window ends with the latest request event */
		int64_t read_ns;
		int64_t guessed_ns; /* how far off the readings that were shared out may be */
	} sums[MAX_COUNTERS];
};

/* `engines` are all those of the tracker. */
void counters_see_reading(struct counters *counters, const struct overview *overview,
			  const struct tracked_engine *engines, const struct event *reading);

/* Fills in the overview's `counted`, once the window is closed. */
void counters_finish(const struct counters *counters, const struct catalog *catalog,
		     const struct tracked_engine *engines, struct overview *overview);

#endif
