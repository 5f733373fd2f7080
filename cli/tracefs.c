#include "cli/tracefs.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static bool exists(const char *folder, const char *system, const char *name)
{
	char *path = memory_printf("%s/events/%s/%s", folder, system, name);
	bool found = !access(path, F_OK);
	int cause = errno;

	free(path);
	errno = cause;
	return found;
}

static const char *find_mount(const char *given, struct error *error)
{
	const char *const places[] = { given ? given : "/sys/kernel/tracing",
				       given ? NULL : "/sys/kernel/debug/tracing", NULL };
	const char *denied = NULL;

	for (const char *const *place = places; *place; place++) {
		if (exists(*place, ".", "."))
			return *place;
		denied = !denied && errno == EACCES ? *place : denied;
	}
	if (denied)
		error_trouble(
			error,
			"no permission to read %s\nhint: tracing the whole system needs root; run this with sudo",
			denied);
	else
		error_trouble(
			error,
			"no tracefs at %s\nhint: as root, mount -t tracefs nodev /sys/kernel/tracing; or name its place with --tracefs DIR",
			places[0]);
	return NULL;
}

/* perf does not receive marks, and the rest adds nothing to the figures. */
static bool is_useful(const struct event_type *type, bool has_scheduler_runs)
{
	return type->kind != EVENT_MARK && type->kind != EVENT_VBLANK &&
	       type->kind != EVENT_ACTIVITY &&
	       !((type->flags & EVENT_DUPLICATE) && has_scheduler_runs);
}

bool tracefs_survey(struct tracefs *tracefs, const char *folder, struct error *error)
{
	const struct event_type *type = NULL;
	bool has_scheduler_runs = false, has_requests = false, ends_by_fence = false;

	*tracefs = (struct tracefs){ 0 };
	folder = find_mount(folder, error);
	if (!folder)
		return false;
	while ((type = decode_next(type)))
		has_scheduler_runs |= type->kind == EVENT_RUN && !(type->flags & EVENT_DUPLICATE) &&
				      exists(folder, type->system, type->name);
	while ((type = decode_next(type))) {
		bool is_fence = type->kind == EVENT_SIGNAL && !(type->flags & EVENT_JOB);

		/* Every driver signals fences all the time, so they are left out where jobs have
		 * ends of their own. */
		if (!is_useful(type, has_scheduler_runs) || (is_fence && !ends_by_fence) ||
		    !exists(folder, type->system, type->name))
			continue;
		ARRAY_PUSH(tracefs->events) = type;
		has_requests |= type->kind == EVENT_ADD;
		ends_by_fence |= type->kind == EVENT_ADD &&
				 (!(type->flags & EVENT_JOB) || (type->flags & EVENT_DUPLICATE));
	}
	return has_requests ||
	       error_no_answer(
		       error, "no_requests",
		       "%s has no GPU request events\n"
		       "hint: load the GPU's driver first (i915, xe, amdgpu or another on the DRM scheduler); NVIDIA's own has no such events",
		       folder);
}
