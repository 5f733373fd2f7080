/* The rows of those reports that an output shows in a form of their own. */
#ifndef ACCOUNT_REPORT_ROWS_H
#define ACCOUNT_REPORT_ROWS_H

#include "account/figures/run.h"

struct bucket_figures {
	struct figure low_ns, high_ns, count;
};

struct stage_figures {
	char *engine;
	enum stage stage;
	struct statistics statistics;
};

struct gap_figures {
	char *engine, *cause, *during;
	struct figure start_ns, duration_ns, ctx, seqno;
};

struct histogram_figures {
	char *engine;
	enum stage stage;
	LIST(struct bucket_figures) buckets;
};

/* A line of --classic. The last has no ring, and is that of the GPU. */
struct ring_figures {
	char *ring;
	struct figure batches, batch_ns, engine_batch_ns, idle_pct, busy_pct;
	struct figure runnable_pct, queued_pct, wait_pct, queued_ns, runnable_ns, ctxsave_ns;
};

#endif
