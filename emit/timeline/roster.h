/* The requests that a timeline has taken in, numbered from 0, up to a cap. */
#ifndef EMIT_TIMELINE_ROSTER_H
#define EMIT_TIMELINE_ROSTER_H

#include "account/model.h"

/* It lasts as long as its request. All but the first two fields are the timeline's to fill. */
struct member {
	uint64_t number;
	int64_t index;
	int64_t first_start_ns, last_end_ns, execute_ns, ctxsave_ns;
};

/* Zero it to start. */
struct roster {
	uint64_t cap; /* 0 for none */
	int64_t count;
	bool capped; /* a request was turned away */
	ARRAY(struct member) by_slot;
};

/* These give NULL for a request that is not, or cannot be, a member. */
struct member *roster_find(struct roster *roster, const struct request *request);
struct member *roster_admit(struct roster *roster, const struct request *request);

void roster_release(struct roster *roster);

#endif
