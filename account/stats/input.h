/* What a run says of where its figures came from. */
#ifndef ACCOUNT_STATS_INPUT_H
#define ACCOUNT_STATS_INPUT_H

#include "account/figures/run.h"

/* Without `has_figures`, it says only what reading the input has shown. */
void input_set(struct run *run, const struct overview *overview, bool has_figures);

/* Sets the machine, the filters, the time range and `selected_pct`. The run has its engines. */
void input_set_circumstances(struct run *run, const struct overview *overview);
void input_set_selected(struct run *run, double requests_in_trace);

#endif
