/* What a live run says while it reads. */
#ifndef EMIT_LIVE_H
#define EMIT_LIVE_H

#include <stdio.h>

#include "account/figures/run.h"
#include "account/records.h"

/* These write one line. `time` is as people are to read it. */
void live_put_frame(FILE *stream, const struct frame *frame, const char *time);
void live_put_frame_json(FILE *stream, const struct frame *frame);
void live_put_catch(FILE *stream, const char *path, const char *time);

/* An interval's streams, engines and busiest processes, as many as fit in a line. Free it. */
char *live_status(const struct run *interval, const char *time);

#endif
