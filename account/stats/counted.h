/* The busy time that the hardware's counters give, beside that of the trace. */
#ifndef ACCOUNT_STATS_COUNTED_H
#define ACCOUNT_STATS_COUNTED_H

#include "account/stats/values.h"

/* Adds "counted" to the engines and the classes of the whole window's figures. */
void counted_add(json_t *figures, const struct overview *overview);

/* Warns of engines whose traced figure is sure, and far from the counted one. */
void counted_check(json_t *figures, const struct overview *overview);

#endif
