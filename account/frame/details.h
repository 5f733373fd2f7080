/* What the trace shows of a frame beside its critical path: the GPU's clock, and buffer moves. */
#ifndef ACCOUNT_FRAME_DETAILS_H
#define ACCOUNT_FRAME_DETAILS_H

#include "account/cause/history.h"
#include "account/frame/stream.h"

/* Tells the path what is unusual. */
void details_describe(const struct frame_stream *stream, const struct thread_history *history,
		      const struct thread *client, struct stretch frame,
		      struct critical_path *path);

/* After that, for each of the stream's frames in order. */
void details_follow(struct frame_stream *stream, const struct thread_history *history,
		    const struct thread *client, struct stretch frame);

#endif
