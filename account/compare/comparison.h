/* The runs of now beside those of the baseline. */
#ifndef ACCOUNT_COMPARE_COMPARISON_H
#define ACCOUNT_COMPARE_COMPARISON_H

#include "account/compare/runs.h"
#include "account/figures/verdict.h"

/* Adds a row for each main figure. */
void comparison_add(struct changes *changes, const struct run_sets *sets);

/* Warns where the two sides seem to have done different work, or cannot be compared. */
void comparison_add_warnings(struct run *run, const struct run_sets *sets);

#endif
