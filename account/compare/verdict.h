/* Judges the gates, and compares with the baseline. */
#ifndef ACCOUNT_COMPARE_VERDICT_H
#define ACCOUNT_COMPARE_VERDICT_H

#include "account/report/summary.h"

/* Adds "gates" or "comparison" to the summary's figures, and gives the exit status that follows. */
enum status verdict_reach(struct summary *summary, json_t *baselines,
			  const struct options *options);

#endif
