#include "cli/record/plan.h"

#include <glob.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/record/tracefs.h"

/* For each processor. The first holds about 80,000 events; the second is what anyone may lock. */
#define BUFFER_KIB 8192
#define SMALLEST_BUFFER_KIB 512
#define ALL_BUFFERS_KIB 524288

/* What the kernel has, as far as that decides which other events are of use. */
struct kernel {
	bool has_requests, has_jobs, has_scheduler_runs, has_handles;
};

static struct kernel survey(const char *folder)
{
	struct kernel kernel = { 0 };

	for (const struct event_type *type = NULL; (type = decode_next(type));) {
		if (!tracefs_has_event(folder, type->system, type->name))
			continue;

		bool is_schedulers = (type->flags & (EVENT_JOB | EVENT_DUPLICATE)) == EVENT_JOB;

		kernel.has_requests |= type->kind == EVENT_ADD;
		kernel.has_jobs |= type->flags & EVENT_JOB;
		kernel.has_scheduler_runs |= is_schedulers && type->kind == EVENT_RUN;
		kernel.has_handles |= is_schedulers && (type->flags & EVENT_BY_HANDLE);
	}
	return kernel;
}

static bool is_useful(const struct event_type *type, struct kernel kernel)
{
	switch (type->kind) {
	case EVENT_MARK: /* trace-cmd always has them, and perf never */
	case EVENT_VBLANK:
	case EVENT_ACTIVITY:
	case EVENT_BLOCKED: /* its first version can crash the kernel */
		return false;
	case EVENT_FENCE_INIT:
		return kernel.has_handles;
	case EVENT_FENCE_WAIT_BEGIN:
	case EVENT_FENCE_WAIT_END:
		return kernel.has_jobs;
	case EVENT_FREQUENCY:
		return kernel.has_jobs || strcmp(type->system, "devfreq") != 0;
	default:
		return !(type->flags & EVENT_DUPLICATE) || (type->flags & EVENT_HARDWARE_CLOCK) ||
		       !kernel.has_scheduler_runs;
	}
}

static uint64_t buffer_kib(void)
{
	int64_t processors = sysconf(_SC_NPROCESSORS_ONLN);
	uint64_t allowed_kib = ALL_BUFFERS_KIB, kib = BUFFER_KIB;
	struct rlimit limit;

	if (geteuid() && !getrlimit(RLIMIT_MEMLOCK, &limit) && limit.rlim_cur / 1024 < allowed_kib)
		allowed_kib = limit.rlim_cur / 1024;
	while (kib > SMALLEST_BUFFER_KIB &&
	       kib * (uint64_t)(processors > 0 ? processors : 1) > allowed_kib)
		kib /= 2;
	return kib;
}

bool plan_make(struct plan *plan, const char *tracefs, struct error *error)
{
	plan->tracefs = tracefs_find(tracefs, error);
	if (!plan->tracefs)
		return false;

	struct kernel kernel = survey(plan->tracefs);

	plan->buffer_kib = buffer_kib();
	for (const struct event_type *type = NULL; (type = decode_next(type));)
		if (is_useful(type, kernel) &&
		    tracefs_has_event(plan->tracefs, type->system, type->name))
			ARRAY_PUSH(plan->events) =
				(struct planned_event){ type->system, type->name, type->kind };
	return kernel.has_requests ||
	       error_no_answer(
		       error, "no_requests",
		       "%s has no GPU request events\n"
		       "hint: load the GPU's driver first (i915, xe, amdgpu or another on the DRM scheduler); NVIDIA's own has no such events",
		       plan->tracefs);
}

bool plan_add(struct plan *plan, const char *system, const char *name)
{
	for (size_t i = 0; i < plan->events.count; i++)
		if (!strcmp(plan->events.items[i].system, system) &&
		    !strcmp(plan->events.items[i].name, name))
			return true;
	if (!tracefs_has_event(plan->tracefs, system, name))
		return false;
	ARRAY_PUSH(plan->events) = (struct planned_event){ system, name, EVENT_CALL };
	return true;
}

bool plan_add_named(struct plan *plan, const char *text, struct error *error)
{
	const char *colon = strchr(text, ':'), *name = colon ? colon + 1 : text;
	char *pattern = memory_printf("%s/events/%.*s/%s", plan->tracefs,
				      colon ? (int)(colon - text) : 1, colon ? text : "*", name);
	glob_t found = { 0 };
	bool any = !glob(pattern, 0, NULL, &found);

	for (size_t i = 0; i < found.gl_pathc; i++) {
		*strrchr(found.gl_pathv[i], '/') = '\0';
		names_add_words(&plan->systems, strrchr(found.gl_pathv[i], '/') + 1);
		plan_add(plan, plan->systems.items[plan->systems.count - 1], name);
	}
	globfree(&found);
	free(pattern);
	return any ||
	       error_trouble(
		       error,
		       "--frames: the kernel has no event %s\nhint: %s/available_events lists them; perf probe adds one",
		       text, plan->tracefs);
}

void plan_add_display(struct plan *plan)
{
	plan_add(plan, "drm", "drm_vblank_event");
	plan_add(plan, "drm", "drm_vblank_event_queued");
	plan_add(plan, "drm", "drm_vblank_event_delivered");
}

void plan_add_cpus(struct plan *plan)
{
	plan_add(plan, "sched", "sched_switch");
	if (!plan_add(plan, "sched", "sched_waking"))
		plan_add(plan, "sched", "sched_wakeup");
}

void plan_release(struct plan *plan)
{
	names_release(&plan->systems);
	free(plan->events.items);
	names_release(&plan->counters);
}
