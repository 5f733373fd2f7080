/* The frames of one thread or one display, on their way from their boundaries into the log. */
#ifndef ACCOUNT_FRAME_STREAM_H
#define ACCOUNT_FRAME_STREAM_H

#include "account/cause/breakdown.h"
#include "account/frame/log.h"
#include "base/ranking.h"

#define MAX_STREAMS 4096
#define MAX_SHOWN_CLIENTS 4

struct ranked_path {
	int64_t duration_ns, start_ns;
	struct critical_path path;
};

struct frame_stream {
	struct stream record;
	struct boundary last; /* that counted */

	/* stream.c, frames.c and live.c */
	ARRAY(struct stretch) pending; /* frames that the history has not reached yet */
	struct boundary other_call;    /* the first since `last` of another present call, if any */
	const char *nested_call;       /* the other call of the frame before */
	int64_t first_ns;
	uint64_t frames, of_window_system;
	uint64_t split; /* those of the frames that lie in the window, and are no longer pending */
	int64_t stuck_ns; /* when a live run last found it stuck */
	bool is_chosen;	  /* so far, for live frames */

	/* split.c and display.c */
	struct breakdown *usual; /* NULL before the first frame */
	double usual_mhz, usual_moved_bytes;
	struct map flips_by_client;
	uint64_t flips;
	const struct thread *drawers[MAX_SHOWN_CLIENTS]; /* its own, or those last shown; or NULL */
	int64_t may_be_stuck_ns;			 /* at the trace's end */
	bool has_requests;				 /* of any client, in the trace */
	bool has_work;
	bool has_bounds; /* some of its work is on an engine whose busy time is only bounded */

	struct recent_frames *recent; /* NULL unless live frames are wanted */
	struct frame_log log;
	struct ranking paths; /* of the longest frames */
};

struct streams {
	struct frame_stream **items;
	size_t count, capacity;
};

/* Zero it to start. */
struct stream_table {
	struct streams all;
	struct map by_owner; /* the latest stream of each tid and source, or of each display */
	bool has_more;	     /* than it can follow */
};

/* Adds the frame that the boundary ends, if any, to the pending ones of its stream. */
void stream_table_see_boundary(struct stream_table *table, const struct boundary *boundary);

/* Whether a later stream has taken over this one's frames. */
bool stream_table_has_successor(const struct stream_table *table,
				const struct frame_stream *stream);

/* The later streams move up. */
void stream_table_forget(struct stream_table *table, size_t index);

void stream_table_release(struct stream_table *table);

#endif
