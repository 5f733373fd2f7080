/* Adds up the readings of the hardware's busy counters that lie within the window. */
#ifndef ACCOUNT_TRACK_COUNTERS_H
#define ACCOUNT_TRACK_COUNTERS_H

#include "account/records.h"

/* Zero it to start. */
struct counters {
	struct pmu_times {
		int64_t read_ns, read_before_ns; /* the last two moments at which it was read */
		int64_t period_ns;		 /* the shortest time between two; or 0 */
	} pmus[MAX_COUNTERS];
	struct counter_sum {
		double total;
		double by_last_event; /* in case the window ends with the latest request event */
		int64_t read_ns;
		int64_t guessed_ns; /* how far off the readings that were shared out may be */
	} sums[MAX_COUNTERS];
};

void counters_see_reading(struct counters *counters, const struct window *window,
			  const struct event *reading);

/* Fills in the overview's `counted`, once the window is closed. */
void counters_finish(const struct counters *counters, const struct catalog *catalog,
		     struct overview *overview);

#endif
