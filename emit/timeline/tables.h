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

/* What rows point at by its place in a list. The first two members are its key. */
struct listing {
	const void *subject;
	uint64_t number;
	uint32_t last_seqno; /* of a context */
};

struct listings {
	ARRAY(struct listing) all;
	struct map places;
};

/* Beside a request's doubts. */
#define CAUSES_ARE_ESTIMATE (UINT64_C(1) << 32)

/* Zero it to start, and set `output`. */
struct tables {
	const struct output *output;
	struct id_table ids;
	struct counter_tracks tracks;
	struct phases phases;
	/* By thread; by device and ctx; by name; and by doubts. */
	struct listings threads, contexts, kernels, certainties;
	struct map with_frames; /* the threads whose states are drawn, by the kernel's tid */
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

static inline void tables_put_near(struct tables *tables, enum column_id id, int64_t ns,
				   int64_t guess_ns)
{
	column_put_near(&tables->columns[id], ns, guess_ns);
}

static inline void tables_put_step(struct tables *tables, enum column_id id, int64_t *last,
				   int64_t value)
{
	tables_put(tables, id, value - *last);
	*last = value;
}

/* A new key gets the next place. */
static inline int64_t listings_place(struct listings *listings, const void *subject,
				     uint64_t number)
{
	int64_t *place = map_obtain(&listings->places, (uintptr_t)subject, number, sizeof(*place));

	if (listings->places.count > listings->all.count) {
		*place = (int64_t)listings->all.count;
		ARRAY_PUSH(listings->all) =
			(struct listing){ .subject = subject, .number = number };
	}
	return *place;
}

static inline int64_t tables_task(struct tables *tables, const struct thread *thread)
{
	return listings_place(&tables->threads, thread, 0);
}

#endif
