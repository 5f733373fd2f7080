/* What differs between the two sides beyond the noise, with causes before their effects. */
#ifndef ACCOUNT_COMPARE_CHANGES_H
#define ACCOUNT_COMPARE_CHANGES_H

#include "account/compare/runs.h"

/* Adds "changes", and the numbers of figures that are "unchanged" and "incomparable". */
void changes_add(json_t *figures, const struct run_sets *sets);

/* The change that best explains a figure of these engines, or NULL. */
json_t *changes_behind(const json_t *figures, const char *engines);

#endif
