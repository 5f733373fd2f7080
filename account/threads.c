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
	struct thread *thread = ARRAY_PUSH(threads->all) = memory_zeroed(sizeof(*thread));

	thread->tid = tid;
	thread->comm = comm ? memory_copy_text(comm, strlen(comm)) : NULL;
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
		known->comm = memory_copy_text(comm, strlen(comm));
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

void threads_release(struct threads *threads)
{
	for (size_t i = 0; i < threads->all.count; i++) {
		free(threads->all.items[i]->comm);
		free(threads->all.items[i]);
	}
	free(threads->all.items);
	map_release(&threads->by_tid, NULL);
	map_release(&threads->processes, free);
	map_release(&threads->kernel_tids, free);
}
