/* Sums frames into the figures of their streams, in bounded memory for each. */
#ifndef ACCOUNT_STATS_STREAM_SUMS_H
#define ACCOUNT_STATS_STREAM_SUMS_H

#include "account/figures/run.h"
#include "account/records.h"

/* Zero it to start, and set `top`. */
struct stream_sums {
	uint64_t top; /* the length of each ranked list */
	struct map by_stream;
	ARRAY(struct frame_sums *) open;
	LIST(struct stream_figures) rows;
	bool are_live;
	uint64_t dropped; /* of the rows of streams that had gone */
};

void stream_sums_add(struct stream_sums *streams, const struct frame *frame);

/* Makes the row of a stream that is about to go, if it has had a frame. */
void stream_sums_end(struct stream_sums *streams, const struct stream *stream);

/* Ends every stream, and hands the rows over. The sums can then be used again. */
struct list stream_sums_take(struct stream_sums *streams);

/*
 * The same for a whole run. Without a target, its live frames were judged by other medians than a
 * later reading would take, so what is late is an estimate.
 */
struct list stream_sums_take_whole(struct stream_sums *streams, bool has_target);

void stream_sums_release(struct stream_sums *streams);

#endif
