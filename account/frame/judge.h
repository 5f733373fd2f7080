/* Judges each frame against the others of its stream, once the trace has ended. */
#ifndef ACCOUNT_FRAME_JUDGE_H
#define ACCOUNT_FRAME_JUDGE_H

#include "account/frame/frames.h"

/* Names the streams, puts the longest first, and finds their targets and usual causes. */
void judge_streams(struct frames *frames);

/* Walks the frames of a stream that has been judged. Zero `place` to start; false at the end. */
bool judge_next(const struct stream *stream, struct log_place *place, struct frame *frame);

bool judge_has_culprit(const struct frame *frame);

/* A row of "late_frames". */
json_t *judge_describe(const struct frame *frame, const struct overview *overview);

/* The JSON's "frames". */
json_t *judge_figures(const struct frames *frames, uint64_t top);

#endif
