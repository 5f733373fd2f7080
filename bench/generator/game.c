#include "bench/generator/game.h"

#include "bench/generator/chain.h"
#include "bench/generator/request.h"
#include "bench/generator/tracer.h"
#include "bench/generator/truth.h"

#define PERIOD_NS (16667 * US)
#define LATE_PCT 12
#define CHAIN_PCT 70
#define SLIGHTLY_SLOW_PCT 30
#define COMPOSE_NS (500 * US)
#define SWITCH_NS (10 * US)

enum cause {
	GPU,
	GPU_CONTENTION,
	DEPENDENCY,
	DRIVER,
	CPU,
	CPU_CONTENTION,
	SLEEP,
	CAUSE_COUNT
};

static const char *const causes[CAUSE_COUNT][2] = {
	{ "gpu", "game" },	 { "gpu_contention", "blender" },
	{ "dependency", "mpv" }, { "driver", "" },
	{ "cpu", "game" },	 { "cpu_contention", "cc1" },
	{ "sleep", "game" },
};

enum queue {
	OF_GAME,
	OF_GAME_THREAD,
	OF_VIDEO,
	OF_RIVAL,
	OF_BYSTANDER,
	OF_COMPOSITOR,
	QUEUE_COUNT
};

static const struct {
	struct task task;
	enum engine_id engine;
} owners[QUEUE_COUNT] = {
	[OF_GAME] = { { "game", 4100, 4100, 1 }, RENDER },
	[OF_GAME_THREAD] = { { "game:cs0", 4100, 4107, 2 }, RENDER },
	[OF_VIDEO] = { { "mpv", 5300, 5300, 2 }, DECODE },
	[OF_RIVAL] = { { "blender", 5200, 5200, 2 }, RENDER },
	[OF_BYSTANDER] = { { "darktable", 5400, 5400, 2 }, ENHANCE },
	[OF_COMPOSITOR] = { { "kwin", 900, 900, 2 }, RENDER },
};

static const struct task compiler = { "cc1", 6000, 6000, 1 }, shell = { "sh", 6002, 6002, 1 },
			 linker = { "ld", 6001, 6001, 3 }, idle_1 = { "swapper/1", 0, 0, 1 },
			 idle_3 = { "swapper/3", 0, 0, 3 };

struct game {
	struct client clients[QUEUE_COUNT];
	struct context contexts[QUEUE_COUNT];
	int64_t frame_start_ns, extra_ns[CAUSE_COUNT];
	const struct request *awaited;
	struct chain chain;
	struct task workers[MOST_THREADS];
	const struct task *elsewhere; /* on the CPU that the game does not use */
	bool is_over;
};

static const struct field switch_fields[] = {
	{ "prev_comm=", "prev_comm", TYPE_STRING, VALUE(FROM_OWN_COMM) },
	{ " prev_pid=", "prev_pid", TYPE_INT, VALUE(FROM_OWN_TID) },
	{ " prev_prio=", "prev_prio", TYPE_INT, CONSTANT(120) },
	{ " prev_state=", "prev_state", TYPE_TASK_STATE, VALUE(FROM_DETAIL) },
	{ " ==> next_comm=", "next_comm", TYPE_STRING, VALUE(FROM_OTHER_COMM) },
	{ " next_pid=", "next_pid", TYPE_INT, VALUE(FROM_OTHER_TID) },
	{ " next_prio=", "next_prio", TYPE_INT, CONSTANT(120) },
	{ 0 },
};

static const struct field waking_fields[] = {
	{ "comm=", "comm", TYPE_STRING, VALUE(FROM_OTHER_COMM) },
	{ " pid=", "pid", TYPE_INT, VALUE(FROM_OTHER_TID) },
	{ " prio=", "prio", TYPE_INT, CONSTANT(120) },
	{ " target_cpu=", "target_cpu", TYPE_INT, CONSTANT(1) },
	{ 0 },
};

static const struct field call_fields[] = { { "(", "__probe_ip", TYPE_HEX, CONSTANT(0x5e10) },
					    { 0 } };

const struct tracepoint game_tracepoints[] = {
	{ STEP_SWITCH, "sched", "sched_switch", switch_fields, NULL, "" },
	{ STEP_WAKING, "sched", "sched_waking", waking_fields, NULL, "" },
	{ STEP_PRESENT, "trace2stats_700", "eglSwapBuffers", call_fields, NULL, ")" },
	{ 0 },
};

static const struct task *const game_task = &owners[OF_GAME].task;

static struct request *add(struct simulation *simulation, enum queue queue, int64_t work_ns,
			   struct request *after)
{
	struct client *client = &simulation->game->clients[queue];

	return client->latest =
		       request_add(simulation, &simulation->game->contexts[queue], work_ns, after);
}

static void begin_frame(struct simulation *simulation, void *subject);

static void get_cpu(struct simulation *simulation, void *game)
{
	trace_cpu(simulation, STEP_SWITCH, &idle_1, game_task, TASK_RUNNABLE);
	model_after(simulation, SWITCH_NS, begin_frame, game);
}

static void wake(struct simulation *simulation, void *game)
{
	trace_cpu(simulation, STEP_WAKING, &idle_task, game_task, TASK_RUNNABLE);
	model_after(simulation, SWITCH_NS, get_cpu, game);
}

static void compose(struct simulation *simulation, void *game)
{
	(void)game;
	add(simulation, OF_COMPOSITOR, 400 * US, NULL);
}

void game_see_done(struct simulation *simulation, struct request *request)
{
	struct game *game = simulation->game;
	int64_t left_ns =
		game->frame_start_ns + PERIOD_NS - 2 * SWITCH_NS - COMPOSE_NS - simulation->now_ns;

	if (request->context->client->latest == request)
		request->context->client->latest = NULL;
	if (request != game->awaited)
		return;
	game->awaited = NULL;
	left_ns = left_ns > game->extra_ns[SLEEP] ? left_ns : game->extra_ns[SLEEP];
	model_after(simulation, left_ns + COMPOSE_NS, wake, game);
	model_after(simulation, 50 * US, compose, game);
}

static void fall_asleep(struct simulation *simulation, void *game)
{
	(void)game;
	trace_cpu(simulation, STEP_SWITCH, game_task, &idle_1, TASK_SLEEPING);
}

static void submit(struct simulation *simulation, void *subject)
{
	struct game *game = subject;
	bool by_thread =
		simulation->options->format->has_pids && random_chance(&simulation->random, 50);

	simulation->engines[RENDER].paused_until_ns = simulation->now_ns + game->extra_ns[DRIVER];
	game->awaited = add(simulation, by_thread ? OF_GAME_THREAD : OF_GAME,
			    model_random_ns(simulation, 5 * MS, 7 * MS) + game->extra_ns[GPU],
			    game->clients[OF_VIDEO].latest);
	model_after(simulation, 40 * US, fall_asleep, game);
}

static void let_others_submit(struct simulation *simulation, void *subject)
{
	struct game *game = subject;

	add(simulation, OF_VIDEO, 50 * US + game->extra_ns[DEPENDENCY], NULL);
	if (game->extra_ns[GPU_CONTENTION])
		add(simulation, OF_RIVAL, game->extra_ns[GPU_CONTENTION], NULL);
	model_after(simulation, 100 * US, submit, game);
}

static void resume(struct simulation *simulation, void *game)
{
	trace_cpu(simulation, STEP_SWITCH, &compiler, game_task, TASK_RUNNABLE);
	model_after(simulation, MS, let_others_submit, game);
}

static void hand_on(struct simulation *simulation, void *subject)
{
	struct game *game = subject;

	trace_cpu(simulation, STEP_SWITCH, &shell, &compiler, TASK_SLEEPING);
	model_after(simulation, game->extra_ns[CPU_CONTENTION] * 4 / 5, resume, game);
}

static void preempt(struct simulation *simulation, void *subject)
{
	struct game *game = subject;

	trace_cpu(simulation, STEP_SWITCH, game_task, &shell, TASK_RUNNABLE);
	model_after(simulation, game->extra_ns[CPU_CONTENTION] / 5, hand_on, game);
}

static enum cause plant(struct simulation *simulation, int64_t least_ns, int64_t most_ns)
{
	enum cause cause = (enum cause)random_between(&simulation->random, 0, CAUSE_COUNT - 1);

	simulation->game->extra_ns[cause] += model_random_ns(simulation, least_ns, most_ns);
	return cause;
}

static void begin_frame(struct simulation *simulation, void *subject)
{
	struct game *game = subject;

	trace_machine(simulation, STEP_PRESENT, game_task, 0);
	game->is_over = model_is_over(simulation);
	if (game->is_over) {
		model_after(simulation, SWITCH_NS, fall_asleep, game);
		return;
	}
	game->frame_start_ns = simulation->now_ns;
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		game->extra_ns[cause] = 0;
	if (random_chance(&simulation->random, SLIGHTLY_SLOW_PCT))
		plant(simulation, MS, 5 * MS);

	bool is_late = random_chance(&simulation->random, LATE_PCT),
	     has_chain = is_late && simulation->options->threads &&
			 random_chance(&simulation->random, CHAIN_PCT);

	if (has_chain) {
		chain_plan(simulation, &game->chain, model_random_ns(simulation, 20 * MS, 36 * MS));
	} else if (is_late) {
		enum cause cause = plant(simulation, 20 * MS, 36 * MS);

		truth_late_frame(simulation, causes[cause][0], causes[cause][1]);
	}
	if (!game->clients[OF_BYSTANDER].latest)
		add(simulation, OF_BYSTANDER, model_random_ns(simulation, 5 * MS, 45 * MS), NULL);
	game->chain.then = game->extra_ns[CPU_CONTENTION] ? preempt : let_others_submit;
	model_after(simulation, model_random_ns(simulation, 2 * MS, 3 * MS) + game->extra_ns[CPU],
		    has_chain ? chain_start : game->chain.then,
		    has_chain ? (void *)&game->chain : game);
}

static void switch_elsewhere(struct simulation *simulation, void *subject)
{
	struct game *game = subject;

	if (game->is_over)
		return;

	uint32_t threads = simulation->options->threads;
	const struct task *last = game->elsewhere;

	if (threads) {
		game->elsewhere = &game->workers[(last - game->workers + 1) % threads];
		trace_cpu(simulation, STEP_WAKING, last, game->elsewhere, TASK_RUNNABLE);
	} else {
		game->elsewhere = last == &linker ? &idle_3 : &linker;
	}
	trace_cpu(simulation, STEP_SWITCH, last, game->elsewhere,
		  last->tid ? TASK_SLEEPING : TASK_RUNNABLE);
	model_after(simulation, PERIOD_NS / simulation->options->switches, switch_elsewhere, game);
}

void game_start(struct simulation *simulation)
{
	struct game *game = simulation->game = allocate(1, sizeof(*game));

	for (uint32_t i = 0; i < QUEUE_COUNT; i++) {
		game->clients[i].task = owners[i].task;
		snprintf(game->clients[i].timeline, sizeof(game->clients[i].timeline), "%s",
			 owners[i].task.comm);
		game->contexts[i] =
			(struct context){ .client = &game->clients[i],
					  .engine = &simulation->engines[owners[i].engine],
					  .index = i,
					  .ctx = simulation->kernel->first_ctx + 2 * i };
	}
	for (uint32_t i = 0; i < simulation->options->threads; i++)
		game->workers[i] = (struct task){ "worker", 7000, 7000 + i, 3 };
	game->elsewhere = simulation->options->threads ? game->workers : &idle_3;
	game->chain =
		(struct chain){ { game_task }, .bystander = &game->elsewhere, .subject = game };
	model_after(simulation, MS, wake, game);
	switch_elsewhere(simulation, game);
}
