/* The processes and threads that records point at. */
#ifndef ACCOUNT_THREADS_H
#define ACCOUNT_THREADS_H

#include <stdbool.h>

#include "base/map.h"
#include "base/pool.h"

/* A client. A thread whose pid the trace does not give is a process of its own. */
struct process {
	int32_t pid;	  /* -1 if unknown */
	const char *name; /* that of its main thread; NULL if the trace does not show that */
	bool has_selected_thread;
	bool is_in_use; /* only while threads are being forgotten */
};

/* A thread that takes another name is another of these, in the same process. */
struct thread {
	int32_t tid; /* -1 if unknown */
	char *comm;  /* UTF-8; NULL until the trace gives it */
	struct process *process;
	bool is_on_cpu_only; /* so its tid is the kernel's own */
	bool is_kept, is_forgotten;
	int64_t exit_ns; /* 0 unless a live run has noted that it has gone */
	uint64_t number; /* from 1, in order of appearance */
};

/* Zero it to start. */
struct threads {
	struct map by_tid; /* the latest of each */
	struct map processes;
	struct map kernel_tids; /* by tid, in a trace from within a pid namespace */
	ARRAY(struct thread *) all;
	struct pool pool; /* so that a thread that was forgotten too soon is still a thread */
	uint64_t last_number;
	uint64_t late_names; /* how many threads were given their name after their first use */
};

/* Without a name, this gives the latest thread of that tid, if there is one. */
const struct thread *threads_add(struct threads *threads, int32_t tid, int32_t pid,
				 const char *comm);

/* The same for a thread that is only seen on a CPU, which names no client. */
struct thread *threads_add_on_cpu(struct threads *threads, int32_t tid, const char *comm);

/* The tid by which the CPU scheduler's events know the thread; 0 if that is unknown. */
uint32_t threads_kernel_tid(const struct threads *threads, const struct thread *thread);

/* `exited` has an entry for each of the kernel's tids whose threads had gone by that time. */
void threads_see_exits(struct threads *threads, const struct map *exited, int64_t time_ns);

/* Lets go of those that had gone before that time, unless they are kept. */
void threads_forget(struct threads *threads, int64_t before_ns);

void threads_release(struct threads *threads);

/* These accept NULL, for a thread that is unknown. */
static inline const char *thread_comm(const struct thread *thread)
{
	return thread ? thread->comm : NULL;
}

static inline int32_t thread_tid(const struct thread *thread)
{
	return thread ? thread->tid : -1;
}

static inline uint64_t thread_number(const struct thread *thread)
{
	return thread ? thread->number : 0;
}

static inline int32_t thread_pid(const struct thread *thread)
{
	return thread ? thread->process->pid : -1;
}

static inline int32_t thread_client_id(const struct thread *thread)
{
	return thread_pid(thread) >= 0 ? thread_pid(thread) : thread_tid(thread);
}

/* The name of the thread's process where that is known, and else its own. */
static inline const char *thread_client_name(const struct thread *thread)
{
	return thread && thread->process->name ? thread->process->name : thread_comm(thread);
}

static inline bool threads_are_one_client(const struct thread *a, const struct thread *b)
{
	return a && b && a->process == b->process;
}

static inline bool threads_are_one(const struct thread *a, const struct thread *b)
{
	return a == b || (a && b && a->tid >= 0 && a->tid == b->tid);
}

#endif
