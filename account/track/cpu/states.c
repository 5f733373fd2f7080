#include "account/track/cpu/states.h"

/* Threads that are only seen on a CPU are not followed beyond this, so that memory stays flat. */
#define MAX_FOLLOWED 65536

/* A signal wakes its waiters one after the other, each within this. Anything later is chance. */
#define NEXT_WAKE_UP_NS (60 * NS_PER_US)

struct followed {
	uint32_t tid;
	struct thread *named; /* by the last switch to it; NULL before that */
	const char *comm;
	struct thread_state state;
	int64_t left_cpu_ns;		   /* when it last did */
	struct thread_state early_wake_up; /* that came while it still ran */
};

struct followed_cpu {
	uint32_t tid;
	int64_t signal_ns, vblank_ns; /* the last, if it has done nothing since but wake threads */
	int64_t last_ns;
	bool was_in_interrupt; /* at that signal or vblank */
};

/* NULL for the idle task, which is one on each CPU, and for a thread beyond the limit. */
static struct followed *follow(struct thread_states *states, uint32_t tid)
{
	struct followed *followed = map_get(&states->by_tid, tid, 0);

	if (followed || !tid || states->by_tid.count >= MAX_FOLLOWED)
		return followed;
	followed = map_obtain(&states->by_tid, tid, 0, sizeof(*followed));
	followed->tid = tid;
	return followed;
}

static void set_name(struct thread_states *states, struct followed *followed, const char *comm)
{
	if (!comm || followed->comm == comm)
		return;

	uint64_t name = span_hash(span_of(comm));
	struct thread *thread = map_get(&states->by_name, followed->tid, name);

	if (!thread && states->by_name.count < MAX_FOLLOWED) {
		char *valid = span_to_utf8(span_of(comm));

		thread = threads_add_on_cpu(&states->records->threads, (int32_t)followed->tid,
					    valid);
		map_put(&states->by_name, followed->tid, name, thread);
		free(valid);
	}
	followed->named = thread;
	followed->comm = comm;
}

/* If the event does not fit the thread's state, others were lost, and that state is unknown. */
static void change(const struct thread_states *states, struct followed *followed, bool fits,
		   struct thread_state next)
{
	struct thread_change record = { followed->tid, followed->state, next };

	if (!fits)
		record.from.activity = THREAD_UNKNOWN;
	record.to.start_ns = max_ns(next.start_ns, record.from.start_ns);
	if (!next.thread)
		record.to.thread = record.from.thread;
	followed->state = record.to;
	RECORDS_GIVE(states->records, thread_change, &record);
}

/* A switch names its previous task twice: as the tracer sees it, and by the kernel's own tid. */
static void learn_ids(struct thread_states *states, struct followed *previous,
		      const struct thread *traced)
{
	if (thread_tid(traced) <= 0)
		return;
	if ((uint32_t)traced->tid == previous->tid)
		states->has_kernel_tids = true;
	else if (states->has_kernel_tids)
		return;
	else
		*(uint32_t *)map_obtain(&states->records->threads.kernel_tids,
					(uint32_t)traced->tid, 0, sizeof(uint32_t)) = previous->tid;
	if (previous->named)
		previous->named->process = traced->process;
}

static void switch_out(struct thread_states *states, const struct event *event)
{
	static const uint8_t activities[] = {
		[TASK_RUNNABLE] = THREAD_PREEMPTED,
		[TASK_SLEEPING] = THREAD_SLEEPING,
		[TASK_UNINTERRUPTIBLE] = THREAD_UNINTERRUPTIBLE,
		[TASK_STOPPED] = THREAD_STOPPED,
		[TASK_EXITED] = THREAD_EXITED,
	};
	struct followed *previous = follow(states, event->cpu_switch.previous_tid);

	if (!previous)
		return;
	/*
	 * A thread can take another name only while it runs, as when it is forked and then starts a
	 * program.
	 */
	set_name(states, previous, event->cpu_switch.previous_comm);
	learn_ids(states, previous, event_thread(event));
	if (previous->named)
		previous->state.thread = previous->named;
	change(states, previous, previous->state.activity == THREAD_RUNNING,
	       (struct thread_state){ event->time_ns, .cpu = event->cpu,
				      .activity = activities[event->cpu_switch.previous_state] });
	previous->left_cpu_ns = previous->state.start_ns;
	states->exits += previous->state.activity == THREAD_EXITED;
}

void thread_states_see_switch(struct thread_states *states, const struct event *event)
{
	const struct switch_event *tasks = &event->cpu_switch;
	struct followed *next = follow(states, tasks->next_tid), nobody = { 0 };

	states->records->overview.has_switches = true;
	*ARRAY_AT(states->cpus, event->cpu) = (struct followed_cpu){ .tid = tasks->next_tid };
	switch_out(states, event);
	if (!next)
		next = &nobody;
	else
		set_name(states, next, tasks->next_comm);
	/* A wake-up may come just before the switch-out that it undoes. */
	if (next->state.activity >= THREAD_SLEEPING && next->early_wake_up.activity)
		change(states, next, true, next->early_wake_up);
	change(states, next, next->state.activity != THREAD_RUNNING,
	       (struct thread_state){ event->time_ns, next->named, .cpu = event->cpu,
				      .activity = THREAD_RUNNING });
	next->early_wake_up.activity = THREAD_UNKNOWN;
}

static struct followed_cpu *cpu_at(struct thread_states *states, const struct event *event)
{
	struct followed_cpu *cpu = ARRAY_AT(states->cpus, event->cpu);

	/* Once the task goes on, the interrupt is over and wakes nobody more. */
	if (event->time_ns - cpu->last_ns > NEXT_WAKE_UP_NS || event->cpu == MAX_CPUS ||
	    (cpu->was_in_interrupt && event->flags & EVENT_IN_TASK))
		cpu->signal_ns = cpu->vblank_ns = 0;
	cpu->last_ns = event->time_ns;
	return cpu;
}

void thread_states_see_signal(struct thread_states *states, const struct event *event)
{
	struct followed_cpu *cpu = cpu_at(states, event);

	cpu->was_in_interrupt = event->flags & EVENT_IN_INTERRUPT;
	if (event_is_of_gpu(event->kind))
		cpu->signal_ns = event->time_ns;
	else
		cpu->vblank_ns = event->time_ns;
}

static struct thread_state wake_up_of(struct thread_states *states, const struct event *event)
{
	const struct followed_cpu *cpu = cpu_at(states, event);
	const struct threads *threads = &states->records->threads;
	struct thread_state woken = { event->time_ns, .cpu = event->waking.target_cpu,
				      .activity = THREAD_WOKEN };

	/* From within a pid namespace, a task outside it has no tid. */
	woken.waker_tid = threads->kernel_tids.count
				  ? cpu->tid
				  : threads_kernel_tid(threads, event_thread(event));
	if (cpu->signal_ns)
		woken.since_signal_ns =
			(uint32_t)min_ns(max_ns(event->time_ns - cpu->signal_ns, 1), UINT32_MAX);
	if (cpu->vblank_ns)
		woken.waker = WAKER_VBLANK;
	else if (woken.waker_tid && !(event->flags & EVENT_IN_INTERRUPT))
		woken.waker =
			event->flags & EVENT_IN_TASK ? WAKER_THREAD : WAKER_THREAD_OR_INTERRUPT;
	return woken;
}

void thread_states_see_waking(struct thread_states *states, const struct event *event)
{
	struct followed *followed = follow(states, event->waking.tid);
	struct thread_state woken = wake_up_of(states, event);

	states->records->overview.has_wakings = true;
	if (!followed)
		return;
	if (followed->state.activity >= THREAD_SLEEPING || !followed->state.activity) {
		change(states, followed, true, woken);
	} else {
		followed->early_wake_up = woken;
		followed->early_wake_up.cpu = MAX_CPUS;
	}
}

void thread_states_see_stack(struct thread_states *states, const struct event *event)
{
	struct records *records = states->records;
	bool is_of_sleep = event->kind == EVENT_SLEEP_STACK;
	const struct followed *followed =
		map_get(&states->by_tid,
			is_of_sleep ? event->stack.tid
				    : threads_kernel_tid(&records->threads, event_thread(event)),
			0);

	if (!followed || !event->stack.stack)
		return;
	records->overview.has_stacks = true;
	RECORDS_GIVE(records, thread_stack,
		     (&(struct thread_stack){ is_of_sleep ? followed->left_cpu_ns : event->time_ns,
					      followed->tid, is_of_sleep, event->stack.stack }));
}

int64_t thread_states_see_running(struct thread_states *states, const struct thread *thread,
				  int64_t time_ns)
{
	struct followed *followed =
		follow(states, threads_kernel_tid(&states->records->threads, thread));

	if (!followed)
		return time_ns;
	change(states, followed, followed->state.activity == THREAD_RUNNING,
	       (struct thread_state){ time_ns, followed->state.thread ? NULL : thread,
				      .cpu = MAX_CPUS, .activity = THREAD_RUNNING });
	return followed->state.start_ns;
}

struct exits {
	int64_t before_ns;
	struct map by_tid;
};

static bool note_unless_alive(void *self, void *data)
{
	struct followed *followed = self;
	struct exits *exits = data;

	if (followed->state.activity != THREAD_EXITED ||
	    followed->state.start_ns >= exits->before_ns)
		return true;
	map_put(&exits->by_tid, followed->tid, 0, followed);
	return false;
}

static bool has_not_exited(void *thread, void *unused)
{
	(void)unused;
	return !((struct thread *)thread)->exit_ns;
}

void thread_states_forget(struct thread_states *states, int64_t before_ns)
{
	struct exits exits = { before_ns, { 0 } };

	map_filter(&states->by_tid, note_unless_alive, &exits);
	threads_see_exits(&states->records->threads, &exits.by_tid, before_ns);
	states->exits = 0;
	map_filter(&states->by_name, has_not_exited, NULL);
	map_release(&exits.by_tid, free);
}

void thread_states_release(struct thread_states *states)
{
	map_release(&states->by_tid, free);
	map_release(&states->by_name, NULL);
	free(states->cpus.items);
}
