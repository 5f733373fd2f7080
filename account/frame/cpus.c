#include "account/frame/cpus.h"

#define LOGGED_SWITCHES 256
#define MAX_RIVALS 65536

/* A thread that is woken onto another CPU, which is idle, gets it within this. */
#define PLACING_NS NS_PER_MS

/* Beyond this, the sleeps of a frame are kept as one, so that memory stays flat. */
#define MAX_PENDING_SLEEPS 131072

/* Who ran on a CPU lately. A thread's CPU is known only once it has got it. */
struct cpu_log {
	uint64_t count;
	struct turn {
		int64_t start_ns;
		uint32_t tid;
		char comm[COMM_BYTES];
	} turns[LOGGED_SWITCHES];
};

static const struct task *rival_of(struct cpus *cpus, const struct turn *turn)
{
	struct span comm = span_of(turn->comm);
	uint64_t name = span_hash(comm);
	struct task *task = map_get(&cpus->rivals, turn->tid, name);

	if (!task && cpus->rivals.count < MAX_RIVALS) {
		task = map_obtain(&cpus->rivals, turn->tid, name, sizeof(*task));
		*task = (struct task){ (int32_t)turn->tid, -1, span_to_utf8(comm), NULL };
	}
	return task;
}

/* The time of an idle CPU, and what the log has forgotten, is nobody's. */
static void add_rivals(struct cpus *cpus, struct stream *stream, uint32_t cpu, struct stretch when)
{
	const struct cpu_log *log = cpu < cpus->logs.count ? cpus->logs.items[cpu] : NULL;

	for (uint64_t i = log ? log->count : 0;
	     i && log->count - i < LOGGED_SWITCHES && when.end_ns > when.start_ns; i--) {
		const struct turn *turn = &log->turns[(i - 1) % LOGGED_SWITCHES];
		int64_t start_ns = min_ns(max_ns(turn->start_ns, when.start_ns), when.end_ns);
		struct culprit rival = { .task = turn->tid ? rival_of(cpus, turn) : NULL,
					 .ctx = cpu };

		tally_add(stream->rivals, CAUSE_CPU_CONTENTION, rival.task ? &rival : NULL,
			  when.end_ns - start_ns);
		when.end_ns = start_ns;
	}
	tally_add(stream->rivals, CAUSE_CPU_CONTENTION, NULL, when.end_ns - when.start_ns);
}

static void add_sleep(struct cpus *cpus, struct stream *stream, struct stretch when)
{
	if (stream->open.sleeps && cpus->pending_sleeps >= MAX_PENDING_SLEEPS) {
		struct sleep *last = &stream->sleeps.items[stream->sleeps.count - 1];

		last->when.end_ns = when.end_ns;
		last->slept_ns += when.end_ns - when.start_ns;
		return;
	}
	ARRAY_PUSH(stream->sleeps) = (struct sleep){ when, when.end_ns - when.start_ns };
	stream->open.sleeps++;
	cpus->pending_sleeps++;
}

/*
 * Ends what the thread has been doing, and starts the next. If the event does not fit, others were
 * lost, and the time in between counts as nothing.
 */
static void change(struct cpus *cpus, struct frame_thread *thread, int64_t time_ns, bool fits,
		   enum thread_activity next)
{
	struct stretch when = { thread->since_ns, max_ns(time_ns, thread->since_ns) };
	int64_t length_ns = fits ? when.end_ns - when.start_ns : 0;

	for (struct stream *stream = thread->streams; stream && length_ns;
	     stream = stream->next_of_thread) {
		if (thread->activity == THREAD_RUNNING) {
			stream->open.cpu_ns += length_ns;
		} else if (thread->activity == THREAD_SLEEPING) {
			add_sleep(cpus, stream, when);
		} else {
			stream->open.runnable_ns += length_ns;
			stream->open.has_migrated |= thread->woken_on != MAX_CPUS &&
						     thread->woken_on != thread->cpu &&
						     length_ns > PLACING_NS;
			add_rivals(cpus, stream, thread->cpu, when);
		}
	}
	if (cpus->tell && length_ns && cpus->has_switches)
		cpus->tell(cpus->self, &(struct thread_state){ thread->activity,
							       thread->streams->task->tid, when });
	thread->activity = next;
	thread->since_ns = when.end_ns;
}

void cpus_see_switch(struct cpus *cpus, const struct event *event)
{
	struct frame_thread *previous = map_get(&cpus->threads, event->previous_tid, 0),
			    *next = map_get(&cpus->threads, event->tid, 0);
	bool was_preempted = event->flags & EVENT_UNFINISHED;

	cpus->has_switches = true;
	if (previous) {
		change(cpus, previous, event->time_ns, previous->activity == THREAD_RUNNING,
		       was_preempted ? THREAD_RUNNABLE : THREAD_SLEEPING);
		previous->cpu = was_preempted ? event->cpu : MAX_CPUS;
		previous->woken_on = MAX_CPUS;
	}
	if (next) {
		next->cpu = next->cpu == MAX_CPUS ? event->cpu : next->cpu;
		/* A wake-up may come just before the switch-out that it undoes. */
		if (next->activity == THREAD_SLEEPING && next->was_woken_early)
			next->activity = THREAD_RUNNABLE;
		change(cpus, next, event->time_ns, next->activity != THREAD_RUNNING,
		       THREAD_RUNNING);
		next->was_woken_early = false;
	}
	if (event->cpu == MAX_CPUS)
		return;

	struct cpu_log **log = ARRAY_AT(cpus->logs, event->cpu);

	if (!*log)
		*log = memory_zeroed(sizeof(**log));

	struct turn *turn = &(*log)->turns[(*log)->count++ % LOGGED_SWITCHES];

	turn->start_ns = event->time_ns;
	turn->tid = event->tid;
	memcpy(turn->comm, event_comm(event), COMM_BYTES);
}

void cpus_see_waking(struct cpus *cpus, const struct event *event)
{
	struct frame_thread *thread = map_get(&cpus->threads, event->tid, 0);

	cpus->has_wakings = true;
	if (thread && thread->activity == THREAD_SLEEPING) {
		change(cpus, thread, event->time_ns, true, THREAD_RUNNABLE);
		thread->woken_on = event->cpu;
	} else if (thread) {
		thread->was_woken_early = true;
	}
}

struct frame_thread *cpus_see_thread(struct cpus *cpus, int32_t tid, int64_t time_ns)
{
	/* The idle task is one on each CPU, so no switch is of its thread. */
	struct frame_thread *thread =
		map_obtain(&cpus->threads, (uint32_t)tid, tid <= 0, sizeof(*thread));

	change(cpus, thread, time_ns, thread->streams && thread->activity == THREAD_RUNNING,
	       THREAD_RUNNING);
	return thread;
}

static void free_rival(void *task)
{
	free(((struct task *)task)->comm);
	free(task);
}

void cpus_release(struct cpus *cpus)
{
	for (size_t i = 0; i < cpus->logs.count; i++)
		free(cpus->logs.items[i]);
	free(cpus->logs.items);
	map_release(&cpus->threads, free);
	map_release(&cpus->rivals, free_rival);
}
