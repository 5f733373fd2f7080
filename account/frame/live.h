/* Gives frames while the trace is still being read, and forgets the streams that have gone. */
#ifndef ACCOUNT_FRAME_LIVE_H
#define ACCOUNT_FRAME_LIVE_H

#include "account/frame/choice.h"
#include "account/frame/split.h"

/* Zero it to start, and set the first five. */
struct live_frames {
	struct records *records;
	const struct frame_options *options;
	struct splitter *splitter;
	struct stream_table *streams;
	struct stream_choice *choice;
	int64_t choice_ns;     /* when the streams were last chosen */
	size_t choice_streams; /* how many there were */
	struct map name_uses;
};

/* Before the frames that are settled by then are given. */
void live_frames_choose_streams(struct live_frames *live, int64_t now_ns);

/* For the frame that has just been split. `next` is the place of the pending one that follows. */
void live_frames_give(struct live_frames *live, struct frame_stream *stream,
		      const struct split_frame *split, size_t next);

void live_frames_release(struct live_frames *live);

#endif
