/* Makes frames of boundaries, splits each by cause, and gives them as records at the end. */
#ifndef ACCOUNT_FRAME_FRAMES_H
#define ACCOUNT_FRAME_FRAMES_H

#include "account/frame/choice.h"
#include "account/frame/split.h"

#define MAX_STREAMS 4096

/* Zero it to start. */
struct frames {
	struct records *records;
	const struct frame_options *options;
	struct history *history;
	uint64_t top;
	struct splitter splitter;
	struct streams streams;
	struct map by_owner; /* the latest stream of each tid and source, or of each display */
	struct stream_choice choice;
	bool has_more_streams;
};

/* After the history. Borrows the options. The frames must not move. */
void frames_follow(struct frames *frames, const struct frame_options *options, uint64_t top,
		   bool wants_profiles, struct history *history, struct records *records);

void frames_release(struct frames *frames);

#endif
