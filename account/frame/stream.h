/* The frames of one thread or one display, on their way from their boundaries into the log. */
#ifndef ACCOUNT_FRAME_STREAM_H
#define ACCOUNT_FRAME_STREAM_H

#include "account/frame/log.h"

/* A stretch in which the thread was on no CPU and wanted none, for `slept_ns` of it. */
struct sleep {
	struct stretch when;
	int64_t slept_ns;
};

/* A frame whose CPU side is known, and whose GPU side is still in the look-ahead. */
struct pending_frame {
	struct stretch when;
	int64_t cpu_ns, runnable_ns;
	struct blame rival;
	uint32_t sleeps;
	uint32_t refreshes; /* of a display */
	bool has_cpu_side;
	bool has_migrated; /* after a wake-up, so it may have waited for another CPU */
};

struct stream {
	enum frame_source source;
	const struct task *task;       /* NULL for a display */
	const struct event_type *call; /* the present call that it goes by */
	uint32_t crtc, vblank;
	struct stream *next_of_thread;

	/* The open frame. */
	struct pending_frame open;
	struct tally *rivals;

	ARRAY(struct pending_frame) pending;
	ARRAY(struct sleep) sleeps; /* of those, and then of the open one */

	/* split.c */
	ARRAY(uint64_t) reaching; /* the numbers of the requests that reach into the frame */
	uint64_t next_request;	  /* the first that has not been looked at */
	struct tally *usual;
	struct map flips_by_client;
	uint64_t flips;
	bool has_work;
	bool has_bounds; /* some of its work is on an engine whose busy time is only bounded */

	struct frame_log log;

	/* judge.c */
	char *name;
	int64_t median_ns, target_ns, usual_ns[CAUSE_COUNT];
	bool knows_gpu;
};

#endif
