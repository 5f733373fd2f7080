/* Makes frames of boundaries, splits each by cause, and gives them as records at the end. */
#ifndef ACCOUNT_FRAME_FRAMES_H
#define ACCOUNT_FRAME_FRAMES_H

#include "account/frame/split.h"

#define MAX_STREAMS 256

/* Zero it to start. */
struct frames {
	struct records *records;
	const struct frame_options *options;
	struct history *history;
	struct splitter splitter;
	ARRAY(struct frame_stream *) streams;
	struct map by_tid;     /* the first of each thread's streams */
	size_t pending_sleeps; /* in all streams */
	bool has_more_streams;
};

/* After the history. Borrows the options. The frames must not move. */
void frames_follow(struct frames *frames, const struct frame_options *options,
		   struct history *history, struct records *records);

void frames_release(struct frames *frames);

#endif
