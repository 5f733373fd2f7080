/* Whether runs chose the same part of their traces, without which their figures do not compare. */
#ifndef ACCOUNT_COMPARE_SELECTIONS_H
#define ACCOUNT_COMPARE_SELECTIONS_H

#include "account/compare/runs.h"

/* In rising order of how much they stand in the way. */
enum selections {
	SELECTIONS_AGREE,
	SELECTIONS_UNRECORDED, /* a run leaves requests out, and does not say how it chose them */
	SELECTIONS_DIFFER_IN_TIME_RANGE,
	SELECTIONS_DIFFER_IN_FILTERS,
};

/* The time range matters only to a total or a count. The baseline may be NULL. */
enum selections selections_compare(const struct run_sets *sets, const struct figure *figure);

#endif
