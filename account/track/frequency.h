/* Turns the readings of a PMU's frequency counters into changes of frequency, within the ring. */
#ifndef ACCOUNT_TRACK_FREQUENCY_H
#define ACCOUNT_TRACK_FREQUENCY_H

#include "account/track/kinds.h"
#include "account/track/ring.h"

/* Zero it to start. */
struct cycle_count {
	uint64_t first; /* the position of its first reading */
	uint64_t megacycles, awake_ns;
	int64_t last_ns;
	uint32_t last_mhz;
};

/* For the entry that is being noted. */
void frequency_see_reading(struct cycle_count *count, struct kinds *kinds, const struct ring *ring,
			   uint64_t position);

/* After the last reading: in a short trace, a rough mean is better than none. */
void frequency_finish(struct cycle_count *count, struct kinds *kinds, const struct ring *ring);

#endif
