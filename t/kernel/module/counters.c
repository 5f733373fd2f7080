// SPDX-License-Identifier: MIT
/* Busy counters shaped like i915's: system-wide, on one CPU and with no sampling of their own. */
#include <linux/module.h>
#include <linux/perf_event.h>

#include "gpu.h"

static char *pmu_name;
module_param(pmu_name, charp, 0444);
MODULE_PARM_DESC(pmu_name, "register busy counters shaped like i915's under this name");

static char *xe_pmu_name;
module_param(xe_pmu_name, charp, 0444);
MODULE_PARM_DESC(xe_pmu_name, "the same, shaped like Xe's");

static struct pmu pmu;

static int counter_init(struct perf_event *event)
{
	static const u64 configs[RINGS] = { 0, 0x4000, 0x1000 };

	if (event->attr.type != pmu.type)
		return -ENOENT;
	if (event->attr.sample_period || event->cpu != 0)
		return -EINVAL;
	for (event->hw.idx = 0; event->hw.idx < RINGS; event->hw.idx++)
		if (configs[event->hw.idx] == event->attr.config)
			return 0;
	return -ENOENT;
}

static void counter_read(struct perf_event *event)
{
	u64 busy = ring_busy_ns(event->hw.idx);

	local64_add(busy - local64_xchg(&event->hw.prev_count, busy), &event->count);
}

static void counter_start(struct perf_event *event, int flags)
{
	local64_set(&event->hw.prev_count, ring_busy_ns(event->hw.idx));
}

static int counter_add(struct perf_event *event, int flags)
{
	counter_start(event, flags);
	return 0;
}

static void counter_stop(struct perf_event *event, int flags)
{
	counter_read(event);
}

#define TEXT(name, text)                                                         \
	(&((struct perf_pmu_events_attr){ .attr = { { name, 0444 }, show_text }, \
					  .event_str = text })                   \
		  .attr.attr)

static ssize_t show_text(struct device *device, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%s\n",
			  container_of(attr, struct perf_pmu_events_attr, attr)->event_str);
}

static struct attribute *event_attrs[] = { TEXT("rcs0-busy", "config=0x0"),
					   TEXT("rcs0-busy.unit", "ns"),
					   TEXT("ccs0-busy", "config=0x4000"),
					   TEXT("ccs0-busy.unit", "ns"),
					   TEXT("bcs0-busy", "config=0x1000"),
					   TEXT("bcs0-busy.unit", "ns"),
					   NULL };
static struct attribute *format_attrs[] = { TEXT("i915_eventid", "config:0-20"), NULL };
static struct attribute *top_attrs[] = { TEXT("cpumask", "0"), NULL };
static const struct attribute_group *pmu_groups[] = {
	&(struct attribute_group){ .name = "events", .attrs = event_attrs },
	&(struct attribute_group){ .name = "format", .attrs = format_attrs },
	&(struct attribute_group){ .attrs = top_attrs }, NULL
};
static struct pmu pmu = { .module = THIS_MODULE,
			  .task_ctx_nr = perf_invalid_context,
			  .attr_groups = pmu_groups,
			  .event_init = counter_init,
			  .add = counter_add,
			  .del = counter_stop,
			  .start = counter_start,
			  .stop = counter_stop,
			  .read = counter_read };

/* Xe's shape: it lists no engines, and has ticks of 19.2 MHz. Only the render engine exists. */
static struct pmu xe_pmu;

static int xe_init(struct perf_event *event)
{
	if (event->attr.type != xe_pmu.type || event->attr.config < 2 || event->attr.config > 4)
		return -ENOENT;
	return event->attr.sample_period || event->cpu != 0 ? -EINVAL : 0;
}

static u64 xe_ticks(const struct perf_event *event)
{
	return div_u64((event->attr.config == 2 ? ring_busy_ns(0) : ktime_get_ns()) * 12, 625);
}

static void xe_read(struct perf_event *event)
{
	u64 ticks = xe_ticks(event), before = local64_xchg(&event->hw.prev_count, ticks);

	local64_add(event->attr.config == 4 ? 1200 : ticks - before, &event->count);
}

static void xe_start(struct perf_event *event, int flags)
{
	local64_set(&event->hw.prev_count, xe_ticks(event));
}

static int xe_add(struct perf_event *event, int flags)
{
	xe_start(event, flags);
	return 0;
}

static void xe_stop(struct perf_event *event, int flags)
{
	xe_read(event);
}

static struct attribute *xe_event_attrs[] = { TEXT("engine-active-ticks", "event=0x02"),
					      TEXT("engine-total-ticks", "event=0x03"),
					      TEXT("gt-actual-frequency", "event=0x04"), NULL };
static struct attribute *xe_format_attrs[] = { TEXT("gt", "config:60-63"),
					       TEXT("engine_class", "config:20-27"),
					       TEXT("engine_instance", "config:12-19"),
					       TEXT("event", "config:0-11"), NULL };
static const struct attribute_group *xe_groups[] = {
	&(struct attribute_group){ .name = "events", .attrs = xe_event_attrs },
	&(struct attribute_group){ .name = "format", .attrs = xe_format_attrs },
	&(struct attribute_group){ .attrs = top_attrs }, NULL
};
static struct pmu xe_pmu = { .module = THIS_MODULE,
			     .task_ctx_nr = perf_invalid_context,
			     .attr_groups = xe_groups,
			     .event_init = xe_init,
			     .add = xe_add,
			     .del = xe_stop,
			     .start = xe_start,
			     .stop = xe_stop,
			     .read = xe_read };

int counters_start(void)
{
	if (xe_pmu_name && perf_pmu_register(&xe_pmu, xe_pmu_name, -1))
		return -EINVAL;
	return pmu_name ? perf_pmu_register(&pmu, pmu_name, -1) : 0;
}
