/* What differs between the two sides beyond the noise, with causes before their effects. */
#ifndef ACCOUNT_COMPARE_CHANGES_H
#define ACCOUNT_COMPARE_CHANGES_H

#include "account/compare/runs.h"
#include "account/figures/verdict.h"

/* Sets the list, and the numbers of figures that are unchanged and incomparable. */
void changes_find(struct changes *changes, const struct run_sets *sets);

#endif
