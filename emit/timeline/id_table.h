/* The requests that a timeline has taken in, numbered from 0. */
#ifndef EMIT_TIMELINE_ID_TABLE_H
#define EMIT_TIMELINE_ID_TABLE_H

#include "account/records.h"

/* It lasts as long as its request. All but the first two fields are the timeline's to fill. */
struct id_entry {
	uint64_t number;
	int64_t index;
	int64_t first_start_ns, last_end_ns, execute_ns, ctxsave_ns;
};

/* Zero it to start. */
struct id_table {
	uint64_t cap; /* 0 for none */
	int64_t count;
	bool capped; /* a request was turned away */
	ARRAY(struct id_entry) by_slot;
};

/* These give NULL for a request that is not, or cannot be, in the table. */
struct id_entry *id_table_find(struct id_table *ids, const struct request_id *request);
struct id_entry *id_table_admit(struct id_table *ids, const struct request_id *request);

#endif
