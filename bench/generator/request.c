#include "bench/generator/request.h"

#include <stdlib.h>

#include "bench/generator/tracer.h"
#include "bench/generator/truth.h"

/* Longer than a context save or a wake-up, which both still name the request. */
#define SOONEST_RETIRE_NS (50 * US)

static bool is_scheduler(const struct simulation *simulation)
{
	return simulation->kernel->backend == BACKEND_SCHEDULER;
}

static struct request *obtain(struct simulation *simulation)
{
	struct request *request = simulation->spare_requests;

	if (request) {
		simulation->spare_requests = request->next;
		return request;
	}
	request = allocate(1, sizeof(*request));
	request->slot = simulation->slots++;
	return request;
}

void request_meet_blocker(struct simulation *simulation, struct request *job)
{
	uint32_t depth = simulation->kernel->ring_depth;

	if (!job->blocker || job->met_blocker || (depth && job->engine->load >= depth))
		return;
	job->met_blocker = true;
	trace_request(simulation, STEP_MEET_DEPENDENCY, &worker_task, job, 0);
}

/* A context's requests become ready in order, so a blocked one holds back those after it. */
static void submit_unblocked(struct simulation *simulation, void *subject)
{
	struct context *context = subject;

	struct request *request;

	if (context->client->killed)
		return;
	while ((request = context->unsubmitted) && !request->blocked) {
		context->unsubmitted = request->next;
		request->submitted = true;
		request->submit_ns = simulation->now_ns;
		trace_request(simulation, STEP_SUBMIT, &worker_task, request, 0);
		simulation->submit(simulation, request);
	}
	if (request && request == context->oldest && is_scheduler(simulation))
		request_meet_blocker(simulation, request);
}

static void submit_soon(struct simulation *simulation, struct context *context)
{
	model_after(simulation, model_random_ns(simulation, 2 * US, 8 * US), submit_unblocked,
		    context);
}

static void join_context(struct request *request, struct context *context)
{
	if (context->oldest)
		context->newest->next = request;
	else
		context->oldest = request;
	context->newest = request;
	context->added++;
	if (!context->unsubmitted)
		context->unsubmitted = request;
}

struct request *request_add(struct simulation *simulation, struct context *context, int64_t work_ns,
			    struct request *after)
{
	const struct task *task = &context->client->task;
	struct request *request = obtain(simulation);

	context->seqno += simulation->kernel->seqno_step;
	*request = (struct request){
		.id = simulation->requests++,
		.slot = request->slot,
		.seqno = context->seqno,
		.job_id = ++context->engine->jobs,
		.context = context,
		.engine = context->is_virtual ? NULL : context->engine,
		.add_ns = simulation->now_ns,
		.remaining_ns = model_round(simulation, work_ns),
		.unblocked_ns = simulation->now_ns,
		.blocked = after != NULL,
		.blocker = is_scheduler(simulation) ? after : NULL,
	};
	join_context(request, context);
	trace_request(simulation, STEP_QUEUE, task, request, 0);
	trace_request(simulation, STEP_ADD, task, request, 0);
	trace_request(simulation, STEP_ENABLE_SIGNAL, task, request, 0);
	if (after) {
		after->dependent = request;
		trace_request(simulation, STEP_DECLARE_DEPENDENCY, task, request, 0);
	}
	if (!after || is_scheduler(simulation))
		submit_soon(simulation, context);
	return request;
}

void request_start(struct simulation *simulation, struct engine *engine, struct request *request,
		   action_fn *ended)
{
	engine->running = request;
	engine->since_ns = simulation->now_ns;
	model_after(simulation, request->remaining_ns, ended, engine);
}

void request_stop(struct simulation *simulation, struct engine *engine)
{
	truth_span(simulation, "execute", engine->running, engine->since_ns);
	engine->running->remaining_ns -= simulation->now_ns - engine->since_ns;
	engine->running = NULL;
	engine->since_ns = simulation->now_ns;
}

static void recycle(struct simulation *simulation, struct request *request)
{
	request->next = simulation->spare_requests;
	simulation->spare_requests = request;
}

static void retire(struct simulation *simulation, void *subject)
{
	struct request *request = subject;

	trace_request(simulation, STEP_RETIRE, &worker_task, request, 0);
	request->retired = true;
	if (!request->dependent || !is_scheduler(simulation))
		recycle(simulation, request);
}

void request_drop_blocker(struct simulation *simulation, struct request *job)
{
	if (!job->blocker)
		return;
	job->blocker->dependent = NULL;
	if (job->blocker->retired)
		recycle(simulation, job->blocker);
	job->blocker = NULL;
}

static void retire_in_order(struct simulation *simulation, struct request *request)
{
	struct context *context = request->context;
	int64_t due_ns =
		simulation->now_ns + model_random_ns(simulation, SOONEST_RETIRE_NS,
						     simulation->kernel->longest_retire_ns);

	if (due_ns > context->last_retire_ns)
		context->last_retire_ns = due_ns;
	agenda_add(&simulation->agenda, context->last_retire_ns, retire, request);
}

/* The scheduler drops a killed client's jobs once those that were run have ended. */
void requests_cancel(struct simulation *simulation, struct context *context)
{
	for (struct request *job; (job = context->oldest) && !job->run_ns;) {
		context->oldest = job->next;
		request_drop_blocker(simulation, job);
		trace_request(simulation, STEP_SCHEDULED, &worker_task, job, 0);
		trace_request(simulation, STEP_CANCEL, &worker_task, job, 0);
		truth_cancelled(simulation, job);
		retire_in_order(simulation, job);
	}
}

void request_finish(struct simulation *simulation, struct engine *engine, bool merged)
{
	struct request *request = engine->running;

	request_stop(simulation, engine);
	request->context->oldest = request->next;
	trace_request(simulation, STEP_DONE, &idle_task, request, request->awaited);
	truth_request(simulation, request, merged);
	if (request->dependent) {
		request->dependent->blocked = false;
		request->dependent->unblocked_ns = simulation->now_ns;
		submit_soon(simulation, request->dependent->context);
	}
	simulation->see_done(simulation, request);
	retire_in_order(simulation, request);
	if (request->context->client->killed)
		requests_cancel(simulation, request->context);
}

void requests_release(struct simulation *simulation)
{
	while (simulation->spare_requests)
		free(obtain(simulation));
}
