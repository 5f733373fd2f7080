/* The page's table of frames, with the culprit and the path of each late one. */
#ifndef EMIT_TIMELINE_FRAME_TABLES_H
#define EMIT_TIMELINE_FRAME_TABLES_H

#include "account/records.h"

void frame_tables_see_frame(void *output, const struct frame *frame);

#endif
