/* The recent past of the threads and the CPUs, which runs ahead of that of the requests. */
#ifndef ACCOUNT_CAUSE_THREAD_HISTORY_H
#define ACCOUNT_CAUSE_THREAD_HISTORY_H

#include "account/records.h"
#include "base/sorted.h"

#define HISTORY_CHECKPOINTS 32

/* Each log is in order of time, and that of waits by their ends. */
struct past_wait {
	int64_t end_ns, start_ns;
	uint64_t number; /* of the request */
};

struct past_stack {
	int64_t time_ns;
	struct stack *stack;
};

struct stack_log {
	struct past_stack *items;
	size_t count, capacity;
};

struct thread_log {
	ARRAY(struct thread_state) states;
	ARRAY(struct past_wait) waits;
	struct stack_log samples, sleeps;
};

struct cpu_turn {
	int64_t start_ns;
	const struct thread *thread; /* NULL while the CPU is idle */
};

struct cpu_log {
	struct cpu_turn *items;
	size_t count, capacity;
};

/* Zero it to start. */
struct thread_history {
	const struct threads *threads;
	int64_t *forgotten_ns; /* of the records */
	struct map by_tid;
	ARRAY(struct cpu_log) cpus;
	ARRAY(struct buffer_move) moves;
	ARRAY(struct counter) frequencies;
	uint64_t items;
	int64_t sample_period_ns; /* 0 until a thread has two samples without leaving its CPU */
	int64_t checkpoints_ns[HISTORY_CHECKPOINTS]; /* the latest first */
	int64_t next_trim_ns; /* what lies before this may be forgotten soon */
};

/* The history must not move. */
void thread_history_follow(struct thread_history *history, struct records *records);

/* By the kernel's tid. NULL if nothing is known of it. */
static inline const struct thread_log *thread_history_log(const struct thread_history *history,
							  uint32_t tid)
{
	return map_get(&history->by_tid, tid, 0);
}

/* The same by a thread, which may be NULL. */
static inline struct thread_log *thread_history_of(const struct thread_history *history,
						   const struct thread *thread)
{
	return history->by_tid.count
		       ? map_get(&history->by_tid, threads_kernel_tid(history->threads, thread), 0)
		       : NULL;
}

static inline bool thread_is_runnable(const struct thread_state *state)
{
	return state->activity == THREAD_PREEMPTED || state->activity == THREAD_WOKEN;
}

/* NULL after the last. */
static inline const struct thread_state *thread_log_next(const struct thread_log *log,
							 const struct thread_state *state)
{
	return state + 1 < log->states.items + log->states.count ? state + 1 : NULL;
}

/* Of a runnable state. A thread that was woken has a CPU only once it has got one. */
static inline uint32_t thread_log_awaited_cpu(const struct thread_log *log,
					      const struct thread_state *state)
{
	const struct thread_state *next = thread_log_next(log, state);

	return state->activity == THREAD_WOKEN && next && next->cpu != MAX_CPUS ? next->cpu
										: state->cpu;
}

void thread_history_release(struct thread_history *history);

#endif
