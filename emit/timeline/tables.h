/*
 * The page's data, in the tables that emit/page/tables.json lists. They are stored by column, and
 * most values as their distance from a guess, which the page's tables.js and story.js make too.
 */
#ifndef EMIT_TIMELINE_TABLES_H
#define EMIT_TIMELINE_TABLES_H

#include "account/stats/counter_tracks.h"
#include "account/stats/phases.h"
#include "emit/format.h"
#include "emit/timeline/clip.h"
#include "emit/timeline/column.h"
#include "emit/timeline/id_table.h"
#include "page/tables.inc"

#define COLUMN_ID(id, name) id,

enum column_id {
	COLUMNS(COLUMN_ID) COLUMN_COUNT
};

enum {
	CONSTANTS
};

struct request_certainty {
	uint32_t doubts;
	bool causes_are_estimate;
};

/* Zero it to start, and set `output`. */
struct tables {
	const struct output *output;
	struct id_table ids;
	struct counter_tracks tracks;
	struct phases phases;
	/* What rows point at by its place in a list, and those places. */
	ARRAY(const struct thread *) threads;
	ARRAY(uint64_t) contexts;
	ARRAY(const char *) kernels;
	ARRAY(struct request_certainty) certainties;
	struct map with_frames; /* the tids of the threads whose states are drawn */
	struct map thread_listings, context_listings, kernel_listings, certainty_listings;
	/* What the next row is measured from. Times count from the start of the window. */
	struct {
		int64_t slice_end_ns[MAX_ENGINES], slice_request, result_request, wait_request;
		int64_t sighting_request, number;
		int64_t anchor_ns, wait_end_ns, sighting_end_ns;
		/* On the trace's clock, as some notes come before the window is known. */
		int64_t note_end_ns, frame_end_ns;
		const struct stream *stream;
	} last;
	struct column columns[COLUMN_COUNT];
};

/* A thread, a context, a kernel or a certainty that the tables point at. */
struct listing {
	size_t place;
	uint32_t last_seqno;
};

static inline struct tables *tables_of(const struct output *output)
{
	return output->state;
}

static inline const struct window *tables_window(const struct tables *tables)
{
	return &tables->output->overview->window;
}

static inline void tables_put(struct tables *tables, enum column_id id, int64_t value)
{
	column_put(&tables->columns[id], value);
}

static inline void tables_put_step(struct tables *tables, enum column_id id, int64_t *last,
				   int64_t value)
{
	tables_put(tables, id, value - *last);
	*last = value;
}

/* A new key gets the next place. */
static inline struct listing *listing_of(struct map *listings, uint64_t first, uint64_t second)
{
	size_t known = listings->count;
	struct listing *listing = map_obtain(listings, first, second, sizeof(*listing));

	if (listings->count > known)
		listing->place = known;
	return listing;
}

static inline int64_t tables_task(struct tables *tables, const struct thread *thread)
{
	size_t place = listing_of(&tables->thread_listings, (uintptr_t)thread, 0)->place;

	*ARRAY_AT(tables->threads, place) = thread;
	return (int64_t)place;
}

#endif
