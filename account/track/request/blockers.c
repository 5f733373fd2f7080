#include "account/track/request/blockers.h"

/* A signal's callbacks run in the same interrupt, or in a worker that it wakes. */
#define JUST_BEFORE_NS (200 * NS_PER_US)

void blockers_see_completion(struct last_signal *last, const struct tracked_request *request,
			     int64_t time_ns)
{
	const struct request_ahead *ahead = request->ahead;
	struct fence_name fence =
		ahead->context->by_handle ? job_of(ahead)->fence : fence_of_request(ahead);

	last->time_ns = time_ns;
	last->blocker = (struct blocker){ .number = request->id.number,
					  .fence = fence,
					  .kind = BLOCKER_INFERRED };
}

void blockers_see_signal(struct last_signal *last, const struct lookup *lookup,
			 const struct event *signal)
{
	if (signal->flags & EVENT_JOB)
		return;
	last->time_ns = signal->time_ns;
	/* A request that another event has just completed is no longer there to be looked up. */
	if (last->blocker.number && is_same_fence(last->blocker.fence, fence_of(signal)))
		return;

	const struct request_ahead *request = lookup_awaited(lookup, signal);

	last->blocker = (struct blocker){
		.number = request && !request->only_waited ? request->number : 0,
		.fence = fence_of(signal),
		.timeline = signal->gpu.timeline,
		.kind = BLOCKER_INFERRED,
		.is_foreign = !request && !lookup_context_of_fence(lookup, signal),
	};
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
