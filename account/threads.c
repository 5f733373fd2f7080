#include "account/threads.h"

#include <stdlib.h>
#include <string.h>

/* What a process is known by. */
enum {
	BY_PID,
	BY_TID,
	BY_THREAD,
};

static struct process *obtain_process(struct threads *threads, uint64_t id, uint64_t kind)
{
	struct process *process = map_obtain(&threads->processes, id, kind, sizeof(*process));

	process->pid = kind == BY_PID ? (int32_t)id : -1;
	return process;
}

static struct process *process_of(struct threads *threads, const struct thread *thread, int32_t pid)
{
	if (pid >= 0)
		return obtain_process(threads, (uint32_t)pid, BY_PID);
	if (thread->tid < 0)
		return obtain_process(threads, (uintptr_t)thread, BY_THREAD);
	return obtain_process(threads, (uint32_t)thread->tid, BY_TID);
}

static struct thread *add(struct threads *threads, int32_t tid, const char *comm)
{
	struct thread *thread = ARRAY_PUSH(threads->all) =
		pool_take(&threads->pool, sizeof(*thread));

	*thread = (struct thread){ tid, .comm = comm ? memory_copy_string(comm) : NULL,
				   .number = ++threads->last_number };
	return thread;
}

const struct thread *threads_add(struct threads *threads, int32_t tid, int32_t pid,
				 const char *comm)
{
	struct thread *known = tid < 0 ? NULL : map_get(&threads->by_tid, (uint32_t)tid, 0),
		      *thread = known;

	if (known && !comm)
		return known;
	if (known && !known->comm) {
		known->comm = memory_copy_string(comm);
		threads->late_names++;
	} else {
		thread = add(threads, tid, comm);
	}

	/* ftrace may give a thread's pid on some of its lines only. */
	struct process *process =
		known && pid < 0 ? known->process : process_of(threads, thread, pid);

	if (known && known->process->pid < 0)
		known->process = process;
	thread->process = process;
	if (tid >= 0)
		map_put(&threads->by_tid, (uint32_t)tid, 0, thread);
	if (tid >= 0 && comm && (pid < 0 || pid == tid))
		obtain_process(threads, (uint32_t)tid, BY_PID)->name = thread->comm;
	return thread;
}

struct thread *threads_add_on_cpu(struct threads *threads, int32_t tid, const char *comm)
{
	const struct thread *known =
		threads->kernel_tids.count ? NULL : map_get(&threads->by_tid, (uint32_t)tid, 0);
	struct thread *thread = add(threads, tid, comm);

	thread->is_on_cpu_only = true;
	thread->process =
		known ? known->process : obtain_process(threads, (uintptr_t)thread, BY_THREAD);
	return thread;
}

uint32_t threads_kernel_tid(const struct threads *threads, const struct thread *thread)
{
	if (thread_tid(thread) <= 0)
		return 0;
	if (!threads->kernel_tids.count)
		return (uint32_t)thread->tid;

	const uint32_t *tid = map_get(&threads->kernel_tids, (uint32_t)thread->tid, 0);

	return tid ? *tid : 0;
}

static bool is_of_no_exited(void *kernel_tid, void *exited)
{
	if (!map_get(exited, *(uint32_t *)kernel_tid, 0))
		return true;
	free(kernel_tid);
	return false;
}

void threads_see_exits(struct threads *threads, const struct map *exited, int64_t time_ns)
{
	FOR_EACH(struct thread *, each, threads->all) {
		struct thread *thread = *each;
		uint32_t tid = thread->is_on_cpu_only ? (uint32_t)thread->tid
						      : threads_kernel_tid(threads, thread);

		if (!thread->exit_ns && map_get(exited, tid, 0))
			thread->exit_ns = time_ns;
	}
	map_filter(&threads->kernel_tids, is_of_no_exited, (void *)exited);
}

/* A main thread stays for as long as its process goes by its name. */
static void find_forgotten(struct threads *threads, int64_t before_ns)
{
	FOR_EACH(struct thread *, each, threads->all) {
		struct thread *thread = *each;

		thread->is_forgotten =
			thread->exit_ns && thread->exit_ns < before_ns && !thread->is_kept;
		thread->process->is_in_use |= !thread->is_forgotten;
	}
	FOR_EACH(struct thread *, each, threads->all) {
		struct thread *thread = *each;
		struct process *named = map_get(&threads->processes, (uint32_t)thread->tid, BY_PID);
		bool names = named && named->name == thread->comm;

		thread->is_forgotten &= !(names && named->is_in_use);
		if (thread->is_forgotten && names)
			named->name = NULL;
		thread->process->is_in_use |= !thread->is_forgotten;
	}
}

static bool is_remembered(void *thread, void *unused)
{
	(void)unused;
	return !((struct thread *)thread)->is_forgotten;
}

static bool keep_if_in_use(void *self, void *unused)
{
	struct process *process = self;
	bool is_kept = process->is_in_use || process->name;

	(void)unused;
	process->is_in_use = false;
	if (!is_kept)
		free(process);
	return is_kept;
}

void threads_forget(struct threads *threads, int64_t before_ns)
{
	static struct process none = { .pid = -1 };
	size_t kept = 0;

	find_forgotten(threads, before_ns);
	map_filter(&threads->by_tid, is_remembered, NULL);
	map_filter(&threads->processes, keep_if_in_use, NULL);
	FOR_EACH(struct thread *, each, threads->all) {
		struct thread *thread = *each;

		if (!thread->is_forgotten) {
			threads->all.items[kept++] = thread;
			continue;
		}
		free(thread->comm);
		*thread = (struct thread){ .process = &none };
		pool_give(&threads->pool, thread);
	}
	threads->all.count = kept;
}

void threads_release(struct threads *threads)
{
	FOR_EACH(struct thread *, thread, threads->all)
		free((*thread)->comm);
	pool_release(&threads->pool);
	free(threads->all.items);
	map_release(&threads->by_tid, NULL);
	map_release(&threads->processes, free);
	map_release(&threads->kernel_tids, free);
}
