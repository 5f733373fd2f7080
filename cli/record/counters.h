/* The busy and frequency counters of this machine's GPUs. */
#ifndef CLI_RECORD_COUNTERS_H
#define CLI_RECORD_COUNTERS_H

#include "base/names.h"

/* Adds a group for each PMU, as perf record -e takes it. */
void counters_find(struct names *groups);

#endif
