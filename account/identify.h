/* Finds the request that an event names, and owns the requests and contexts. */
#ifndef ACCOUNT_IDENTIFY_H
#define ACCOUNT_IDENTIFY_H

#include "account/model.h"

struct account;

struct identities {
	struct map by_handle, contexts;
	/* Chains, newest first. Nearly every event comes here, and this is quicker than a map. */
	struct request **by_name;
	size_t name_chains;
	ARRAY(struct request *) blocks;
	struct request *spare, *newest;
	uint32_t slots;
	uint64_t numbers, ordinals, turns;
};

void identities_init(struct identities *identities);

/* NULL if it names none. The request is held until identify_let_go(). */
struct request *identify_event(struct account *account, const struct event *event);

/* Puts a job, which may be NULL, on the engine that a later event names. */
void identify_place(struct account *account, const struct event *place, struct request *job);

void identify_forget(struct identities *identities, struct request *request);

static inline void identify_let_go(struct identities *identities, struct request *request)
{
	if (!--request->references)
		identify_forget(identities, request);
}

/* Slots run from 0 to `identities->slots`. One that is not in use has no references. */
struct request *identify_slot(const struct identities *identities, uint32_t slot);

void identities_release(struct identities *identities);

#endif
