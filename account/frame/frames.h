/* Finds the frames of a trace, and splits each by cause. */
#ifndef ACCOUNT_FRAME_FRAMES_H
#define ACCOUNT_FRAME_FRAMES_H

#include "account/frame/cpus.h"
#include "account/frame/split.h"

#define MAX_STREAMS 256

/* Zero it to start. */
struct frames {
	const struct frame_options *options;
	struct history *history;
	struct pattern *usual_mark;
	struct cpus cpus;
	struct splitter splitter;
	ARRAY(struct stream *) streams; /* at the end, only those of the source that is used */
	bool has_more_streams;
	/* The vblanks that clients have asked to be told of, which are no flips. */
	struct event queued[64];
	size_t queued_count;
};

/* After the history. Borrows the options. The frames must not move. */
void frames_follow(struct frames *frames, const struct frame_options *options,
		   struct history *history, struct account *account);

void frames_release(struct frames *frames);

#endif
