#include "emit/timeline/id_table.h"

struct id_entry *id_table_find(struct id_table *ids, const struct request_id *request)
{
	struct id_entry *entry = ARRAY_AT(ids->by_slot, request->slot);

	return entry->number == request->number ? entry : NULL;
}

struct id_entry *id_table_admit(struct id_table *ids, const struct request_id *request)
{
	struct id_entry *entry = id_table_find(ids, request);

	if (entry || request->forgotten)
		return entry;
	if (ids->cap && (uint64_t)ids->count >= ids->cap) {
		ids->capped = true;
		return NULL;
	}
	entry = &ids->by_slot.items[request->slot];
	*entry = (struct id_entry){ .number = request->number, .index = ids->count++ };
	return entry;
}
