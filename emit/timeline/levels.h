/* Turns changes into the stretches in which the whole GPU had one frequency, or was busy. */
#ifndef EMIT_TIMELINE_LEVELS_H
#define EMIT_TIMELINE_LEVELS_H

#include "emit/timeline/clip.h"

/* Zero it to start, and set the first three fields. */
struct levels {
	void (*frequency)(void *self, struct stretch stretch, uint32_t mhz);
	void (*busy)(void *self, struct stretch stretch); /* may be NULL */
	void *self;

	uint32_t mhz, busy_engines;
	int64_t mhz_since_ns, busy_since_ns;
	bool is_busy[MAX_ENGINES];
};

void levels_see_change(struct levels *levels, const struct change *change);

/* Ends what is still going on. */
void levels_finish(struct levels *levels, int64_t end_ns);

#endif
