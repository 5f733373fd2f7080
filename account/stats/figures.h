/* Turns totals into the figures of the engines, their classes and the GPU. */
#ifndef ACCOUNT_STATS_FIGURES_H
#define ACCOUNT_STATS_FIGURES_H

#include "account/figures/run.h"
#include "account/stats/totals.h"

/* Sets the window, the GPU, the engines and the classes, for the whole window or an interval. */
void figures_set_engines(struct run *run, const struct overview *overview,
			 const struct totals *totals, struct stretch when);

struct figure figures_of_mean_frequency(const struct gpu_usage *gpu);

/* With all but its count unknown unless the trace can tell. */
struct statistics figures_of_stage(const struct distribution *stage, bool knowable);

#endif
