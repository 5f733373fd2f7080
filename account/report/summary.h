/* Gathers all that a run has to say, from the account, the reports and the gates. */
#ifndef ACCOUNT_REPORT_SUMMARY_H
#define ACCOUNT_REPORT_SUMMARY_H

#include "account/report/report.h"

struct section {
	const struct report *report;
	void *state;
	bool is_named;	    /* and not only one of all */
	json_t *value;	    /* NULL if the trace cannot give it */
	const char *reason; /* then, what to record */
};

/* What the outputs for people show of the processes or, in a trace without pids, of the threads. */
struct top_clients {
	const json_t *rows;
	size_t count;
	json_t *rest; /* the sum of the rows after those; NULL if there are none */
	bool by_process;
};

struct summary {
	const struct report_options *options;
	json_t *figures; /* the document of --json */
	json_t *answers; /* frames, slowest, gaps and their warnings, whatever the document has */
	json_t *runs;	 /* of --current, or else only `figures` */
	bool failed;	 /* then `figures` has only the input, and the error as a warning */
	struct top_clients top;
	uint32_t wants; /* of the reports and the outputs */
	struct stats stats;
	struct history history;
	struct frames frames;
	ARRAY(struct section) sections;
	struct section request, classic, slowest, gaps;
};

/* Those that --report takes. It ends with NULL. */
extern const struct report *const reports[];

/* Borrows the options, and checks the reports' names. `wants` are those of the outputs. */
bool summary_plan(struct summary *summary, const struct report_options *options, uint32_t wants,
		  struct error *error);

/* Tells a trace that is still to be read what is wanted of it. */
void summary_ask(const struct summary *summary, struct trace *trace);

/* Starts the statistics, the planned reports and, with `classic`, the figures of --classic. */
void summary_follow(struct summary *summary, struct account *account, bool classic);

/* Once the account is finished. */
bool summary_of_trace(struct summary *summary, const struct trace *trace, struct error *error);

/* Takes the reference. The figures are those of the last run. */
void summary_of_runs(struct summary *summary, json_t *runs);

/* Only the input, and the error as a warning. `trace` may be NULL. */
void summary_of_failure(struct summary *summary, const struct trace *trace,
			const struct error *error);

/* Adds a warning if the traced command or its recorder did not end well. */
void summary_add_ending(struct summary *summary, const struct error *command_error,
			bool was_interrupted);

/* The message of that warning, or NULL. */
const char *summary_bad_ending(const json_t *figures);

/* Whether a run has figures, ended well, and is not damaged. */
bool summary_is_good(const json_t *figures);

void summary_release(struct summary *summary);

#endif
