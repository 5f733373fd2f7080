/* The runs of now beside those of the baseline. */
#ifndef ACCOUNT_GATE_COMPARISON_H
#define ACCOUNT_GATE_COMPARISON_H

#include "account/gate/runs.h"

/* Adds "comparison": a row for each main figure. */
void comparison_add(json_t *figures, const struct sides *sides);

/* Warns where the two sides seem to have done different work, or cannot be compared. */
void comparison_add_warnings(json_t *figures, const struct sides *sides);

#endif
