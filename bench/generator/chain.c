#include "bench/generator/chain.h"

#include "bench/generator/tracer.h"
#include "bench/generator/truth.h"

#define STEP_NS (10 * US)

static const struct task helpers[LONGEST_CHAIN] = {
	{ "loader", 4100, 4111, 2 }, { "shaders", 4100, 4112, 2 },  { "wineserver", 4200, 4200, 2 },
	{ "assets", 4100, 4113, 2 }, { "database", 4300, 4301, 2 },
};

static const struct task
	idle[] = { [1] = { "swapper/1", 0, 0, 1 }, [2] = { "swapper/2", 0, 0, 2 } },
	hogs[] = { [1] = { "cc1", 6000, 6000, 1 }, [2] = { "rustc", 6003, 6003, 2 } },
	debugger = { "gdb", 6004, 6004, 0 };

static const struct {
	const char *cause;
	enum task_state state;
} stalls[STALL_COUNT] = {
	[STALL_CPU] = { .cause = "cpu" },
	[STALL_CPU_CONTENTION] = { "cpu_contention", TASK_RUNNABLE },
	[STALL_SLEEP] = { "sleep", TASK_SLEEPING },
	[STALL_KERNEL_WAIT] = { "kernel_wait", TASK_UNINTERRUPTIBLE },
	[STALL_STOPPED] = { "stopped", TASK_STOPPED },
};

void chain_plan(struct simulation *simulation, struct chain *chain, int64_t stall_ns)
{
	uint32_t first = (uint32_t)random_between(&simulation->random, 0, LONGEST_CHAIN - 1);

	chain->length = (uint32_t)random_between(&simulation->random, 0, LONGEST_CHAIN);
	chain->stall = (enum stall)random_between(&simulation->random, 0, STALL_COUNT - 1);
	chain->stall_ns = stall_ns;
	for (uint32_t i = 1; i <= chain->length; i++)
		chain->tasks[i] = &helpers[(first + i) % LONGEST_CHAIN];

	const struct task *last = chain->tasks[chain->length];

	truth_late_frame(simulation, stalls[chain->stall].cause,
			 (chain->stall == STALL_CPU_CONTENTION ? &hogs[last->cpu] : last)->comm);
}

static void hand_over(struct simulation *simulation, struct chain *chain, uint32_t next,
		      action_fn *action)
{
	const struct task *task = chain->tasks[chain->at];

	trace_cpu(simulation, STEP_WAKING, task, chain->tasks[next], TASK_RUNNABLE);
	trace_cpu(simulation, STEP_SWITCH, task, &idle[task->cpu], TASK_SLEEPING);
	chain->at = next;
	model_after(simulation, STEP_NS, action, chain);
}

static void return_and_run(struct simulation *simulation, void *subject);

static void answer(struct simulation *simulation, void *subject)
{
	struct chain *chain = subject;

	if (chain->at)
		hand_over(simulation, chain, chain->at - 1, return_and_run);
	else
		chain->then(simulation, chain->subject);
}

static void run(struct simulation *simulation, struct chain *chain, action_fn *action)
{
	const struct task *task = chain->tasks[chain->at];

	trace_cpu(simulation, STEP_SWITCH, &idle[task->cpu], task, TASK_RUNNABLE);
	model_after(simulation, model_random_ns(simulation, STEP_NS, 200 * US), action, chain);
}

static void return_and_run(struct simulation *simulation, void *subject)
{
	run(simulation, subject, answer);
}

static void end_stall(struct simulation *simulation, void *subject)
{
	struct chain *chain = subject;
	const struct task *task = chain->tasks[chain->at];

	if (chain->stall == STALL_CPU_CONTENTION)
		trace_cpu(simulation, STEP_SWITCH, &hogs[task->cpu], task, TASK_SLEEPING);
	else if (chain->stall == STALL_STOPPED)
		trace_cpu(simulation, STEP_WAKING, &debugger, task, TASK_RUNNABLE);
	else if (chain->stall != STALL_CPU)
		trace_timer(simulation, *chain->bystander, task);
	model_after(simulation, STEP_NS,
		    chain->stall <= STALL_CPU_CONTENTION ? answer : return_and_run, chain);
}

static void ask_and_run(struct simulation *simulation, void *subject);

static void ask(struct simulation *simulation, void *subject)
{
	struct chain *chain = subject;
	const struct task *task = chain->tasks[chain->at];

	if (chain->at < chain->length) {
		hand_over(simulation, chain, chain->at + 1, ask_and_run);
		return;
	}
	if (chain->stall != STALL_CPU)
		trace_cpu(simulation, STEP_SWITCH, task,
			  chain->stall == STALL_CPU_CONTENTION ? &hogs[task->cpu]
							       : &idle[task->cpu],
			  stalls[chain->stall].state);
	model_after(simulation, chain->stall_ns, end_stall, chain);
}

static void ask_and_run(struct simulation *simulation, void *subject)
{
	run(simulation, subject, ask);
}

void chain_start(struct simulation *simulation, void *chain)
{
	((struct chain *)chain)->at = 0;
	ask(simulation, chain);
}
