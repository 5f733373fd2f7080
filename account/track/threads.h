/* A tracer may learn a thread's name late, or forget it. The thread is one task all the same. */
#ifndef ACCOUNT_TRACK_THREADS_H
#define ACCOUNT_TRACK_THREADS_H

#include "account/selection.h"
#include "parse/catalog.h"
#include "parse/event.h"

/* Zero it to start. */
struct threads {
	const struct task *newest; /* of the catalog's tasks that have been looked at */
	struct map by_tid, replacements, selected_pids;
	ARRAY(struct task *) copies;
};

/* Replaces the unnamed tasks in the batch. True if a task that was handed out has gained a name. */
bool threads_name(struct threads *threads, const struct selection *selection, struct batch *batch);

void threads_release(struct threads *threads);

#endif
