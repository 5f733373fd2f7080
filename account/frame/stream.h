/* The frames of one thread or one display, on their way from their boundaries into the log. */
#ifndef ACCOUNT_FRAME_STREAM_H
#define ACCOUNT_FRAME_STREAM_H

#include "account/cause/breakdown.h"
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
	struct blame competitor;
	uint32_t sleeps;
	uint32_t refreshes; /* of a display */
	bool has_cpu_side;
	bool has_migrated; /* after a wake-up, so it may have waited for another CPU */
};

struct frame_stream {
	struct stream record;
	enum frame_source source;
	const char *call; /* the present call that it goes by */
	uint32_t crtc, vblank;
	struct frame_stream *next_of_thread;

	/* The open frame. */
	struct pending_frame open;
	struct breakdown *competitors;

	ARRAY(struct pending_frame) pending;
	ARRAY(struct sleep) sleeps; /* of those, and then of the open one */

	/* split.c */
	ARRAY(uint64_t) overlapping; /* the numbers of the requests that reach into the frame */
	uint64_t next_request;	     /* the first that has not been looked at */
	struct breakdown *usual;
	struct map flips_by_client;
	uint64_t flips;
	bool has_work;
	bool has_bounds; /* some of its work is on an engine whose busy time is only bounded */

	struct frame_log log;
};

#endif
