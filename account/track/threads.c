#include "account/track/threads.h"

/* Records point at an unnamed task long before its name comes, so it is a copy that can change. */
static struct task *copy_of(struct threads *threads, const struct task *unnamed)
{
	struct task *copy = memory_alloc(sizeof(*copy));

	*copy = *unnamed;
	return ARRAY_PUSH(threads->copies) = copy;
}

static bool learn(struct threads *threads, const struct task *task)
{
	struct task *known = map_get(&threads->by_tid, (uint32_t)task->tid, 0);
	bool gains_name = known && !known->comm && task->comm;

	if (gains_name)
		*known = *task;
	else if (task->comm)
		known = (struct task *)task; /* it has a name, so it is never written */
	else if (!known)
		known = copy_of(threads, task);
	map_put(&threads->by_tid, (uint32_t)task->tid, 0, known);
	if (known != task)
		map_put(&threads->replacements, (uintptr_t)task, 0, known);
	return gains_name;
}

bool threads_name(struct threads *threads, const struct selection *selection, struct batch *batch)
{
	ARRAY(const struct task *) fresh = { 0 };
	bool renamed = false;

	for (const struct task *task = batch->newest_task; task != threads->newest;
	     task = task->older)
		if (task->tid >= 0)
			ARRAY_PUSH(fresh) = task;
	threads->newest = batch->newest_task;
	while (fresh.count) {
		const struct task *task = fresh.items[--fresh.count];

		renamed |= learn(threads, task);
		if (selection->comm && task->pid > 0 && selection_takes_task(selection, task))
			map_put(&threads->selected_pids, (uint32_t)task->pid, 0, threads);
	}
	free(fresh.items);
	for (size_t i = 0; threads->replacements.count && i < batch->count; i++) {
		struct event *event = &batch->events[i];
		const struct task *replacement =
			event->task ? map_get(&threads->replacements, (uintptr_t)event->task, 0)
				    : NULL;

		event->task = replacement ? replacement : event->task;
	}
	return renamed;
}

void threads_release(struct threads *threads)
{
	for (size_t i = 0; i < threads->copies.count; i++)
		free(threads->copies.items[i]);
	free(threads->copies.items);
	map_release(&threads->by_tid, NULL);
	map_release(&threads->replacements, NULL);
	map_release(&threads->selected_pids, NULL);
}
