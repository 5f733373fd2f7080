/* --live: tells of late frames, lost events and catches while the input is being read. */
#ifndef CLI_LIVE_LIVE_H
#define CLI_LIVE_LIVE_H

#include "cli/analysis.h"
#include "cli/outputs.h"
#include "emit/diagnostics.h"

struct live;

/* Before the analysis reads. Borrows all four. NULL, with the analysis's error set, on failure. */
struct live *live_new(const struct options *options, struct analysis *analysis,
		      const struct outputs *outputs, struct progress *progress);

void live_see_batch(struct live *live, const struct batch *batch);

/* Once the analysis has ended, in whatever way. It returns when all the catches are on disk. */
void live_finish(struct live *live);

/* Accepts NULL. */
void live_free(struct live *live);

#endif
