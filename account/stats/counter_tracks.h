/* Turns changes into the stretches in which the whole GPU had one frequency, or was busy. */
#ifndef ACCOUNT_STATS_COUNTER_TRACKS_H
#define ACCOUNT_STATS_COUNTER_TRACKS_H

#include "emit/timeline/clip.h"

/* Zero it to start, and set the first three fields. */
struct counter_tracks {
	void (*frequency)(void *self, struct stretch stretch, uint32_t mhz);
	void (*busy)(void *self, struct stretch stretch); /* may be NULL */
	void *self;

	uint32_t mhz, busy_engines;
	int64_t mhz_since_ns, busy_since_ns;
	bool is_busy[MAX_ENGINES];
};

void counter_tracks_see_change(struct counter_tracks *tracks, const struct change *change);

/* Ends what is still going on. */
void counter_tracks_finish(struct counter_tracks *tracks, int64_t end_ns);

#endif
