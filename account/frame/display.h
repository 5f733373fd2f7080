/*
 * No event says whose work a flip shows. It is taken to be that of the clients which have finished
 * a request for at least half of the display's recent flips, as a compositor and its programs do.
 */
#ifndef ACCOUNT_FRAME_DISPLAY_H
#define ACCOUNT_FRAME_DISPLAY_H

#include "account/cause/history.h"
#include "account/frame/stream.h"

/*
 * Finds the last request of each such client within the frame, the latest first. Returns how many.
 */
size_t display_find_shown(struct frame_stream *stream, const struct history *history,
			  struct stretch frame,
			  const struct past_request *shown[MAX_SHOWN_CLIENTS]);

#endif
