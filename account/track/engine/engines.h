/* The trace's engines and their clients: what they are called, and which are reported. */
#ifndef ACCOUNT_TRACK_ENGINE_ENGINES_H
#define ACCOUNT_TRACK_ENGINE_ENGINES_H

#include "account/track/lookahead/kinds.h"
#include "account/track/request/tracked.h"

struct engines {
	struct overview *overview;
	struct error *error;
	struct map clients, first_clients;     /* by engine, and by thread or process */
	const struct driver *frequency_driver; /* whose frequency is followed, or NULL */
	bool has_chosen_among_engines;
	uint32_t kinds_version;
	bool device_used[MAX_ENGINES];
	struct tracked_engine all[MAX_ENGINES]; /* by the catalog's index */
};

/* Takes in the engines and the kinds of event that the look-ahead has met. */
void engines_update(struct engines *engines, const struct kinds *kinds);

/* Decides, at its first use, whether an engine is reported. */
void engines_use(struct engines *engines, struct tracked_engine *tracked);

struct tracked_client *engines_client(struct engines *engines, struct tracked_engine *engine,
				      const struct thread *thread);

/* Applies --comm again, for when a thread has gained its name. */
void engines_select_clients(struct engines *engines);

void engines_release(struct engines *engines);

#endif
