/* A report follows the trace as an observer, and at the end hands over named values. */
#ifndef ACCOUNT_REPORT_REPORT_H
#define ACCOUNT_REPORT_REPORT_H

#include "account/stats/figures.h"
#include "cli/options.h"

/* The start of every report's state, the rest of which starts zeroed. */
struct report_base {
	struct account *account;
	const struct options *options;
};

struct report {
	const char *name, *title;
	bool table_only; /* the JSON has it elsewhere, or it is a picture */
	bool by_engine;	 /* ranked for each engine */
	size_t state_size;
	struct observer observer;
	/* NULL if the trace cannot give it. It then lacks events of the kind `needs`. */
	json_t *(*result)(void *self);
	enum event_kind needs;
	void (*release)(void *self); /* optional */
};

extern const struct report clients_report, contexts_report, stages_report, histogram_report,
	slowest_report, gaps_report, waits_report, overlap_report, hotspot_report, warmup_report,
	freq_report, lanes_report;

/* Those that --report takes. It ends with NULL. */
extern const struct report *const reports[];

/* These follow the trace in the same way, for --request and --classic. */
extern const struct report request_report, classic_report;

#endif
