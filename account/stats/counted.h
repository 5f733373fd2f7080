/* The busy time that the hardware's counters give, beside that of the trace. */
#ifndef ACCOUNT_STATS_COUNTED_H
#define ACCOUNT_STATS_COUNTED_H

#include "account/figures/run.h"

/* Adds "counted" to the whole window's engines and classes, and warns where the two disagree. */
void counted_add(struct run *run, const struct overview *overview);

#endif
