/* Which part of a trace the user wants reported. */
#ifndef ACCOUNT_SELECTION_H
#define ACCOUNT_SELECTION_H

#include "account/threads.h"
#include "base/names.h"
#include "base/pattern.h"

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

/* From the worst to the best. */
enum frame_source {
	SOURCE_NONE, /* in the options: the best that the trace has */
	SOURCE_FLIP,
	SOURCE_MARK,
	SOURCE_STEP,
	SOURCE_PRESENT,
	SOURCE_EVENT,
};

struct frame_options {
	enum frame_source source;
	struct pattern *mark;
	const char *event;
	const char *text;  /* as the user gave it */
	int64_t target_ns; /* 0 for each stream's median */
	bool is_live;
};

/* `thread` and `comm` may be NULL. */
static inline bool selection_takes(const struct selection *selection, const struct thread *thread,
				   const char *comm)
{
	return (!selection->pid || thread_client_id(thread) == (int64_t)selection->pid) &&
	       (!selection->comm || (comm && pattern_match(selection->comm, span_of(comm))));
}

static inline bool selection_takes_thread(const struct selection *selection,
					  const struct thread *thread)
{
	return selection_takes(selection, thread, thread_comm(thread));
}

static inline bool selection_takes_process(const struct selection *selection,
					   const struct thread *thread)
{
	return selection_takes_thread(selection, thread) ||
	       selection_takes(selection, thread, thread_client_name(thread));
}

static inline bool selection_limits_clients(const struct selection *selection)
{
	return selection->comm || selection->pid;
}

#endif
