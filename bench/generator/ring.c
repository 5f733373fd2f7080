#include "bench/generator/ring.h"

#include "bench/generator/request.h"
#include "bench/generator/tracer.h"

static void end_work(struct simulation *simulation, void *subject);

static void tell_firmware(struct simulation *simulation, struct request *request)
{
	trace_request(simulation, STEP_EXECUTE, &idle_task, request, 0);
	trace_request(simulation, STEP_IN, &idle_task, request, 0);
	trace_request(simulation, STEP_TELL_FIRMWARE, &idle_task, request, 0);
}

/* A job is ready before the worker sees that it is, and while its ring is full. */
static void run_job(struct simulation *simulation, struct request *request)
{
	struct context *context = request->context;

	if (request->unblocked_ns > context->last_ready_ns)
		context->last_ready_ns = request->unblocked_ns;
	request->submit_ns = context->last_ready_ns;
	request->run_ns = simulation->now_ns;
	request_meet_blocker(simulation, request);
	request_drop_blocker(simulation, request);
	trace_request(simulation, STEP_RUN, &worker_task, request, 0);
	trace_request(simulation, context->has_run ? STEP_FEED_QUEUE : STEP_START_QUEUE,
		      &worker_task, request, 0);
	trace_request(simulation, STEP_SCHEDULED, &worker_task, request, 0);
	context->has_run = true;
}

static void start_first(struct simulation *simulation, struct engine *engine)
{
	if (!engine->running && engine->load)
		request_start(simulation, engine, engine->first, end_work);
}

static void feed(struct simulation *simulation, void *subject)
{
	struct engine *engine = subject;
	uint32_t depth = simulation->kernel->ring_depth;

	if (simulation->now_ns < engine->paused_until_ns) {
		agenda_add(&simulation->agenda, engine->paused_until_ns, feed, engine);
		return;
	}
	for (; engine->withheld && (!depth || engine->load < depth); engine->load++) {
		if (simulation->kernel->backend == BACKEND_GUC)
			tell_firmware(simulation, engine->withheld);
		else
			run_job(simulation, engine->withheld);
		engine->withheld = engine->withheld->next_on_ring;
	}
	start_first(simulation, engine);
}

static void end_work(struct simulation *simulation, void *subject)
{
	struct engine *engine = subject;

	engine->first = engine->running->next_on_ring;
	engine->load--;
	request_finish(simulation, engine, false);
	start_first(simulation, engine);
	if (engine->withheld)
		model_after(simulation, model_random_ns(simulation, 3 * US, 10 * US), feed, engine);
}

void ring_submit(struct simulation *simulation, struct request *request)
{
	struct engine *engine = request->engine;

	if (engine->first)
		engine->last->next_on_ring = request;
	else
		engine->first = request;
	engine->last = request;
	if (!engine->withheld)
		engine->withheld = request;
	feed(simulation, engine);
}

void ring_withdraw(struct engine *engine, const struct client *client)
{
	struct request **link = &engine->first;

	engine->last = engine->withheld = NULL;
	for (struct request *job; (job = *link);) {
		if (!job->run_ns && job->context->client == client) {
			*link = job->next_on_ring;
			continue;
		}
		if (!job->run_ns && !engine->withheld)
			engine->withheld = job;
		engine->last = job;
		link = &job->next_on_ring;
	}
}
