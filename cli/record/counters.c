#include "cli/record/counters.h"

#include <glob.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/system.h"
#include "parse/trace.h"

#define PMUS "/sys/bus/event_source/devices"

#define XE_GTS 4
#define XE_CLASSES 5
#define XE_INSTANCES 9

enum xe_event {
	XE_ACTIVE_TICKS = 2,
	XE_ACTUAL_FREQUENCY = 4,
};

static const char *name_of(const char *path)
{
	return strrchr(path, '/') + 1;
}

static void add_i915_members(char **members, const char *folder)
{
	char *pattern = memory_printf("%s/events/*", folder);
	glob_t events = { 0 };

	glob(pattern, 0, NULL, &events);
	for (size_t i = 0; i < events.gl_pathc; i++) {
		const char *event = name_of(events.gl_pathv[i]);
		struct counter_info counter = { 0 };

		if (i915_map_counter(span_of(name_of(folder)), span_of(event), &counter))
			memory_append(members, ",%s/%s/", name_of(folder), event);
		free(counter.engine);
	}
	globfree(&events);
	free(pattern);
}

static int64_t number_in(const char *folder, const char *file)
{
	char *path = memory_printf("%s/%s", folder, file);
	int64_t number = system_read_number(path);

	free(path);
	return number;
}

static bool can_open(const char *folder, uint64_t config)
{
	struct perf_event_attr attr = { .type = (uint32_t)number_in(folder, "type"),
					.size = sizeof(attr),
					.config = config };
	int fd = (int)syscall(SYS_perf_event_open, &attr, -1, (int)number_in(folder, "cpumask"), -1,
			      PERF_FLAG_FD_CLOEXEC);

	return fd >= 0 && !close(fd);
}

/* Xe's PMU lists no engines, but opens only those that exist. */
static void add_xe_members(char **members, const char *folder)
{
	for (uint64_t i = 0; i < (uint64_t)XE_GTS * XE_CLASSES * XE_INSTANCES; i++) {
		uint64_t gt = i / XE_INSTANCES / XE_CLASSES, class = i / XE_INSTANCES % XE_CLASSES,
			 instance = i % XE_INSTANCES;

		if (!can_open(folder, gt << 60 | class << 20 | instance << 12 | XE_ACTIVE_TICKS))
			continue;
		for (size_t total = 0; total < 2; total++)
			memory_append(members,
				      ",%s/engine-%s-ticks,gt=%" PRIu64 ",engine_class=%" PRIu64
				      ",engine_instance=%" PRIu64 "/",
				      name_of(folder), total ? "total" : "active", gt, class,
				      instance);
	}
	if (can_open(folder, XE_ACTUAL_FREQUENCY))
		memory_append(members, ",%s/gt-actual-frequency,gt=0/", name_of(folder));
}

static void add_groups(struct names *groups, const char *pattern, size_t most_pmus,
		       void (*add_members)(char **members, const char *folder))
{
	glob_t pmus = { 0 };

	glob(pattern, 0, NULL, &pmus);
	for (size_t i = 0; i < pmus.gl_pathc && pmus.gl_pathc <= most_pmus; i++) {
		char *members = NULL;

		add_members(&members, pmus.gl_pathv[i]);
		if (members)
			ARRAY_PUSH(*groups) = memory_printf("{" COUNTERS_TIMER "%s}:S", members);
		free(members);
	}
	globfree(&pmus);
}

void counters_find(struct names *groups)
{
	/* With two of i915's, nothing in a recording would say which is that of which card. */
	add_groups(groups, PMUS "/i915*", 1, add_i915_members);
	add_groups(groups, PMUS "/xe_*", SIZE_MAX, add_xe_members);
}
