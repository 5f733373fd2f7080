/* Judges each frame as soon as it is split, by the frames of its stream that came just before. */
#ifndef ACCOUNT_FRAME_RECENT_H
#define ACCOUNT_FRAME_RECENT_H

#include "account/frame/stream.h"

/* For each of the stream's frames, in order. `next` are those that have ended since. */
struct frame recent_judge(struct frame_stream *stream, const struct split_frame *split,
			  const struct stretch *next, size_t next_count,
			  const struct frame_options *options);

/* Whether a late frame, with its path if it has one, looks like a pause with nothing to draw. */
bool recent_may_be_idle(const struct frame *frame);

#endif
