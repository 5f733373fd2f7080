/*
 * No event says whose work a flip shows. It is taken to be that of a client which finishes a
 * request for nearly every flip, as the compositor and the programs that it shows do.
 */
#ifndef ACCOUNT_FRAME_DISPLAY_H
#define ACCOUNT_FRAME_DISPLAY_H

#include "account/cause/history.h"
#include "account/frame/stream.h"

/* The client that the frame's flip waited for, or NULL. Sets the frame's `showed_nothing_new`. */
const struct thread *display_find_client(struct frame_stream *stream, const struct history *history,
					 const struct pending_frame *pending,
					 struct split_frame *frame);

#endif
