/* All the frames of a stream, in some tens of bytes each. */
#ifndef ACCOUNT_FRAME_LOG_H
#define ACCOUNT_FRAME_LOG_H

#include "account/records.h"

/* A frame with its causes, before it is known whether it was late. */
struct split_frame {
	struct stretch when;
	int64_t gpu_ns;
	int64_t ns[CAUSE_COUNT];
	struct blame blamed[CAUSE_COUNT];
	enum frame_flag {
		FRAME_IS_ESTIMATE = 1 << 0,
		FRAME_CROSSES_LOSS = 1 << 1,
		FRAME_IS_OPEN = 1 << 2,
		/* These are of a gap between flips. */
		FRAME_WAS_IDLE = 1 << 3,
		FRAME_MAY_BE_IDLE = 1 << 4,
	} flags;
};

/* Zero it to start. */
struct frame_log {
	int64_t end_ns;
	ARRAY(uint8_t) bytes;
	ARRAY(struct culprit) culprits; /* without their seqnos */
	struct map culprit_places;
};

/* Zero it to start. */
struct log_place {
	size_t offset;
	int64_t end_ns;
};

void frame_log_add(struct frame_log *log, const struct split_frame *frame);

/* False at the end. */
bool frame_log_next(const struct frame_log *log, struct log_place *place,
		    struct split_frame *frame);

void frame_log_release(struct frame_log *log);

#endif
