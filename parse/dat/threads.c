#include "parse/dat/threads.h"

#include "parse/event.h"

/* Ten times what the kernel's table of names can hold. */
#define MAX_THREADS 327680

struct thread {
	char comm[COMM_BYTES];
	int32_t pid; /* 0 if it is unknown */
	const struct task *task;
};

/* Takes a line, and leaves in `rest` what follows its thread id. NULL if it has none. */
static struct thread *take_line(struct map *threads, struct span *text, struct span *rest)
{
	uint64_t tid;

	*rest = span_take(text, '\n');
	return span_to_number(span_take(rest, ' '), 10, &tid) && tid <= INT32_MAX &&
			       threads->count < MAX_THREADS
		       ? map_obtain(threads, tid, 0, sizeof(struct thread))
		       : NULL;
}

void dat_threads_read_names(struct map *threads, struct span text)
{
	for (struct span comm; text.length;) {
		struct thread *thread = take_line(threads, &text, &comm);

		if (thread && !thread->comm[0])
			span_copy_to(thread->comm, sizeof(thread->comm), comm);
	}
}

void dat_threads_read_pids(struct map *threads, struct span text)
{
	for (struct span rest; text.length;) {
		struct thread *thread = take_line(threads, &text, &rest);
		uint64_t pid;

		if (thread && span_to_number(rest, 10, &pid) && pid <= INT32_MAX)
			thread->pid = (int32_t)pid;
	}
}

static const struct task *make_task(const struct thread *thread, struct catalog *catalog,
				    int32_t tid)
{
	struct span comm = span_trim(span_of(tid ? thread->comm : "<idle>"));

	return catalog_task(catalog, tid, thread->pid ? thread->pid : -1,
			    comm.length ? comm : (struct span){ 0 });
}

const struct task *dat_threads_task(struct map *threads, struct catalog *catalog, int32_t tid)
{
	if (tid < 0)
		return NULL;

	struct thread *thread = map_obtain(threads, (uint32_t)tid, 0, sizeof(*thread));

	if (thread->task)
		return thread->task;

	/* A process is called after its main thread, which may fire no event itself. */
	const struct thread *leader = map_get(threads, (uint32_t)thread->pid, 0);

	if (thread->pid && leader && leader->comm[0])
		catalog_task(catalog, thread->pid, thread->pid, span_trim(span_of(leader->comm)));
	return thread->task = make_task(thread, catalog, tid);
}
