/* Follows the records of a trace with the statistics and the reports, and makes a run of them. */
#ifndef ACCOUNT_REPORT_REPORTER_H
#define ACCOUNT_REPORT_REPORTER_H

#include "account/report/summary.h"

struct reporter;

/* Borrows the first two. `wants` are those of the reports and the outputs together. */
struct reporter *reporter_new(struct records *records, const struct report_options *options,
			      uint32_t wants);

/* It is followed only if causes are wanted. */
const struct history *reporter_history(const struct reporter *reporter);

/*
 * Fills a zeroed run, once the records are finished. The answers and the lines of --classic go to
 * the summary, which may be NULL if they are not wanted.
 */
bool reporter_finish(struct reporter *reporter, struct run *run, struct summary *summary,
		     struct error *error);

/* Accepts NULL. */
void reporter_free(struct reporter *reporter);

#endif
