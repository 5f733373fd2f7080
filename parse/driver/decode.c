#include "parse/driver/decode.h"

static const struct event_type *const drivers[] = {
	i915_events, scheduler_events, amdgpu_events, xe_events, common_events,
};

static const struct event_type *first_after_driver_of(const struct event_type *end)
{
	for (size_t i = 0; i + 1 < COUNT_OF(drivers); i++) {
		const struct event_type *type = drivers[i];

		while (type->name)
			type++;
		if (type == end)
			return drivers[i + 1];
	}
	return NULL;
}

const struct event_type *decode_next(const struct event_type *type)
{
	if (!type)
		return drivers[0];
	return type[1].name ? type + 1 : first_after_driver_of(type + 1);
}

const struct event_type *decode_find(struct span name)
{
	const struct event_type *type = NULL;

	while ((type = decode_next(type)) && !span_equals(name, type->name))
		;
	return type;
}

void decode_list_events(enum event_kind kind, struct strbuf *list)
{
	for (const struct event_type *type = NULL; (type = decode_next(type));)
		if (type->kind == kind)
			strbuf_list(list, " or ", "%s:%s", type->system, type->name);
}
