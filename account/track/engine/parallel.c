#include "account/track/engine/parallel.h"

#include "account/track/engine/fifo.h"
#include "account/track/request/state.h"

struct tracked_request *parallel_next(struct tracked_engine *engine)
{
	struct tracked_request *job;

	while ((job = fifo_occupant(engine))) {
		fifo_remove(job);
		if (!job->context->running)
			break;
	}
	return job;
}

void parallel_pass_on(const struct tracked_request *job)
{
	struct tracked_request *next = TAILQ_NEXT(job, context_link);

	if (next && next->state == STATE_DISPATCHED && !next->in_fifo)
		fifo_append(next);
}

void parallel_start(struct tracked_request *job, int64_t since_ns)
{
	TAILQ_INSERT_TAIL(&job->engine->running, job, fifo_link);
	job->engine->selected_running += job->id.selected;
	job->engine->changed = true;
	job->context->running = job;
	job->context->running_since_ns = since_ns;
}

void parallel_stop(struct tracked_request *job)
{
	TAILQ_REMOVE(&job->engine->running, job, fifo_link);
	job->engine->selected_running -= job->id.selected;
	job->engine->changed = true;
	job->context->running = NULL;
}
