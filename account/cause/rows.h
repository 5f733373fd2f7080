/* Turns causes and culprits into figures. */
#ifndef ACCOUNT_CAUSE_ROWS_H
#define ACCOUNT_CAUSE_ROWS_H

#include "account/cause/explain.h"
#include "account/figures/run.h"

struct by_cause figures_by_cause(const int64_t amounts[CAUSE_COUNT], bool is_estimate);

/* Release it with frame_layout. */
struct frame_figures figures_of_frame(const struct frame *frame);

/* Sets the row's causes and its chain of blockers. */
void figures_set_explanation(struct request_figures *row, const struct explanation *explanation);

#endif
