#include "account/track/blockers.h"

/* A signal's callbacks run in the same interrupt, or in a worker that it wakes. */
#define JUST_BEFORE_NS (200 * NS_PER_US)

void blockers_see_completion(struct last_signal *last, const struct tracked_request *request,
			     int64_t time_ns)
{
	*last = (struct last_signal){ time_ns,
				      { .number = request->id.number, .kind = BLOCKER_INFERRED } };
}

void blockers_see_signal(struct last_signal *last, const struct event *signal,
			 const struct request_ahead *request)
{
	if (signal->flags & EVENT_JOB)
		return;
	*last = (struct last_signal){ signal->time_ns,
				      { request && !request->only_waited ? request->number : 0,
					fence_of(signal), signal->timeline, BLOCKER_INFERRED } };
}

void blockers_see_submit(const struct last_signal *last, struct tracked_request *request)
{
	const struct tracked_request *previous = TAILQ_PREV(request, request_list, context_link);
	int64_t since_ns = max_ns(request->id.first_ns + 1, request->submit_ns - JUST_BEFORE_NS);

	if (last->time_ns >= since_ns)
		request->blocker = last->blocker;
	else if (previous && previous->submit_ns >= since_ns)
		request->blocker = previous->blocker;
}
