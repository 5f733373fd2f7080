#include "account/track/cpu/states.h"

/* Threads that are only seen on a CPU get no name beyond this, so that memory stays flat. */
#define MAX_NAMES 65536

struct followed {
	const struct thread *thread;
	struct thread_state state;
	const char *comm;
	bool was_woken_early; /* while it still ran */
};

static const struct thread *thread_named(struct thread_states *states, uint32_t tid,
					 const char *comm)
{
	uint64_t name = span_hash(span_of(comm));
	const struct thread *thread = map_get(&states->by_name, tid, name);

	if (thread || states->by_name.count >= MAX_NAMES)
		return thread;

	char *valid = span_to_utf8(span_of(comm));

	thread = threads_add_on_cpu(&states->records->threads, (int32_t)tid, valid);
	map_put(&states->by_name, tid, name, (void *)thread);
	free(valid);
	return thread;
}

/* If the event does not fit the thread's state, others were lost, and that state is unknown. */
static void change(const struct thread_states *states, struct followed *followed, bool fits,
		   struct thread_state next)
{
	struct thread_change record = { followed->thread, followed->state, next };

	if (!fits)
		record.from.activity = THREAD_UNKNOWN;
	record.to.start_ns = max_ns(next.start_ns, record.from.start_ns);
	followed->state = record.to;
	RECORDS_GIVE(states->records, thread_change, &record);
}

/* NULL for the idle task, which is one on each CPU, and for a thread beyond the limit. */
static struct followed *follow_by_name(struct thread_states *states, uint32_t tid, const char *comm)
{
	struct followed *followed = map_get(&states->by_tid, tid, 0);

	if (!tid || !comm || (followed && followed->comm == comm))
		return followed;

	const struct thread *thread = thread_named(states, tid, comm);

	if (!thread)
		return followed;
	followed = map_obtain(&states->by_tid, tid, 0, sizeof(*followed));
	followed->thread = thread;
	followed->comm = comm;
	return followed;
}

void thread_states_see_switch(struct thread_states *states, const struct event *event)
{
	const struct switch_event *tasks = &event->cpu_switch;
	struct followed *previous = map_get(&states->by_tid, tasks->previous_tid, 0),
			nobody = { 0 };

	states->records->overview.has_switches = true;
	if (previous)
		change(states, previous, previous->state.activity == THREAD_RUNNING,
		       (struct thread_state){ event->time_ns,
					      tasks->was_preempted ? THREAD_PREEMPTED
								   : THREAD_SLEEPING,
					      tasks->cpu });

	struct followed *next = follow_by_name(states, tasks->next_tid, tasks->next_comm);

	next = next ? next : &nobody;
	/* A wake-up may come just before the switch-out that it undoes. */
	if (next->state.activity == THREAD_SLEEPING && next->was_woken_early)
		next->state = (struct thread_state){ next->state.start_ns, THREAD_WOKEN, MAX_CPUS };
	change(states, next, next->state.activity != THREAD_RUNNING,
	       (struct thread_state){ event->time_ns, THREAD_RUNNING, tasks->cpu });
	next->was_woken_early = false;
}

void thread_states_see_waking(struct thread_states *states, const struct event *event)
{
	struct followed *followed = map_get(&states->by_tid, event->waking.tid, 0);

	states->records->overview.has_wakings = true;
	if (followed && followed->state.activity == THREAD_SLEEPING)
		change(states, followed, true,
		       (struct thread_state){ event->time_ns, THREAD_WOKEN,
					      event->waking.target_cpu });
	else if (followed)
		followed->was_woken_early = true;
}

int64_t thread_states_see_running(struct thread_states *states, const struct thread *thread,
				  int64_t time_ns)
{
	if (thread->tid <= 0)
		return time_ns;

	struct followed *followed =
		map_obtain(&states->by_tid, (uint32_t)thread->tid, 0, sizeof(*followed));

	followed->thread = followed->thread ? followed->thread : thread;
	change(states, followed, followed->state.activity == THREAD_RUNNING,
	       (struct thread_state){ time_ns, THREAD_RUNNING, MAX_CPUS });
	return followed->state.start_ns;
}

void thread_states_release(struct thread_states *states)
{
	map_release(&states->by_tid, free);
	map_release(&states->by_name, NULL);
}
