/* What is worth recording, of all that the running kernel has. */
#ifndef CLI_RECORD_PLAN_H
#define CLI_RECORD_PLAN_H

#include "base/error.h"
#include "base/names.h"
#include "parse/driver/decode.h"

struct planned_event {
	const char *system, *name;
	enum event_kind kind;
};

/* Zero it to start. */
struct plan {
	const char *tracefs;
	ARRAY(struct planned_event) events;
	struct names systems;  /* that events borrow */
	struct names counters; /* groups, as perf record -e takes them */
	uint64_t buffer_kib;   /* for each processor */
};

/* Chooses the tracepoints. `tracefs` may be NULL for the usual places. */
bool plan_make(struct plan *plan, const char *tracefs, struct error *error);

/* Adds the event, if the kernel has it and the plan does not. Returns whether the kernel has it. */
bool plan_add(struct plan *plan, const char *system, const char *name);

/* Adds an event that the user has named, as [SYSTEM:]NAME. */
bool plan_add_named(struct plan *plan, const char *text, struct error *error);

void plan_add_display(struct plan *plan);
void plan_add_cpus(struct plan *plan);

void plan_release(struct plan *plan);

#endif
