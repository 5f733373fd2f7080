#include "bench/generator/execlists.h"

#include "bench/generator/request.h"
#include "bench/generator/tracer.h"
#include "bench/generator/truth.h"

#define LONGEST_RUN 8

static void schedule(struct simulation *simulation, struct engine *engine, struct request *saved,
		     bool rotate);

static struct context *first_queued(const struct engine *engine)
{
	struct context *urgent = TAILQ_FIRST(&engine->queues[PRIORITY_DISPLAY]);

	return urgent ? urgent : TAILQ_FIRST(&engine->queues[PRIORITY_NORMAL]);
}

static void run_tasklet(struct simulation *simulation, void *subject)
{
	struct engine *engine = subject;

	if (simulation->now_ns < engine->paused_until_ns)
		agenda_add(&simulation->agenda, engine->paused_until_ns, run_tasklet, engine);
	else if (!engine->saving)
		schedule(simulation, engine, NULL, false);
}

static void kick(struct simulation *simulation, struct engine *engine)
{
	model_after(simulation, model_random_ns(simulation, 3 * US, 10 * US), run_tasklet, engine);
}

static uint32_t backlog(const struct engine *engine)
{
	return engine->ports[0].length + engine->ports[1].length + (first_queued(engine) != NULL);
}

static void balance(struct simulation *simulation, struct context *context)
{
	struct engine *sibling = &simulation->engines[context->engine->instance ? DECODE : ENCODE];

	if (backlog(sibling) >= backlog(context->engine))
		return;
	context->engine = sibling;
	kick(simulation, sibling);
}

static void enqueue(struct simulation *simulation, struct context *context, bool in_front)
{
	if (context->is_virtual)
		balance(simulation, context);
	if (in_front)
		TAILQ_INSERT_HEAD(&context->engine->queues[context->priority], context, link);
	else
		TAILQ_INSERT_TAIL(&context->engine->queues[context->priority], context, link);
	context->scheduled = true;
}

void execlists_submit(struct simulation *simulation, struct request *request)
{
	if (!request->context->scheduled)
		enqueue(simulation, request->context, false);
	kick(simulation, request->context->engine);
}

/* Adds its context's ready requests to a port, and says whether there were any. */
static bool lengthen_run(struct simulation *simulation, struct engine *engine, uint32_t number)
{
	struct port *port = &engine->ports[number];
	struct request *next = port->last ? port->last->next : port->context->oldest;
	uint32_t length = port->length;

	for (; next && next->submitted && port->length < LONGEST_RUN; next = next->next) {
		next->engine = engine;
		next->global = ++engine->global;
		port->last = next;
		port->length++;
		trace_request(simulation, STEP_EXECUTE, &idle_task, next, 0);
		if (!simulation->kernel->rewrites_ports)
			trace_request(simulation, STEP_IN, &idle_task, next, number);
	}
	return port->length > length;
}

static bool fill_ports(struct simulation *simulation, struct engine *engine)
{
	struct port *ports = engine->ports;
	bool changed = false;

	for (uint32_t number = 0; number < 2; number++) {
		struct context *context = first_queued(engine);

		if (ports[number].context || !context)
			continue;
		TAILQ_REMOVE(&engine->queues[context->priority], context, link);
		ports[number].context = context;
		changed |= lengthen_run(simulation, engine, number);
	}
	/* Only the last run may grow, so that no context waits for ever. */
	if (ports[0].context)
		changed |= lengthen_run(simulation, engine, ports[1].context != NULL);
	return changed;
}

static void trace_unfinished_outs(struct simulation *simulation, const struct port ports[2])
{
	for (size_t number = 0; number < 2 && ports[number].last; number++)
		trace_request(simulation, STEP_OUT, &idle_task, ports[number].last, false);
}

static void trace_ins(struct simulation *simulation, const struct port ports[2])
{
	for (uint32_t number = 2; number--;)
		if (ports[number].last)
			trace_request(simulation, STEP_IN, &idle_task, ports[number].last, number);
}

static void trace_unsubmits(struct simulation *simulation, const struct port *port)
{
	const struct request *request = port->length ? port->context->oldest : NULL;

	for (uint32_t i = 0; i < port->length; i++, request = request->next)
		trace_request(simulation, STEP_UNSUBMIT, &idle_task, request, 0);
}

/* A preempted context keeps its turn. One whose timeslice is over goes to the back. */
static void empty_ports(struct simulation *simulation, struct engine *engine, bool rotate)
{
	if (engine->running)
		request_stop(simulation, engine);
	trace_unsubmits(simulation, &engine->ports[1]);
	trace_unsubmits(simulation, &engine->ports[0]);
	if (engine->ports[1].context)
		enqueue(simulation, engine->ports[1].context, true);
	enqueue(simulation, engine->ports[0].context, !rotate);
	engine->ports[0] = engine->ports[1] = (struct port){ 0 };
}

static bool is_outranked(const struct simulation *simulation, const struct engine *engine)
{
	const struct context *first = engine->ports[0].context, *rival = first_queued(engine);

	return simulation->kernel->preempts && first && rival && rival->priority > first->priority;
}

static void end_timeslice(struct simulation *simulation, void *subject)
{
	struct engine *engine = subject;
	const struct context *rival = engine->ports[1].context;

	if (!engine->running || engine->timeslice_end_ns != simulation->now_ns)
		return;
	if (rival && rival->priority == engine->ports[0].context->priority) {
		schedule(simulation, engine, NULL, true);
		return;
	}
	engine->timeslice_end_ns += model_round(simulation, simulation->options->timeslice_ns);
	agenda_add(&simulation->agenda, engine->timeslice_end_ns, end_timeslice, engine);
}

static void end_save(struct simulation *simulation, void *subject)
{
	struct engine *engine = subject;
	struct port left = engine->ports[0];

	truth_span(simulation, "ctxsave", left.last, engine->since_ns);
	engine->saving = left.context->scheduled = false;
	engine->ports[0] = engine->ports[1];
	engine->ports[1] = (struct port){ 0 };
	if (left.context->oldest && left.context->oldest->submitted)
		enqueue(simulation, left.context, false);
	schedule(simulation, engine, left.last, false);
}

static void end_work(struct simulation *simulation, void *subject)
{
	struct engine *engine = subject;
	struct port *port = &engine->ports[0];

	/* A preemption leaves the appointment behind. */
	if (!engine->running ||
	    engine->since_ns + engine->running->remaining_ns != simulation->now_ns)
		return;
	request_finish(simulation, engine, --port->length);
	engine->saving = !port->length;
	if (engine->saving)
		model_after(simulation, model_random_ns(simulation, 4 * US, 25 * US), end_save,
			    engine);
	else
		request_start(simulation, engine, port->context->oldest, end_work);
}

static void start_first_port(struct simulation *simulation, struct engine *engine)
{
	int64_t timeslice_ns = model_round(simulation, simulation->options->timeslice_ns);

	if (engine->running || !engine->ports[0].context)
		return;
	request_start(simulation, engine, engine->ports[0].context->oldest, end_work);
	engine->timeslice_end_ns = simulation->now_ns + timeslice_ns;
	if (timeslice_ns)
		model_after(simulation, timeslice_ns, end_timeslice, engine);
}

/*
 * `saved` is the last request of a run that has just left the engine. Older kernels report what
 * leaves the ports before what enters them, and newer ones after.
 */
static void schedule(struct simulation *simulation, struct engine *engine, struct request *saved,
		     bool rotate)
{
	const struct port before[2] = { engine->ports[0], engine->ports[1] };
	bool rewrites = simulation->kernel->rewrites_ports;
	bool preempting = rotate || is_outranked(simulation, engine);

	if (saved && !rewrites)
		trace_request(simulation, STEP_OUT, &idle_task, saved, true);
	if (preempting && !rewrites)
		trace_unfinished_outs(simulation, before);
	if (preempting)
		empty_ports(simulation, engine, rotate);

	bool changed = fill_ports(simulation, engine) || preempting;

	if (changed && rewrites)
		trace_ins(simulation, engine->ports);
	if (saved && rewrites)
		trace_request(simulation, STEP_OUT, &idle_task, saved, true);
	if (changed && rewrites)
		trace_unfinished_outs(simulation, before);
	start_first_port(simulation, engine);
}
