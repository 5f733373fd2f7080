/* Finds the late frames of each stream, by its medians, once the trace has ended. */
#ifndef ACCOUNT_FRAME_LATE_H
#define ACCOUNT_FRAME_LATE_H

#include "account/frame/stream.h"

/* Names the streams, puts the longest first, and gives the frames of each in turn. */
void late_give_frames(struct streams *streams, const struct frame_options *options,
		      uint64_t kept_paths, struct records *records);

#endif
