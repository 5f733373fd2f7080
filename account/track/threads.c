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

void threads_keep_clients(const struct batch *batch)
{
	for (const struct event *event = batch->events; event < batch->events + batch->count;
	     event++)
		if (event->task &&
		    (!(event_is_of_cpu_scheduler(event->kind) || event_has_stack(event->kind)) ||
		     event->flags & EVENT_BOUNDS_FRAME))
			((struct thread *)event->task->thread)->is_kept = true;
}

void threads_forget_tasks(struct task *newest)
{
	for (struct task *task = newest; task; task = task->older)
		task->is_forgotten =
			task->thread && task->thread->exit_ns && !task->thread->is_kept;
}
