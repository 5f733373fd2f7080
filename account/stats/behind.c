#include "account/stats/behind.h"

#include <stdlib.h>

struct past_slice past_slice_of(const struct slice *slice)
{
	const struct request_id *id = slice->request;

	return (struct past_slice){ slice->start_ns, slice->end_ns, id->number,
				    id->ctx,	     id->task,	    id->seqno };
}

bool history_add(struct history *history, const struct slice *slice)
{
	history->slices[history->count++ % HISTORY_SLICES] = past_slice_of(slice);
	return history->count % (HISTORY_SLICES / 2) == 0;
}

void behind_add(struct behind *behind, const struct past_slice *slice)
{
	int64_t overlap_ns =
		min_ns(slice->end_ns, behind->done_ns) - max_ns(slice->start_ns, behind->ready_ns);

	if (overlap_ns <= 0 || behind->ready_ns == UNKNOWN)
		return;

	const char *comm = behind->by_comm ? task_comm(slice->task) : NULL;
	uint64_t a = behind->by_comm ? comm != NULL : slice->number,
		 b = comm ? span_hash(span_of(comm)) : 0;
	struct blocker *blocker = map_get(&behind->by_key, a, b);

	if (!blocker) {
		if (behind->blockers.count == MAX_BEHIND)
			return;
		blocker = map_obtain(&behind->by_key, a, b, sizeof(*blocker));
		blocker->first = *slice;
		ARRAY_PUSH(behind->blockers) = blocker;
	}
	blocker->ns += overlap_ns;
}

void behind_add_history(struct behind *behind, const struct history *history)
{
	uint64_t next = history->count;

	while (next && history->count - next < HISTORY_SLICES &&
	       history->slices[(next - 1) % HISTORY_SLICES].end_ns > behind->ready_ns)
		next--;
	for (; next < history->count; next++)
		behind_add(behind, &history->slices[next % HISTORY_SLICES]);
}

void behind_release(struct behind *behind)
{
	free(behind->blockers.items);
	map_release(&behind->by_key, free);
}
