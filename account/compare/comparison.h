/* The runs of now beside those of the baseline. */
#ifndef ACCOUNT_COMPARE_COMPARISON_H
#define ACCOUNT_COMPARE_COMPARISON_H

#include "account/compare/runs.h"

/* Adds "comparison": a row for each main figure. */
void comparison_add(json_t *figures, const struct run_sets *sets);

/* Warns where the two sides seem to have done different work, or cannot be compared. */
void comparison_add_warnings(json_t *figures, const struct run_sets *sets);

#endif
