/* What lies in the window, while its end may not be known yet. */
#ifndef EMIT_TIMELINE_CLIP_H
#define EMIT_TIMELINE_CLIP_H

#include "account/records.h"
#include "account/window.h"

static inline bool clip_touches(const struct window *window, int64_t start_ns, int64_t end_ns)
{
	return window->start_ns != UNKNOWN && end_ns >= window->start_ns &&
	       start_ns <= window->to_ns;
}

/* Cuts the stretch to the window. False if it lies outside, or if its start is UNKNOWN. */
static inline bool clip_stretch(const struct window *window, struct stretch *stretch)
{
	if (stretch->start_ns == UNKNOWN || stretch->end_ns < stretch->start_ns ||
	    !clip_touches(window, stretch->start_ns, stretch->end_ns))
		return false;
	stretch->start_ns = max_ns(stretch->start_ns, window->start_ns);
	stretch->end_ns = min_ns(stretch->end_ns, window->to_ns);
	return true;
}

/* For a request's last record. */
static inline bool clip_keeps_request(const struct window *window, const struct request *request)
{
	return request->in_window ||
	       (request->done_ns != UNKNOWN &&
		clip_touches(window, request->id->first_ns,
			     request->done_ns + max_ns(request->stage_ns[STAGE_CTXSAVE], 0)));
}

#endif
