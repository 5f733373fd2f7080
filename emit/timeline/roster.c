#include "emit/timeline/roster.h"

#include <stdlib.h>

struct member *roster_find(struct roster *roster, const struct request *request)
{
	struct member *member = ARRAY_AT(roster->by_slot, request->slot);

	return request->number && member->number == request->number ? member : NULL;
}

struct member *roster_admit(struct roster *roster, const struct request *request)
{
	struct member *member = roster_find(roster, request);

	if (member || !request->number)
		return member;
	if (roster->cap && (uint64_t)roster->count >= roster->cap) {
		roster->capped = true;
		return NULL;
	}
	member = &roster->by_slot.items[request->slot];
	*member = (struct member){ .number = request->number, .index = roster->count++ };
	return member;
}

void roster_release(struct roster *roster)
{
	free(roster->by_slot.items);
}
