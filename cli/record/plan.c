#include "cli/record/plan.h"

#include <sys/resource.h>
#include <unistd.h>

#include "cli/record/counters.h"
#include "cli/record/ftrace.h"
#include "emit/diagnostics.h"

/* For each processor. The first holds about 80,000 events; the second is what anyone may lock. */
#define BUFFER_KIB 8192
#define SMALLEST_BUFFER_KIB 512
#define ALL_BUFFERS_KIB 524288

/* What the kernel has, as far as that decides which other events are of use. */
struct kernel {
	bool has_requests, has_jobs, has_scheduler_runs, has_handles;
};

static struct kernel survey(bool (*has_event)(const char *system, const char *name))
{
	struct kernel kernel = { 0 };

	for (const struct event_type *type = NULL; (type = decode_next(type));) {
		if (!has_event(type->system, type->name))
			continue;

		bool is_schedulers = (type->flags & (EVENT_JOB | EVENT_DUPLICATE)) == EVENT_JOB;

		kernel.has_requests |= type->kind == EVENT_ADD;
		kernel.has_jobs |= type->flags & EVENT_JOB;
		kernel.has_scheduler_runs |= is_schedulers && type->kind == EVENT_RUN;
		/* virtio-gpu's fences have no number yet when they are made. */
		kernel.has_handles |= is_schedulers && (type->flags & EVENT_BY_HANDLE) &&
				      strcmp(type->system, "virtio_gpu") != 0;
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
		return kernel.has_jobs || !kernel.has_requests;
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

bool plan_add_filtered(struct plan *plan, const char *system, const char *name, const char *filter)
{
	for (size_t i = 0; i < plan->events.count; i++)
		if (!strcmp(plan->events.items[i].system, system) &&
		    !strcmp(plan->events.items[i].name, name))
			return true;
	if (!ftrace_has_event(system, name))
		return false;
	ARRAY_PUSH(plan->events) = (struct planned_event){ system, name, EVENT_CALL, filter };
	return true;
}

bool plan_add(struct plan *plan, const char *system, const char *name)
{
	return plan_add_filtered(plan, system, name, NULL);
}

static bool add_gpus(struct plan *plan, struct error *error)
{
	struct kernel kernel = survey(ftrace_has_event);

	for (const struct event_type *type = NULL; (type = decode_next(type));)
		if (is_useful(type, kernel) && ftrace_has_event(type->system, type->name))
			ARRAY_PUSH(plan->events) = (struct planned_event){ type->system, type->name,
									   type->kind, NULL };
	return kernel.has_requests || !plan->request->needs_requests ||
	       error_no_answer(
		       error, "no_requests",
		       "%s has no GPU request events\n"
		       "hint: load the GPU's driver first (i915, xe, amdgpu or another on the DRM scheduler); NVIDIA's own has no such events\n"
		       "hint: --report=frames, --report=phases and --html need none",
		       tracefs_tracing_dir());
}

/* The events of `ftrace` are its tracers, which would follow every function of the kernel. */
static bool is_unsafe(const char *system, const char *name)
{
	for (const struct event_type *type = NULL; (type = decode_next(type));)
		if (type->kind == EVENT_BLOCKED && !strcmp(type->name, name))
			return true;
	return !strcmp(system, "ftrace");
}

/* `text` is [SYSTEM:]NAME. It must name folders, as a recorder takes anything else as a pattern. */
static bool add_named(struct plan *plan, const char *text, struct error *error)
{
	const char *colon = strchr(text, ':'), *name = colon ? colon + 1 : text;
	char *pattern = memory_printf("events/%.*s/%s/.", colon ? (int)(colon - text) : 1,
				      colon ? text : "*", name);
	bool has_added = false;

	if (*name && colon != text && !strpbrk(text, "/.*?[\\"))
		ftrace_glob(&plan->systems, pattern);
	free(pattern);
	for (size_t i = 0; i < plan->systems.count; i++) {
		char *system = plan->systems.items[i] + strlen("events/");

		system[strcspn(system, "/")] = '\0';
		has_added |= !is_unsafe(system, name) && plan_add(plan, system, name);
	}
	if (plan->systems.count && !has_added)
		return error_trouble(
			error,
			"--frames: %s is not recorded, as it can crash or stall the kernel\nhint: name another event, or use mark:REGEX for marks",
			text);
	return has_added ||
	       error_trouble(
		       error,
		       "--frames: the kernel has no event %s\nhint: %s/available_events lists them; perf probe adds one",
		       text, tracefs_tracing_dir());
}

static bool lacks_i915_tracepoints(void)
{
	return ftrace_has_event("i915", "i915_request_add") &&
	       !ftrace_has_event("i915", "i915_request_in") &&
	       !ftrace_has_event("i915", "i915_request_execute");
}

bool plan_make(struct plan *plan, const struct record_request *request, struct error *error)
{
	plan->request = request;
	plan->buffer_kib = buffer_kib();
	if (!add_gpus(plan, error))
		return false;
	if (request->display) {
		plan_add(plan, "drm", "drm_vblank_event");
		plan_add(plan, "drm", "drm_vblank_event_queued");
		plan_add(plan, "drm", "drm_vblank_event_delivered");
	}
	if (request->cpus) {
		plan_add(plan, "sched", "sched_switch");
		if (!plan_add(plan, "sched", "sched_waking"))
			plan_add(plan, "sched", "sched_wakeup");
		plan_add(plan, "amdgpu", "amdgpu_bo_move");
		plan_add(plan, "xe", "xe_bo_move");
	}
	/* Marks need no event, but a recorder does not start without one. This one is rare. */
	if (!plan->events.count && !plan_add(plan, "sched", "sched_process_exit"))
		return error_no_answer(error, "no_requests", "%s has no events to record",
				       tracefs_tracing_dir());
	if (request->counters)
		counters_find(&plan->counters);
	plan->probes_i915 = request->i915_probes && lacks_i915_tracepoints();
	if (plan->probes_i915 && request->has_bounded_baseline) {
		plan->probes_i915 = false;
		diagnostics_note(
			"the baseline is an upper bound, so this run sets no probes either; record a new baseline to get true figures");
	}
	return !*request->frame_event || add_named(plan, request->frame_event, error);
}

void plan_release(struct plan *plan)
{
	names_release(&plan->systems);
	free(plan->events.items);
	names_release(&plan->counters);
}
