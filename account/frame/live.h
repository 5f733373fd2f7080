/* Gives frames while the trace is still being read, and forgets the streams that have gone. */
#ifndef ACCOUNT_FRAME_LIVE_H
#define ACCOUNT_FRAME_LIVE_H

#include "account/frame/frames.h"

/* Before the frames that are settled by then are given. */
void live_choose_streams(struct frames *frames, int64_t now_ns);

/* For the frame that has just been split. `next` is the place of the pending one that follows. */
void live_give_frame(struct frames *frames, struct frame_stream *stream,
		     const struct split_frame *split, size_t next);

#endif
