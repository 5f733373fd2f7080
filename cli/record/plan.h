/* What is worth recording, of all that the running kernel has. Making a plan changes nothing. */
#ifndef CLI_RECORD_PLAN_H
#define CLI_RECORD_PLAN_H

#include "base/error.h"
#include "base/names.h"
#include "cli/record/request.h"
#include "parse/driver/decode.h"

struct planned_event {
	const char *system, *name;
	enum event_kind kind;
	const char *filter; /* in the kernel's syntax, or NULL */
};

/* Zero it to start. */
struct plan {
	const struct record_request *request;
	ARRAY(struct planned_event) events;
	struct names systems;  /* that events borrow */
	struct names counters; /* groups, as perf record -e takes them */
	uint64_t buffer_kib;   /* for each processor */
	bool probes_i915;
	bool skips_build_ids, skips_control;
};

/* The plan borrows the request. */
bool plan_make(struct plan *plan, const struct record_request *request, struct error *error);

/* Adds the event, if the kernel has it and the plan does not. Returns whether the kernel has it. */
bool plan_add(struct plan *plan, const char *system, const char *name);
bool plan_add_filtered(struct plan *plan, const char *system, const char *name, const char *filter);

void plan_release(struct plan *plan);

#endif
