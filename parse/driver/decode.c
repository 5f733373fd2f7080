#include "parse/driver/decode.h"

static const struct event_type *const drivers[] = {
	i915_events, scheduler_events, amdgpu_events, xe_events,     v3d_events,
	msm_events,  virtio_events,    fence_events,  common_events,
};

const struct event_type *decode_next(const struct event_type *type)
{
	const struct event_type *last = NULL;

	if (type && type[1].name)
		return type + 1;
	for (size_t i = 0; i < COUNT_OF(drivers); i++) {
		if (type == last)
			return drivers[i];
		for (last = drivers[i]; last[1].name;)
			last++;
	}
	return NULL;
}

const struct event_type *decode_find_in(const struct event_type *table, struct span name)
{
	for (; table->name; table++)
		if (span_equals(name, table->name))
			return table;
	return NULL;
}

const struct event_type *decode_find(struct span name)
{
	const struct event_type *type = NULL;

	while ((type = decode_next(type)) && !span_equals(name, type->name))
		;
	return type;
}

const struct counter_info *decode_counter(struct span name, struct catalog *catalog)
{
	static counter_map_fn *const maps[] = { i915_map_counter, xe_map_counter };
	struct span pmu = span_take(&name, '/'), event = span_take(&name, '/');

	for (size_t i = 0; event.length && i < COUNT_OF(maps); i++) {
		struct counter_info counter = { 0 };

		if (maps[i](pmu, event, &counter)) {
			counter.pmu = span_to_utf8(pmu);
			return catalog_add_counter(catalog, counter);
		}
	}
	return NULL;
}

const struct event_type *decode_end_of(const struct event_type *type)
{
	for (const struct event_type *end = NULL; (end = decode_next(end));)
		if (end->kind == EVENT_SIGNAL &&
		    end->flags == (type->flags & ~EVENT_BOUNDS_FRAME) &&
		    !strcmp(end->system, type->system))
			return end;
	return decode_find(span_of("dma_fence_signaled"));
}

bool decode_is_about(const struct event_type *type, const struct engine_info *ring)
{
	return !strcmp(ring->driver->name, type->system) ||
	       span_starts_with(span_of(ring->name), type->system);
}
