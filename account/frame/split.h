/* Splits a frame by cause, once the history holds all that it depends on, and logs it. */
#ifndef ACCOUNT_FRAME_SPLIT_H
#define ACCOUNT_FRAME_SPLIT_H

#include "account/cause/walk.h"
#include "account/frame/stream.h"

/* Room to work in. Zero it to start, and set the first two. */
struct splitter {
	const struct history *history;
	uint64_t kept_paths; /* for each stream */
	struct breakdown breakdown;
	struct links links;
	const struct thread *waiters[MAX_WALK_DEPTH];
	ARRAY(struct stretch) slices;
};

void splitter_add_frame(struct splitter *splitter, struct frame_stream *stream,
			struct stretch when);

/* For the frame that the trace leaves open, which is logged only if whoever draws it is stuck. */
void splitter_add_open_frame(struct splitter *splitter, struct frame_stream *stream,
			     struct stretch when);

void splitter_release(struct splitter *splitter);

#endif
