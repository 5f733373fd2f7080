#include "account/track/lookahead/kinds.h"

static struct engine_ahead *add(struct kinds *kinds, const struct engine_info *info)
{
	struct engine_ahead *engine = &kinds->engines[info->index];

	kinds->version += !engine->info;
	engine->info = info;
	engine->side_by_side |= info->traits.side_by_side;
	return engine;
}

struct engine_ahead *kinds_add_engine(struct kinds *kinds, uint16_t index)
{
	const struct engine_info *info = &kinds->catalog->engines[index];

	if (info->traits.never_placed)
		add(kinds, info->traits.never_placed);
	return add(kinds, info);
}

COLD void kinds_see_new(struct kinds *kinds, const struct event *event)
{
	bool duplicate = event->flags & EVENT_DUPLICATE;
	uint64_t bits = EVENT_BIT(event->kind);

	kinds->seen[event->engine][duplicate] |= bits;
	kinds->version++;
	if (!event_names_engine(event->kind)) {
		/* This one may be a job's own end, so the fences' signals are noted later. */
		kinds->of_no_device |= bits & ~EVENT_BIT(EVENT_SIGNAL);
		return;
	}

	uint16_t device = kinds_add_engine(kinds, event->engine)->info->device->index;

	kinds->has_duplicates |= duplicate;
	kinds->has_jobs |= event->flags & EVENT_JOB;
	kinds->has_scheduler_runs |= !duplicate && event->kind == EVENT_RUN;
	kinds->has_placements |= event->kind == EVENT_PLACE;
	/* A job that is placed here was pushed and run on a stand-in, which may be on no device. */
	if (event->kind == EVENT_PLACE)
		bits |= EVENT_BIT(EVENT_ADD) | EVENT_BIT(EVENT_RUN);
	kinds->of_device[device] |= bits;
	kinds->device_has_jobs[device] |= (event->flags & EVENT_JOB) || event->kind == EVENT_PLACE;
}

void kinds_see_frequency(struct kinds *kinds, const struct driver *driver)
{
	const struct driver **known = kinds->frequency_drivers,
			    **last = known + COUNT_OF(kinds->frequency_drivers) - 1;

	while (known < last && *known && *known != driver)
		known++;
	if (!*known && driver) {
		*known = driver;
		kinds->version++;
	}
}

void kinds_see_listed(struct kinds *kinds, uint64_t listed)
{
	kinds->version += (listed & ~kinds->of_no_device) != 0;
	kinds->of_no_device |= listed;
}

uint64_t kinds_of_device(const struct kinds *kinds, size_t index)
{
	const uint64_t fence_waits =
		EVENT_BIT(EVENT_FENCE_WAIT_BEGIN) | EVENT_BIT(EVENT_FENCE_WAIT_END);
	uint64_t bits = kinds->of_device[index];

	if ((kinds->of_no_device & fence_waits) == fence_waits)
		bits |= EVENT_BIT(EVENT_WAIT_BEGIN) | EVENT_BIT(EVENT_WAIT_END);
	if (kinds_show_dependencies(kinds))
		bits |= EVENT_BIT(EVENT_DEPENDENCY);
	return bits;
}
