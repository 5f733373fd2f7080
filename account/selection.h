/* Which part of a trace the user wants reported. */
#ifndef ACCOUNT_SELECTION_H
#define ACCOUNT_SELECTION_H

#include "base/names.h"
#include "base/pattern.h"
#include "parse/catalog.h"

struct moment {
	enum {
		MOMENT_NONE,
		MOMENT_ABSOLUTE,
		MOMENT_RELATIVE, /* to the first request event */
		MOMENT_MARK,
	} kind;
	int64_t ns;
	struct pattern *mark;
};

struct selection {
	struct moment from, to;
	struct pattern *engine, *comm; /* NULL takes all */
	uint64_t pid;		       /* 0 takes all */
	struct names ignored_rings, expected_engines;
};

/* `comm` may be NULL. */
static inline bool selection_takes_comm(const struct selection *selection, const char *comm)
{
	return !selection->comm || (comm && pattern_match(selection->comm, span_of(comm)));
}

/* `task` may be NULL. */
static inline bool selection_takes_pid(const struct selection *selection, const struct task *task)
{
	return !selection->pid ||
	       (task && (task->pid >= 0 ? task->pid : task->tid) == (int64_t)selection->pid);
}

static inline bool selection_takes_task(const struct selection *selection, const struct task *task)
{
	return selection_takes_pid(selection, task) &&
	       selection_takes_comm(selection, task ? task->comm : NULL);
}

static inline bool selection_limits_clients(const struct selection *selection)
{
	return selection->comm || selection->pid;
}

#endif
