/* The ways of writing tracepoint records to standard output. */
#ifndef BENCH_GENERATOR_FORMAT_H
#define BENCH_GENERATOR_FORMAT_H

#include "bench/generator/kernel.h"

#define CPU_COUNT 4
#define MOST_FIELDS 12
#define MOST_PROBES 32
#define MOST_TASKS 1100

/* As sched_switch has them. */
enum task_state {
	TASK_RUNNABLE = 0,
	TASK_SLEEPING = 1,
	TASK_UNINTERRUPTIBLE = 2,
	TASK_STOPPED = 4,
};

struct task {
	const char *comm;
	uint32_t pid, tid, cpu;
};

/* Zero it to start. */
struct task_set {
	const struct task *all[MOST_TASKS];
};

/* Returns whether the task is new to the set. */
static inline bool task_set_add(struct task_set *set, const struct task *task)
{
	for (size_t i = 0; i < MOST_TASKS && set->all[i] != task; i++) {
		if (!set->all[i]) {
			set->all[i] = task;
			return true;
		}
	}
	return false;
}

/* A tracepoint that is switched on. */
struct probe {
	const struct tracepoint *tracepoint;
	uint32_t type; /* from 0; probes of one name share it */
	uint32_t field_count;
	const struct field *fields[MOST_FIELDS];
};

struct record {
	int64_t time_ns;
	uint32_t cpu;
	const struct task *task;
	bool in_interrupt;
	const struct probe *probe;
	union value values[MOST_FIELDS];
};

struct options;

struct format {
	const char *name, *summary;
	bool has_pids;
	bool has_annotations; /* trace_marker lines and vblanks */
	/* `types` has a probe for each type, and is lent for the call. `close` frees the result. */
	void *(*open)(const struct options *options, const struct probe *const *types,
		      uint32_t count);
	void (*write)(void *writer, const struct record *record);
	void (*close)(void *writer);
};

extern const struct format perf_script_format, tracefs_format, perf_file_format, perf_pipe_format,
	trace_dat_format, perfetto_format, older_perfetto_format;

#endif
