#include "emit/timeline/id_table.h"

#include <stdlib.h>

struct id_entry *id_table_find(struct id_table *ids, const struct request *request)
{
	struct id_entry *member = ARRAY_AT(ids->by_slot, request->slot);

	return request->number && member->number == request->number ? member : NULL;
}

struct id_entry *id_table_admit(struct id_table *ids, const struct request *request)
{
	struct id_entry *member = id_table_find(ids, request);

	if (member || !request->number)
		return member;
	if (ids->cap && (uint64_t)ids->count >= ids->cap) {
		ids->capped = true;
		return NULL;
	}
	member = &ids->by_slot.items[request->slot];
	*member = (struct id_entry){ .number = request->number, .index = ids->count++ };
	return member;
}

void id_table_release(struct id_table *ids)
{
	free(ids->by_slot.items);
}
