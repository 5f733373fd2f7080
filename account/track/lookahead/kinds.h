/* The engines, and the kinds of event, that a trace has shown so far. */
#ifndef ACCOUNT_TRACK_LOOKAHEAD_KINDS_H
#define ACCOUNT_TRACK_LOOKAHEAD_KINDS_H

#include "account/records.h"
#include "account/track/lookahead/ahead.h"

struct kinds {
	const struct catalog *catalog;
	uint32_t version; /* changes whenever an engine turns up, or its model may change */
	/* Each has an EVENT_BIT() for each kind. */
	uint64_t of_no_device; /* those that fired, and those that the recording lists */
	uint64_t of_device[MAX_ENGINES];
	uint64_t seen[MAX_ENGINES][2]; /* by engine, and by whether they had EVENT_DUPLICATE */
	bool device_has_jobs[MAX_ENGINES];
	bool has_scheduler_runs, has_duplicates, has_jobs, has_placements;
	/* The drivers whose frequency the trace has, in the order in which it turned up. */
	const struct driver *frequency_drivers[4];
	const struct counter_info *frequency_counter;
	bool samples_frequency, has_two_frequency_pmus;
	struct engine_ahead engines[MAX_ENGINES];
};

void kinds_see_new(struct kinds *kinds, const struct event *event);
void kinds_see_frequency(struct kinds *kinds, const struct driver *driver);
void kinds_see_listed(struct kinds *kinds, uint64_t listed);

/* The engine with this index in the catalog, which thereby turns up. */
struct engine_ahead *kinds_add_engine(struct kinds *kinds, uint16_t index);

/* With the kinds that belong to no device, but that tell of its requests. */
uint64_t kinds_of_device(const struct kinds *kinds, size_t index);

static inline void kinds_see(struct kinds *kinds, const struct event *event)
{
	if (!(kinds->seen[event->engine][(event->flags & EVENT_DUPLICATE) != 0] &
	      EVENT_BIT(event->kind)))
		kinds_see_new(kinds, event);
}

/* Whether the trace tells when jobs were ready. Only the scheduler's own events have the means. */
static inline bool kinds_show_dependencies(const struct kinds *kinds)
{
	return kinds->has_scheduler_runs && (kinds->of_no_device & DEPENDENCY_EVENTS);
}

#endif
