#include "bench/generator/workload.h"

#include <inttypes.h>
#include <stdlib.h>

#include "bench/generator/request.h"
#include "bench/generator/ring.h"
#include "bench/generator/tracer.h"
#include "bench/generator/truth.h"

#define REFRESH_NS (16667 * US)
#define MOST_IN_FLIGHT 12
#define SLOW_FACTOR 3
#define SLOW_PCT 3
#define LONG_JOB_NUMBER 3
#define DOOMED_PROFILE 2
#define SEQNOS_BEFORE_WRAP 20

/* Part of a frame: some requests in one context. The first waits for the stage before. */
struct stage {
	enum engine_id engine;
	uint32_t requests;
	int64_t work_ns;
};

static const struct profile {
	struct task task;
	enum priority priority;
	int64_t period_ns;
	uint32_t wait_pct; /* how often the thread waits for its frame */
	uint32_t stage_count;
	struct stage stages[3];
} profiles[] = {
	{ .task = { "gnome-shell", 1544, 1544, 1 },
	  .priority = PRIORITY_DISPLAY,
	  .period_ns = REFRESH_NS,
	  .wait_pct = 30,
	  .stage_count = 1,
	  .stages = { { RENDER, 2, 620 * US } } },
	{ .task = { "Web Content", 2211, 2260, 2 },
	  .period_ns = 8100 * US,
	  .wait_pct = 25,
	  .stage_count = 2,
	  .stages = { { COPY, 2, 380 * US }, { RENDER, 3, 1150 * US } } },
	{ .task = { "ffmpeg", 30211, 30211, 3 },
	  .period_ns = 4300 * US,
	  .wait_pct = 20,
	  .stage_count = 3,
	  .stages = { { DECODE, 2, 760 * US },
		      { ENHANCE, 1, 1050 * US },
		      { ENCODE, 1, 2350 * US } } },
	{ .task = { "MediaPDecoder", 2211, 2274, 2 },
	  .period_ns = 15900 * US,
	  .wait_pct = 50,
	  .stage_count = 1,
	  .stages = { { DECODE, 1, 1700 * US } } },
};

static int64_t draw_work(struct simulation *simulation, const struct stage *stage,
			 const struct context *context)
{
	const struct options *options = simulation->options;
	int64_t spread_ns = stage->work_ns * options->spread_pct / 100;
	int64_t work_ns =
		stage->work_ns + random_between(&simulation->random, -spread_ns, spread_ns);

	if (options->long_job_ns && stage->engine == COPY &&
	    context->engine->jobs + 1 == LONG_JOB_NUMBER)
		return options->long_job_ns;
	if (context->added < options->warmup ||
	    (spread_ns && random_chance(&simulation->random, SLOW_PCT)))
		work_ns *= SLOW_FACTOR;
	return 1 + (int64_t)((double)work_ns * options->scale);
}

static void add_next_request(struct simulation *simulation, void *subject);

static bool may_run_ahead(const struct simulation *simulation, const struct client *client)
{
	return client->in_flight * COUNT_OF(profiles) < simulation->options->in_flight;
}

static void begin_frame(struct simulation *simulation, void *subject)
{
	struct client *client = subject;
	char mark[32];

	if (model_is_over(simulation) || client->killed)
		return;
	if (simulation->options->in_flight && !may_run_ahead(simulation, client)) {
		model_after(simulation, client->profile->period_ns, begin_frame, client);
		return;
	}
	client->frame_start_ns = simulation->now_ns;
	client->frames++;
	if (client->profile->priority == PRIORITY_DISPLAY) {
		snprintf(mark, sizeof(mark), "frame %" PRIu64, client->frames);
		trace_mark(simulation, &client->task, mark);
		truth_mark(simulation, mark);
	}
	add_next_request(simulation, client);
}

static void sleep_until_next_frame(struct simulation *simulation, struct client *client)
{
	int64_t left_ns = client->frame_start_ns + client->profile->period_ns - simulation->now_ns;

	if (left_ns < 0 || may_run_ahead(simulation, client))
		left_ns = 0;
	model_after(simulation, left_ns + model_random_ns(simulation, 5 * US, 90 * US), begin_frame,
		    client);
}

static void end_wait(struct simulation *simulation, void *subject)
{
	struct request *request = subject;
	struct client *client = request->context->client;

	trace_request(simulation, STEP_WAIT_END, &client->task, request, 0);
	if (tracer_shows(simulation->tracer, STEP_WAIT_END))
		truth_span(simulation, "wait", request, client->wait_start_ns);
	sleep_until_next_frame(simulation, client);
}

/* A client that is far ahead of the GPU waits too, which keeps queues short at any --scale. */
static void end_frame(struct simulation *simulation, void *subject)
{
	struct client *client = subject;
	bool waits = client->in_flight >= MOST_IN_FLIGHT ||
		     random_chance(&simulation->random, client->profile->wait_pct);

	if (!waits || !client->latest || simulation->options->in_flight || client->doomed) {
		sleep_until_next_frame(simulation, client);
		return;
	}
	client->latest->awaited = true;
	client->wait_start_ns = simulation->now_ns;
	trace_request(simulation, STEP_WAIT_BEGIN, &client->task, client->latest, 0);
}

/* Moves on by one request, and says whether the frame has more. */
static bool advance(struct client *client)
{
	if (++client->added_in_stage < client->profile->stages[client->stage].requests)
		return true;
	client->added_in_stage = 0;
	client->stage = (client->stage + 1) % client->profile->stage_count;
	return client->stage;
}

static void add_next_request(struct simulation *simulation, void *subject)
{
	struct client *client = subject;
	const struct stage *stage = &client->profile->stages[client->stage];
	struct context *context = &client->contexts[(size_t)client->stage * client->copies +
						    client->frames % client->copies];
	bool depends = client->stage && !client->added_in_stage;

	if (simulation->requests >= simulation->options->requests || client->killed)
		return;
	client->latest = request_add(simulation, context, draw_work(simulation, stage, context),
				     depends ? client->latest : NULL);
	client->in_flight++;

	int64_t pause_ns = simulation->options->in_flight
				   ? US
				   : model_random_ns(simulation, 30 * US, 220 * US);

	model_after(simulation, pause_ns, advance(client) ? add_next_request : end_frame, client);
}

void workload_see_done(struct simulation *simulation, struct request *request)
{
	struct client *client = request->context->client;

	client->in_flight--;
	if (client->latest == request)
		client->latest = NULL;
	if (request->awaited)
		model_after(simulation, model_random_ns(simulation, 4 * US, 30 * US), end_wait,
			    request);
}

static void kill_client(struct simulation *simulation, void *subject)
{
	struct client *client = subject;

	client->killed = true;
	for (size_t i = 0; i < ENGINE_COUNT; i++)
		ring_withdraw(&simulation->engines[i], client);
	for (uint32_t i = 0; i < client->profile->stage_count * client->copies; i++)
		requests_cancel(simulation, &client->contexts[i]);
}

static void change_frequency(struct simulation *simulation, void *unused)
{
	uint32_t before = simulation->mhz;

	if (model_is_over(simulation))
		return;
	while (simulation->mhz == before)
		simulation->mhz = 50 * (uint32_t)random_between(&simulation->random, 12, 23);
	trace_machine(simulation, STEP_FREQUENCY, &worker_task, simulation->mhz);
	truth_frequency(simulation);
	model_after(simulation, model_random_ns(simulation, 5 * MS, 40 * MS), change_frequency,
		    unused);
}

static void refresh_display(struct simulation *simulation, void *unused)
{
	if (model_is_over(simulation))
		return;
	trace_machine(simulation, STEP_VBLANK, &idle_task, ++simulation->vblanks);
	model_after(simulation, REFRESH_NS, refresh_display, unused);
}

static void open_contexts(struct simulation *simulation, struct client *client, uint32_t *opened)
{
	const struct options *options = simulation->options;
	uint32_t count = client->profile->stage_count * client->copies;

	client->contexts = allocate(count, sizeof(*client->contexts));
	for (uint32_t i = 0; i < count; i++, ++*opened) {
		enum engine_id engine = client->profile->stages[i / client->copies].engine;

		client->contexts[i] = (struct context){
			.client = client,
			.engine = &simulation->engines[engine],
			.index = *opened,
			.ctx = simulation->kernel->first_ctx + 2 * *opened,
			.seqno = options->wrap ? 0 - (uint32_t)SEQNOS_BEFORE_WRAP : 0,
			/* A compositor that never pauses would starve the others. */
			.priority =
				options->in_flight ? PRIORITY_NORMAL : client->profile->priority,
			.is_virtual =
				options->virtual_engines && (engine == DECODE || engine == ENCODE),
		};
	}
}

static uint32_t copies_of_each_stage(uint32_t contexts)
{
	uint32_t stages = 0;

	for (size_t i = 0; i < COUNT_OF(profiles); i++)
		stages += profiles[i].stage_count;
	return contexts ? (contexts + stages - 1) / stages : 1;
}

void workload_start(struct simulation *simulation)
{
	uint32_t opened = 0;

	simulation->clients = allocate(COUNT_OF(profiles), sizeof(*simulation->clients));
	for (size_t i = 0; i < COUNT_OF(profiles); i++) {
		struct client *client = &simulation->clients[i];

		client->profile = &profiles[i];
		client->task = profiles[i].task;
		client->copies = copies_of_each_stage(simulation->options->contexts);
		snprintf(client->timeline, sizeof(client->timeline), "%s[%" PRIu32 "]",
			 client->task.comm, client->task.pid);
		open_contexts(simulation, client, &opened);
		model_after(simulation, model_random_ns(simulation, 100 * US, 3 * MS), begin_frame,
			    client);
	}
	if (simulation->options->kill_ns) {
		simulation->clients[DOOMED_PROFILE].doomed = true;
		model_after(simulation, simulation->options->kill_ns, kill_client,
			    &simulation->clients[DOOMED_PROFILE]);
	}
	if (tracer_shows(simulation->tracer, STEP_FREQUENCY))
		change_frequency(simulation, NULL);
	refresh_display(simulation, NULL);
}

void workload_release(struct simulation *simulation)
{
	for (size_t i = 0; i < COUNT_OF(profiles); i++)
		free(simulation->clients[i].contexts);
	free(simulation->clients);
}
