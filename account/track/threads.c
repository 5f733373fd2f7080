#include "account/track/threads.h"

bool threads_see_tasks(struct records *records, struct task *newest)
{
	ARRAY(struct task *) fresh = { 0 };
	uint64_t late_names = records->threads.late_names;

	for (struct task *task = newest; task && !task->thread; task = task->older)
		ARRAY_PUSH(fresh) = task;
	while (fresh.count) {
		struct task *task = fresh.items[--fresh.count];

		task->thread = threads_add(&records->threads, task->tid, task->pid, task->comm);
		task->thread->process->has_selected_thread |=
			selection_takes_thread(records->overview.selection, task->thread);
	}
	free(fresh.items);
	return records->threads.late_names != late_names;
}
