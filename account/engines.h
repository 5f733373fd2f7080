/* The trace's engines and devices: their names, their accuracy, and which are reported. */
#ifndef ACCOUNT_ENGINES_H
#define ACCOUNT_ENGINES_H

#include "account/model.h"

struct account;

struct engines {
	struct engine
		all[MAX_ENGINES]; /* by the catalog's index; `info` is NULL until it is seen */
	struct device devices[MAX_ENGINES];
	uint32_t kinds_seen[MAX_ENGINES]
			   [2]; /* as the scheduler's or the only events, and as echoes */
	size_t count;
	bool several_gpus;
	bool has_scheduler_runs, has_echoes;
};

/* The accuracy that a device's kinds of event allow. */
enum accuracy device_accuracy(const struct device *device);

void engines_see_new_kind(struct account *account, const struct event *event);

/* Takes note of what kinds of event a device has, as far ahead of the accounting as can be. */
static inline void engines_see_event(struct account *account, struct engines *engines,
				     const struct event *event)
{
	if (!(engines->kinds_seen[event->engine][!!(event->flags & EVENT_DUPLICATE)] &
	      EVENT_BIT(event->kind)))
		engines_see_new_kind(account, event);
}

/* Decides, at its first use, whether an engine is reported. */
void engines_use(struct account *account, struct engine *engine);

/* Whether the user's name for an engine means this one. */
bool engine_is_called(const struct engine *engine, const char *name);

/* Whether any device has events of a kind. */
bool engines_have(const struct engines *engines, enum event_kind kind);

/* Fills `sorted` with the listed engines, in the order of their names. Returns how many. */
size_t engines_listed(const struct engines *engines, const struct engine *sorted[MAX_ENGINES]);

/* False, with the names that exist in the error, if the user's choice leaves no engine. */
bool engines_check_selection(struct account *account);

void engines_release(struct engines *engines);

#endif
