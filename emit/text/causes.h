/* Frames, causes and culprits as people read them. */
#ifndef EMIT_TEXT_CAUSES_H
#define EMIT_TEXT_CAUSES_H

#include "account/figures/run.h"
#include "emit/text/grid.h"

/* A stream's line of rates, its frames' times, and its late frames. */
void view_stream(struct strbuf *text, const struct stream_figures *stream);
void view_frame_times(struct grid *grid, const struct stream_figures *stream);
void view_late_frames(struct grid *grid, const struct stream_figures *stream);

/* These add nothing if there is nothing to say. The causes are shares, the largest first. */
void view_causes(struct strbuf *text, const struct by_cause *causes);
void view_culprit(struct strbuf *text, const struct frame_figures *frame);
void view_blockers(struct strbuf *text, const struct blocker_figures *blocker);

#endif
