/* All that a run has to say, as the outputs get it. */
#ifndef ACCOUNT_REPORT_SUMMARY_H
#define ACCOUNT_REPORT_SUMMARY_H

#include "account/figures/verdict.h"
#include "account/report/report.h"

/* What the outputs for people show of the processes or, in a trace without pids, of the threads. */
struct top_clients {
	const struct client_figures *rows;
	size_t count, shown;
	struct client_figures rest; /* the sum of the rows that are not shown */
	bool by_process;
};

/* Zero it to start, and set `options`. */
struct summary {
	const struct report_options *options;
	struct runs runs; /* of --current, or else the one of the input */
	struct run *run;  /* the last of those */
	bool failed;	  /* then the run has only its input, and the error as a warning */
	struct top_clients top;
	struct verdict verdict;
	struct run answers;  /* the frames, the slowest requests and the gaps, even if unasked */
	struct list classic; /* of struct ring_figures */
};

/* Once it has its runs. What any stored run warned of is given to the last. */
void summary_of_runs(struct summary *summary, bool are_stored);

/* `overview` may be NULL. */
void summary_of_failure(struct summary *summary, const struct overview *overview,
			const struct error *error);

void summary_release(struct summary *summary);

#endif
