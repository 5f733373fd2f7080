/*
 * The model of an engine whose trace has only adds and ends. The add stands for the dispatch, and
 * from there the engine is a FIFO. So its busy time is an upper bound.
 */
#ifndef ACCOUNT_TRACK_ENGINE_ADDS_H
#define ACCOUNT_TRACK_ENGINE_ADDS_H

#include "account/track/engine/notify.h"

/* Only a later wait or retire gives the global seqno here, so it is taken from the look-ahead. */
static inline void adds_preview(struct tracked_request *request)
{
	notify_expect(request, request->ahead->global_seqno);
}

/* Returns whether the request counts as dispatched from its first event on. */
static inline bool adds_begin(struct tracked_request *request)
{
	adds_preview(request);
	return request->ahead->added;
}

#endif
