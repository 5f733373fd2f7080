/*
 * Chooses the streams to report: each process's best source, and the flips where they add
 * something.
 */
#ifndef ACCOUNT_FRAME_CHOICE_H
#define ACCOUNT_FRAME_CHOICE_H

#include "account/frame/stream.h"
#include "base/ordered_map.h"

/* Zero it to start. */
struct stream_choice {
	ORDERED_MAP(struct process_frames) processes;
	ARRAY(const struct thread *)
	without_frames; /* afterwards: a thread of each such busy client */
};

void choice_follow(struct stream_choice *choice, struct records *records);

/* By the window so far, which has that duration. The caller frees the items. */
struct streams choice_make(struct stream_choice *choice, const struct streams *all,
			   int64_t duration_ns);

void choice_release(struct stream_choice *choice);

#endif
