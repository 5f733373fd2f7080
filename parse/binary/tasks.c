#include "parse/binary/tasks.h"

#define MAX_THREADS (1 << 20)
#define EXITS_BETWEEN_SWEEPS CAPACITY(4096)

void tasks_init(struct tasks *tasks, struct catalog *catalog, const char *idle_name)
{
	*tasks = (struct tasks){ .catalog = catalog };
	tasks_set_name(tasks_thread(tasks, 0), span_of(idle_name));
}

struct known_thread *tasks_add_thread(struct tasks *tasks, int32_t tid)
{
	struct known_thread *thread = &tasks->beyond_limit;

	if (tasks->by_tid.count < MAX_THREADS)
		thread = map_add_zeroed(&tasks->by_tid, (uint32_t)tid, 0, sizeof(*thread));
	else
		error_no_answer(
			tasks->catalog->error, "limit",
			"the recording passes the limit of %d threads\nhint: record for a shorter time",
			MAX_THREADS);
	thread->pid = -1;
	return thread;
}

void tasks_set_name(struct known_thread *thread, struct span comm)
{
	char name[COMM_BYTES] = "";

	/* `comm` may be the thread's own. */
	if (comm.at)
		span_copy_to(name, sizeof(name), comm);
	memcpy(thread->comm, name, sizeof(name));
	thread->naming = comm.at ? NAME_KNOWN : NAME_NONE;
	thread->task = NULL;
	thread->exit = 0;
}

static bool keep_unless_long_gone(void *self, void *tasks)
{
	struct known_thread *thread = self;

	if (!thread->exit || thread->exit + EXITS_BETWEEN_SWEEPS > ((struct tasks *)tasks)->exits)
		return true;
	free(thread);
	return false;
}

void tasks_see_exit(struct tasks *tasks, int32_t tid)
{
	tasks_thread(tasks, tid)->exit = ++tasks->exits;
	if (tasks->exits % EXITS_BETWEEN_SWEEPS == 0)
		map_filter(&tasks->by_tid, keep_unless_long_gone, tasks);
}

static struct span name_of(const struct known_thread *thread)
{
	return thread->naming ? span_trim(span_of(thread->comm)) : (struct span){ 0 };
}

const struct task *tasks_make(struct tasks *tasks, int32_t tid, int32_t pid)
{
	struct known_thread *thread = tasks_thread(tasks, tid);

	if (pid < 0 && thread->sibling)
		pid = thread->pid = thread->sibling->pid;

	const struct known_thread *leader =
		pid > 0 ? map_get(&tasks->by_tid, (uint32_t)pid, 0) : NULL;

	/* A process is called after its main thread, which may fire no event itself. */
	if (leader && leader->naming)
		catalog_task(tasks->catalog, pid, pid, name_of(leader));
	thread->task_version = tasks->catalog->task_version;
	return thread->task =
		       catalog_task(tasks->catalog, tid < 0 ? -1 : tid, pid, name_of(thread));
}

void tasks_release(struct tasks *tasks)
{
	map_release(&tasks->by_tid, free);
}
