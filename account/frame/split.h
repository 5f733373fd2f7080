/* Splits a frame by cause, once the history holds all that it depends on. */
#ifndef ACCOUNT_FRAME_SPLIT_H
#define ACCOUNT_FRAME_SPLIT_H

#include "account/cause/walk.h"
#include "account/frame/stream.h"

/* Room to work in. Zero it to start, and set the history. */
struct splitter {
	const struct history *history;
	const struct thread *client;	  /* of the last frame; may be NULL */
	const struct past_request *shown; /* by that frame, if it is a flip */
	struct breakdown breakdown;
	struct links links;
	const struct thread *waiters[MAX_WALK_DEPTH];
	ARRAY(struct stretch) slices;
};

struct split_frame splitter_split(struct splitter *splitter, struct frame_stream *stream,
				  struct stretch when);

/* For the frame that the trace leaves open. False unless whoever draws it is stuck. */
bool splitter_split_open(struct splitter *splitter, struct frame_stream *stream,
			 struct split_frame *frame);

/* Walks the last frame a second time, which few frames need. `path` starts zeroed. */
void splitter_find_path(struct splitter *splitter, const struct frame_stream *stream,
			struct stretch when, struct critical_path *path);

void splitter_release(struct splitter *splitter);

#endif
