/* Finds the events that bound frames: present calls, marks, page flips, or one that is named. */
#ifndef ACCOUNT_TRACK_DISPLAY_BOUNDARIES_H
#define ACCOUNT_TRACK_DISPLAY_BOUNDARIES_H

#include "account/track/cpu/states.h"

struct boundaries {
	struct records *records;
	const struct frame_options *options;
	struct pattern *usual_mark;
	struct thread_states threads;
	/* The vblanks that clients have asked to be told of, which are no flips. */
	struct vblank_event queued[64];
	size_t queued_count;
	struct event last_vblanks[8]; /* by crtc */
	int64_t refresh_ns;
	bool has_selected; /* a selected thread has had a boundary */
};

/* They start zeroed. Borrows both. */
void boundaries_init(struct boundaries *boundaries, struct records *records,
		     const struct frame_options *options);

/* Takes events as they are read, and gives their boundaries and the states of threads. */
void boundaries_take(struct boundaries *boundaries, const struct event *events, size_t count);

void boundaries_release(struct boundaries *boundaries);

#endif
