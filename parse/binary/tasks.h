/* The name and the process of each thread, which binary records give apart from their events. */
#ifndef PARSE_BINARY_TASKS_H
#define PARSE_BINARY_TASKS_H

#include "parse/catalog.h"

/* No record names the idle task. This is what the tracers call it. */
#define PERF_IDLE_NAME "swapper"
#define FTRACE_IDLE_NAME "<idle>"

enum naming_state {
	NAME_NONE,
	NAME_GUESSED,  /* from outside the events, such as a command line */
	NAME_CHANGING, /* another name may be on its way */
	NAME_KNOWN,
};

struct known_thread {
	char comm[COMM_BYTES];
	enum naming_state naming;
	int32_t pid;		 /* -1 if it is unknown */
	const struct task *task; /* NULL until it is needed under this name */
	uint32_t task_version;	 /* the catalog's, when that was found */
	uint64_t exit;		 /* which of the exits was its own, from 1; or 0 */
	/* Another of the same process, whose pid may come later; or NULL. */
	const struct known_thread *sibling;
};

struct tasks {
	struct catalog *catalog;
	struct map by_tid;
	struct known_thread beyond_limit;
	uint64_t exits;
};

void tasks_init(struct tasks *tasks, struct catalog *catalog, const char *idle_name);

struct known_thread *tasks_add_thread(struct tasks *tasks, int32_t tid);

/* Adds the thread if it is new. Past a limit, that sets the catalog's error. */
static inline struct known_thread *tasks_thread(struct tasks *tasks, int32_t tid)
{
	struct known_thread *thread = map_get(&tasks->by_tid, (uint32_t)tid, 0);

	return thread ? thread : tasks_add_thread(tasks, tid);
}

/* With a `comm` whose `at` is NULL, the thread has no name any more. */
void tasks_set_name(struct known_thread *thread, struct span comm);

/* The thread is forgotten after many more exits, as its last events follow this. */
void tasks_see_exit(struct tasks *tasks, int32_t tid);

const struct task *tasks_make(struct tasks *tasks, int32_t tid, int32_t pid);

/* The task under the thread's present name. With a negative `pid`, the known one is taken. */
static inline const struct task *tasks_find(struct tasks *tasks, int32_t tid, int32_t pid)
{
	const struct known_thread *thread = tasks_thread(tasks, tid);

	pid = pid < 0 ? thread->pid : pid;
	return thread->task && thread->task_version == tasks->catalog->task_version &&
			       thread->task->pid == pid
		       ? thread->task
		       : tasks_make(tasks, tid, pid);
}

void tasks_release(struct tasks *tasks);

#endif
