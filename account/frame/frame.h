/* Frames, and the streams that they come in. */
#ifndef ACCOUNT_FRAME_FRAME_H
#define ACCOUNT_FRAME_FRAME_H

#include "account/cause/tally.h"

/* From the worst to the best. */
enum frame_source {
	SOURCE_NONE, /* in the options: the best that the trace has */
	SOURCE_FLIP,
	SOURCE_MARK,
	SOURCE_PRESENT,
	SOURCE_EVENT,
};

struct frame_options {
	enum frame_source source;
	struct pattern *mark;
	const char *event;
	const char *text;  /* as the user gave it */
	int64_t target_ns; /* 0 for each stream's median */
};

struct frame {
	struct stretch when;
	int64_t gpu_ns;
	int64_t ns[CAUSE_COUNT];
	struct blame blamed[CAUSES_WITH_CULPRIT];
	bool is_estimate;
	bool crosses_loss;	 /* so it may be several, whose boundaries were lost */
	bool showed_nothing_new; /* a gap between flips in which no work was pending */

	/* These are known once the stream is judged. */
	bool is_late;
	enum cause cause; /* of a late one */
};

/* What a frame's thread did for a while. */
struct thread_state {
	enum thread_activity {
		THREAD_RUNNING,
		THREAD_RUNNABLE,
		THREAD_SLEEPING,
	} activity;
	int32_t tid;
	struct stretch when;
};

#endif
