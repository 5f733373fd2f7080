#include "account/instant.h"

/* No hardware answers within the first. The second is for an end in the thread that ran the job. */
#define INSTANT_NS (10 * NS_PER_US)
#define INSTANT_IN_THREAD_NS (100 * NS_PER_US)

/* A queue that misreports its jobs ends nearly all at once. A quick job among slow ones is only
 * quick. */
static int64_t instant_jobs_of(const struct context *context)
{
	return context->instant_jobs > context->jobs / 2 ? context->instant_jobs : 0;
}

void instant_see_end(const struct request *request, const struct event *signal)
{
	if (!request->job || request->submit_ns == UNKNOWN)
		return;

	struct context *context = request->context;
	bool in_thread = signal->task && signal->task == request->runner;
	bool instant = signal->time_ns - request->submit_ns <=
		       (in_thread ? INSTANT_IN_THREAD_NS : INSTANT_NS);

	request->engine->instant_jobs -= instant_jobs_of(context);
	context->jobs++;
	context->instant_jobs += instant;
	request->engine->instant_jobs += instant_jobs_of(context);
}
