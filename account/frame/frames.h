/* Makes frames of boundaries, splits each by cause, and gives them as records. */
#ifndef ACCOUNT_FRAME_FRAMES_H
#define ACCOUNT_FRAME_FRAMES_H

#include "account/frame/live.h"

/* Zero it to start. */
struct frames {
	struct records *records;
	const struct frame_options *options;
	struct history *history;
	uint64_t top, kept_paths; /* for each stream */
	struct splitter splitter;
	struct stream_table streams;
	struct stream_choice choice;
	struct live_frames live;
};

/* After the history. Borrows the options. The frames must not move. */
void frames_follow(struct frames *frames, const struct frame_options *options, uint64_t top,
		   bool wants_profiles, struct history *history, struct records *records);

void frames_release(struct frames *frames);

#endif
