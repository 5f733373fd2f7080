/* Turns the readings of a PMU's frequency counters into changes of frequency, within the ring. */
#ifndef ACCOUNT_TRACK_PMU_FREQUENCY_H
#define ACCOUNT_TRACK_PMU_FREQUENCY_H

#include "account/track/lookahead/kinds.h"
#include "account/track/lookahead/ring.h"

struct cycles {
	uint64_t position; /* of the first reading */
	double megacycles, ns;
};

/* Zero it to start. */
struct cycle_count {
	int64_t read_ns, read_before_ns;
	struct cycles latest; /* of the last moment, in the time that the GPU was awake */
	struct cycles sum;    /* in the time that the driver sampled */
	uint32_t last_mhz;
};

/* For the entry that is being noted. */
void frequency_see_reading(struct cycle_count *count, struct kinds *kinds, const struct ring *ring,
			   uint64_t position);

/* After the last reading: in a short trace, a rough mean is better than none. */
void frequency_finish(struct cycle_count *count, struct kinds *kinds, const struct ring *ring);

#endif
