#include "account/cause/wakers.h"

#include "account/cause/explain.h"

/* A thread that is woken onto another CPU, which is idle, gets it within this. */
#define PLACING_NS NS_PER_MS

/* The events of one completion, such as a job's end and its fence's signal, lie within this. */
#define ONE_COMPLETION_NS (50 * NS_PER_US)

/* A worker may signal much later, as virtio-gpu's does. Only the client's own request is so tied.
 */
#define OWN_COMPLETION_NS NS_PER_MS

/* A later wake-up may be a timer's, by chance, which would put the blame on another client. */
#define SURELY_SIGNALLED_NS (25 * NS_PER_US)

/* A thread's sleep, of which the walk has yet to explain `rest`. */
struct sleep {
	const struct thread_log *log;
	const struct thread_state *state;
	const struct thread_state *wake_up; /* NULL if the trace has none */
	struct stretch rest;
};

static void walk_states(struct walk *walk, const struct thread_log *log, bool is_waker,
			struct stretch *rest);

static void add_own(struct walk *walk, enum cause cause, const struct thread *thread,
		    struct stretch stretch)
{
	struct culprit culprit = { .thread = thread };

	walk_add_stretch(walk, cause, thread ? &culprit : NULL, stretch);
}

/* The client's last request to end within the stretch. One of the thread itself comes first. */
static const struct past_request *
last_request_in(const struct walk *walk, const struct thread *thread, struct stretch stretch)
{
	const struct history *history = walk->history;
	const struct past_request *last = NULL;

	for (size_t i = COUNT_BEFORE(history->ends, end_ns, stretch.end_ns + 1);
	     i && history->ends.items[i - 1].end_ns > stretch.start_ns; i--) {
		const struct past_request *request =
			history_request(history, history->ends.items[i - 1].number);

		if (!request || !threads_are_one_client(request->thread, thread))
			continue;
		if (threads_are_one(request->thread, thread) || !history->overview->has_switches)
			return request;
		last = last ? last : request;
	}
	return last;
}

/*
 * The request that a wait event of the thread names, if the thread was in that wait at this time.
 */
static const struct past_request *awaited_at(const struct walk *walk, const struct thread_log *log,
					     int64_t time_ns)
{
	size_t before = COUNT_BEFORE(log->waits, end_ns, time_ns);

	return before < log->waits.count && log->waits.items[before].start_ns < time_ns
		       ? history_request(walk->history, log->waits.items[before].number)
		       : NULL;
}

/* The request whose signal led straight to the wake-up. */
static const struct past_request *signalled_before(const struct history *history,
						   const struct sleep *sleep)
{
	const struct thread_state *wake_up = sleep->wake_up;

	if (!wake_up || !wake_up->since_signal_ns)
		return NULL;

	int64_t signal_ns = wake_up->start_ns - wake_up->since_signal_ns;
	size_t before = COUNT_BEFORE(history->ends, end_ns, signal_ns + 2);
	const struct past_request *request =
		before ? history_request(history, history->ends.items[before - 1].number) : NULL;

	if (!request)
		return NULL;
	if (threads_are_one_client(request->thread, sleep->state->thread))
		return request->end_ns >= signal_ns - OWN_COMPLETION_NS ? request : NULL;
	return wake_up->since_signal_ns <= SURELY_SIGNALLED_NS &&
			       request->end_ns >= signal_ns - ONE_COMPLETION_NS
		       ? request
		       : NULL;
}

/*
 * Without the CPU scheduler's events, only the thread's waits and its client's requests are known.
 */
static void walk_unseen(struct walk *walk, const struct thread *thread, struct stretch rest)
{
	const struct thread_log *log = thread_history_of(&walk->history->threads, thread);
	enum cause own = walk->history->overview->has_switches ? CAUSE_UNKNOWN : CAUSE_OUTSIDE_GPU;

	while (stretch_length(rest)) {
		const struct past_request *request = last_request_in(walk, thread, rest);
		size_t waits = log ? COUNT_BEFORE(log->waits, end_ns, rest.end_ns + 1) : 0;
		const struct past_request *awaited =
			waits ? history_request(walk->history, log->waits.items[waits - 1].number)
			      : NULL;
		int64_t end_ns = rest.end_ns;

		if (awaited &&
		    awaited->end_ns > max_ns(rest.start_ns, log->waits.items[waits - 1].start_ns) &&
		    awaited->end_ns <= rest.end_ns &&
		    (!request || awaited->end_ns > request->end_ns))
			request = awaited;
		if (!request)
			break;
		walk_add_stretch(walk, own, NULL, stretch_take_after(&rest, request->end_ns));
		explain_back_from(walk, request, &rest);
		/* A request that took no time must not be found again. */
		if (rest.end_ns == end_ns)
			walk_add_stretch(walk, own, NULL, stretch_take_after(&rest, end_ns - 1));
	}
	walk_add_stretch(walk, own, NULL, rest);
}

void wakers_walk_thread(struct walk *walk, const struct thread *thread, struct stretch stretch)
{
	const struct thread_log *log = thread_history_of(&walk->history->threads, thread);

	if (log && walk->history->overview->has_switches)
		walk_states(walk, log, false, &stretch);
	walk_unseen(walk, thread, stretch);
}

void wakers_walk_request(struct walk *walk, const struct past_request *request, enum cause after,
			 struct stretch stretch)
{
	walk_add_stretch(walk, after, NULL, stretch_take_after(&stretch, request->end_ns));

	const struct thread *adder = explain_back_from(walk, request, &stretch);

	if (stretch_length(stretch))
		wakers_walk_thread(walk, adder, stretch);
}

/*
 * perf script does not tell a thread from an interrupt on it, so only a likely waker is followed.
 */
static void walk_waker(struct walk *walk, struct sleep *sleep)
{
	const struct thread_state *wake_up = sleep->wake_up;
	const struct thread_log *waker =
		wake_up && wake_up->waker
			? thread_history_log(&walk->history->threads, wake_up->waker_tid)
			: NULL;
	size_t states = waker ? COUNT_BEFORE(waker->states, start_ns, wake_up->start_ns + 1) : 0;
	const struct thread *in_kernel = walk->in_kernel;

	if (!states && wake_up && wake_up->waker == WAKER_THREAD)
		walk_add_stretch(walk, CAUSE_UNKNOWN, NULL, stretch_take_after(&sleep->rest, 0));
	if (!states || waker == sleep->log)
		return;
	if (wake_up->waker == WAKER_THREAD_OR_INTERRUPT) {
		walk->breakdown->guessed_ns += stretch_length(sleep->rest);
		if (!threads_are_one_client(waker->states.items[states - 1].thread,
					    sleep->state->thread))
			return;
	}
	if (sleep->state->activity == THREAD_UNINTERRUPTIBLE)
		walk->in_kernel = sleep->state->thread;
	walk_states(walk, waker, true, &sleep->rest);
	walk->in_kernel = in_kernel;
}

/* Nothing shows what ended the sleep. A thread may poll or sleep until its GPU work is done. */
static void walk_plain_sleep(struct walk *walk, const struct sleep *sleep)
{
	const struct thread *thread = sleep->state->thread,
			    *in_kernel = sleep->state->activity == THREAD_UNINTERRUPTIBLE
						 ? thread
						 : walk->in_kernel;
	const struct past_request *request =
		in_kernel ? NULL : last_request_in(walk, thread, sleep->rest);
	struct stretch rest = sleep->rest;

	add_own(walk, in_kernel ? CAUSE_KERNEL_WAIT : CAUSE_SLEEP, in_kernel ? in_kernel : thread,
		stretch_take_after(&rest, request ? request->end_ns : 0));
	if (request)
		wakers_walk_request(walk, request, CAUSE_SLEEP, rest);
}

static void walk_sleep(struct walk *walk, struct sleep *sleep)
{
	const struct past_request *request = awaited_at(walk, sleep->log, sleep->rest.end_ns);
	bool is_for_vblank = sleep->wake_up && sleep->wake_up->waker == WAKER_VBLANK;

	if (!request && is_for_vblank) {
		request = last_request_in(walk, sleep->state->thread, sleep->rest);
	} else if (!request && (request = signalled_before(walk->history, sleep))) {
		/* No event says that the thread waited for another client's fence. */
		if (!threads_are_one_client(request->thread, sleep->state->thread))
			walk->breakdown->guessed_ns += stretch_length(sleep->rest);
	}
	if (request && request->end_ns > sleep->state->start_ns) {
		wakers_walk_request(walk, request, is_for_vblank ? CAUSE_DISPLAY : CAUSE_DRIVER,
				    sleep->rest);
	} else if (is_for_vblank) {
		walk_add_stretch(walk, CAUSE_DISPLAY, NULL, sleep->rest);
	} else {
		walk_waker(walk, sleep);
		if (stretch_length(sleep->rest))
			walk_plain_sleep(walk, sleep);
	}
}

struct contention {
	struct walk *walk;
	int64_t left_ns;
};

static void add_competitor(void *self, const struct culprit *occupant, int64_t start_ns, int64_t ns)
{
	struct contention *contention = self;

	contention->left_ns -= ns;
	walk_add(contention->walk, CAUSE_CPU_CONTENTION, occupant->thread ? occupant : NULL,
		 start_ns, ns);
	if (!occupant->thread && ns > PLACING_NS) {
		contention->walk->idle_cpu = occupant->cpu;
		contention->walk->idle_cpu_ns += ns;
	}
}

static void walk_runnable(struct walk *walk, const struct thread_log *log,
			  const struct thread_state *state, struct stretch stretch)
{
	struct contention contention = { walk, stretch_length(stretch) };
	uint32_t cpu = thread_log_awaited_cpu(log, state);

	/* It may then have waited for the other CPU. */
	if (state->cpu != MAX_CPUS && state->cpu != cpu && stretch_length(stretch) > PLACING_NS)
		walk->breakdown->guessed_ns += stretch_length(stretch);
	history_visit_cpu(walk->history, cpu, stretch, add_competitor, &contention);
	walk_add(walk, CAUSE_CPU_CONTENTION, NULL, stretch.start_ns, contention.left_ns);
}

static bool is_kernel_worker(const struct thread *thread)
{
	struct span comm = span_of(thread_comm(thread) ? thread->comm : "");

	return span_starts_with(comm, "kworker/") || span_starts_with(comm, "irq/") ||
	       span_starts_with(comm, "ksoftirqd/") || span_starts_with(comm, "ktimer");
}

static void walk_state(struct walk *walk, const struct thread_log *log,
		       const struct thread_state *state, struct stretch stretch)
{
	const struct thread_state *next = thread_log_next(log, state);

	if (state->activity == THREAD_RUNNING)
		add_own(walk, CAUSE_CPU, state->thread, stretch);
	else if (thread_is_runnable(state))
		walk_runnable(walk, log, state, stretch);
	else if (state->activity == THREAD_STOPPED)
		add_own(walk, CAUSE_STOPPED, state->thread, stretch);
	else if (state->activity == THREAD_SLEEPING || state->activity == THREAD_UNINTERRUPTIBLE)
		walk_sleep(walk,
			   &(struct sleep){ log, state,
					    next && next->activity == THREAD_WOKEN ? next : NULL,
					    stretch });
	else
		walk_add_stretch(walk, CAUSE_UNKNOWN, NULL, stretch);
}

/*
 * Leaves in `rest` what lies before the thread's first known state. A kernel worker does many
 * things, so as a waker it is followed only back to its own wake-up.
 */
static void walk_states(struct walk *walk, const struct thread_log *log, bool is_waker,
			struct stretch *rest)
{
	size_t count = COUNT_BEFORE(log->states, start_ns, rest->end_ns);

	if (!count || walk->steps == MAX_WALK_DEPTH) {
		walk_add_stretch(walk, CAUSE_UNKNOWN, NULL,
				 stretch_take_after(rest, is_waker || count ? 0 : INT64_MAX));
		return;
	}

	const struct thread *thread = log->states.items[count - 1].thread;
	/* A thread that waits for a request is often the one that has added it. */
	bool is_new = !walk->depth || walk->waiters[walk->depth - 1] != thread;
	bool is_worker = is_waker && is_kernel_worker(thread);

	walk->steps++;
	if (is_new)
		walk->waiters[walk->depth++] = thread;
	for (; count && stretch_length(*rest); count--) {
		const struct thread_state *state = &log->states.items[count - 1];

		if (is_worker && state->activity == THREAD_SLEEPING)
			break;
		walk_state(walk, log, state, stretch_take_after(rest, state->start_ns));
	}
	if (is_waker && !is_worker)
		walk_add_stretch(walk, CAUSE_UNKNOWN, NULL, stretch_take_after(rest, 0));
	if (is_new)
		walk->depth--;
	walk->steps--;
}
