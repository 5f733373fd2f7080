/* Splits a frame by cause, once the history holds all the requests that reach into it. */
#ifndef ACCOUNT_FRAME_SPLIT_H
#define ACCOUNT_FRAME_SPLIT_H

#include "account/cause/explain.h"
#include "account/frame/stream.h"

/* Room to work in. Zero it to start, and set `history`. */
struct splitter {
	const struct history *history;
	struct breakdown breakdown;
	ARRAY(const struct past_request *) requests; /* the client's, oldest first */
	ARRAY(struct own_slice) slices;
	size_t next_request, next_slice;
};

/* `sleeps` are those of the pending frame. */
struct split_frame splitter_split(struct splitter *splitter, struct frame_stream *stream,
				  const struct pending_frame *pending, const struct sleep *sleeps);

void splitter_release(struct splitter *splitter);

#endif
