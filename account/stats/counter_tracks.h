/* Turns states and counters into the stretches in which the GPU had one frequency, or was busy. */
#ifndef ACCOUNT_STATS_COUNTER_TRACKS_H
#define ACCOUNT_STATS_COUNTER_TRACKS_H

#include "account/records.h"

/* Zero it to start, and set the first three fields. */
struct counter_tracks {
	void (*frequency)(void *self, struct stretch stretch, uint32_t mhz);
	void (*busy)(void *self, struct stretch stretch); /* may be NULL */
	void *self;

	uint32_t mhz; /* 0 until the first counter: the time before it is at no known frequency */
	int64_t mhz_since_ns, busy_since_ns;
	bool is_busy;
};

void counter_tracks_see_state(struct counter_tracks *tracks, const struct engine_state *state);
void counter_tracks_see_counter(struct counter_tracks *tracks, const struct counter *counter);

/* Ends what is still going on. */
void counter_tracks_finish(struct counter_tracks *tracks, int64_t end_ns);

#endif
