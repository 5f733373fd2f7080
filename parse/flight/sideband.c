#include "parse/flight/sideband.h"

#include "base/map.h"
#include "parse/perf/records.h"

/* Past this the oldest go, which costs their processes their names or their functions. */
#define MAX_BYTES ((size_t)16 << 20)

/* The second key of a tid that has exited or has a later name. Other keys are addresses. */
enum {
	HAS_EXITED = 1,
	IS_NAMED,
};

/* A child has its name and its mappings from its parent, whose records then matter too. */
static bool fork_matters(struct map *later, struct cursor *cursor)
{
	uint64_t parent_pid = cursor_number(cursor, 4), tid = cursor_number(cursor, 4),
		 parent_tid = cursor_number(cursor, 4);

	if (map_get(later, tid, HAS_EXITED))
		return false;
	map_remove(later, parent_pid, HAS_EXITED);
	map_remove(later, parent_tid, HAS_EXITED);
	map_remove(later, parent_tid, IS_NAMED);
	return true;
}

/* `later` holds what the records after this one have said. */
static bool matters(struct map *later, struct record record)
{
	struct cursor cursor = { record.body, false };
	uint64_t pid = cursor_number(&cursor, 4);

	if (record.type == PERF_RECORD_FORK)
		return fork_matters(later, &cursor);

	uint64_t tid = cursor_number(&cursor, 4);

	if (record.type == PERF_RECORD_EXIT) {
		map_put(later, cursor_number(&cursor, 4), HAS_EXITED, later);
		return false;
	}
	if (record.type == PERF_RECORD_COMM)
		return !map_get(later, tid, HAS_EXITED) &&
		       (!map_put(later, tid, IS_NAMED, later) ||
			record.misc & PERF_RECORD_MISC_COMM_EXEC);

	uint64_t start = cursor_number(&cursor, 8), length = cursor_number(&cursor, 8);

	return !map_get(later, pid, HAS_EXITED) &&
	       !map_put(later, pid | length << 20, start, later);
}

void sideband_compact(struct bytes *records)
{
	ARRAY(struct record) all = { 0 };
	struct span rest = bytes_span(records);
	struct bytes kept = { 0 };
	struct map later = { 0 };
	size_t bytes = 0;

	for (struct record record; record_take(&rest, &record);)
		ARRAY_PUSH(all) = record;
	for (size_t i = all.count; i--;) {
		if (bytes < MAX_BYTES && matters(&later, all.items[i]))
			bytes += all.items[i].size;
		else
			all.items[i].size = 0;
	}
	FOR_EACH(const struct record, record, all)
		bytes_add(&kept, record_span(*record));
	map_release(&later, NULL);
	free(all.items);
	free(records->items);
	*records = kept;
}
