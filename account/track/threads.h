/* A tracer may learn a thread's name late, or forget it. It is one thread all the same. */
#ifndef ACCOUNT_TRACK_THREADS_H
#define ACCOUNT_TRACK_THREADS_H

#include "account/records.h"
#include "parse/catalog.h"
#include "parse/event.h"

/* Gives each new task its thread. True if a thread that was in use has gained its name. */
bool threads_see_tasks(struct records *records, struct task *newest);

static inline const struct thread *event_thread(const struct event *event)
{
	return event->task ? event->task->thread : NULL;
}

/* Whoever fires any other event than the CPU scheduler's may be named in the result. */
void threads_keep_clients(const struct batch *batch);

/* Marks the tasks of the threads that have gone and are not kept. */
void threads_forget_tasks(struct task *newest);

#endif
