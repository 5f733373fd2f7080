/* The execute time of requests by their names, which the work of a profile has. */
#ifndef ACCOUNT_STATS_KERNELS_H
#define ACCOUNT_STATS_KERNELS_H

#include "account/figures/run.h"
#include "base/ordered_map.h"

/* Zero it to start. */
struct kernels {
	ORDERED_MAP(struct kernel) all;
};

/* For a request that has a name and an execute time. */
void kernels_add(struct kernels *kernels, const struct request *request);

/* Gives the run a row for each name, with the largest total first. Call it once. */
void kernels_finish(struct kernels *kernels, struct run *run);

void kernels_release(struct kernels *kernels);

#endif
