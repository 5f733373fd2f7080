#include "parse/dat/threads.h"

/* Takes a line, and leaves in `rest` what follows its thread id. NULL if it has none. */
static struct known_thread *take_line(struct tasks *tasks, struct span *text, struct span *rest)
{
	uint64_t tid;

	*rest = span_take(text, '\n');
	return span_to_number(span_take(rest, ' '), 10, &tid) && tid <= INT32_MAX
		       ? tasks_thread(tasks, (int32_t)tid)
		       : NULL;
}

void dat_threads_read_names(struct tasks *tasks, struct span text)
{
	for (struct span comm; text.length;) {
		struct known_thread *thread = take_line(tasks, &text, &comm);

		if (thread && !thread->naming && span_trim(comm).length)
			tasks_set_name(thread, comm);
	}
}

void dat_threads_read_pids(struct tasks *tasks, struct span text)
{
	for (struct span rest; text.length;) {
		struct known_thread *thread = take_line(tasks, &text, &rest);
		uint64_t pid;

		if (thread && span_to_number(rest, 10, &pid) && pid && pid <= INT32_MAX)
			thread->pid = (int32_t)pid;
	}
}
