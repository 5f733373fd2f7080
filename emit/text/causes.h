/* Frames and causes as people read them. */
#ifndef EMIT_TEXT_CAUSES_H
#define EMIT_TEXT_CAUSES_H

#include "emit/text/grid.h"

/* A stream of "frames": its rate and its late frames in one line, and then its times. */
void view_stream(struct strbuf *text, const char *name, const json_t *stream);
void view_frame_times(struct grid *grid, const json_t *stream);
void view_late_frames(struct grid *grid, const json_t *stream);

/* The largest causes of a row, as shares. */
void view_causes(struct strbuf *text, const json_t *row);

/* What the culprit of a late frame did; empty if there is none. */
void view_culprit(struct strbuf *text, const json_t *frame);

/* The chain of a request's blockers; empty if there is none. */
void view_blockers(struct strbuf *text, const json_t *row);

#endif
