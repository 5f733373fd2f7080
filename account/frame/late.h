/* Finds the late frames of each stream, by its medians. */
#ifndef ACCOUNT_FRAME_LATE_H
#define ACCOUNT_FRAME_LATE_H

#include "account/frame/stream.h"

struct medians {
	int64_t duration_ns, ns[CAUSE_COUNT];
};

/* The frame's time in a cause, as far as that can make it late. */
int64_t late_time_in(const struct split_frame *frame, enum cause cause,
		     const struct stream *stream);

/* This also brings the stream's record up to date. */
struct frame late_judge(struct frame_stream *of, const struct split_frame *split,
			const struct medians *medians, const struct frame_options *options);

/* Once the trace has ended, and the stream has its target. */
void late_see_end(struct frame_stream *stream);

/* Only for a frame that is known to be late, as this looks its addresses up. */
void late_set_path(struct frame *frame, struct critical_path *path,
		   const struct symbol_source *symbols);

/* `uses` counts the streams that have had each name. */
void late_name_stream(struct frame_stream *stream, struct map *uses);

/* At the end. Names the streams, puts the longest first, and gives the frames of each in turn. */
void late_give_frames(struct streams *streams, const struct frame_options *options,
		      uint64_t kept_paths, struct records *records);

#endif
