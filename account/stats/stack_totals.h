/* The time of all late frames, by stream, cause, thread and stack. */
#ifndef ACCOUNT_STATS_STACK_TOTALS_H
#define ACCOUNT_STATS_STACK_TOTALS_H

#include "account/records.h"
#include "base/names.h"
#include "base/ordered_map.h"

struct stack_total {
	struct names
		names; /* the stream, the cause, the thread, and the functions from outside in */
	int64_t ns;
};

/* Zero it to start. */
struct stack_totals {
	ORDERED_MAP(struct stack_total) all;
};

/* Ignores a frame that was not late. One whose path was not kept adds only its causes. */
void stack_totals_add(struct stack_totals *totals, const struct frame *frame);

/* Puts them in the order of their names. Nothing may be added afterwards. */
void stack_totals_finish(struct stack_totals *totals);

void stack_totals_release(struct stack_totals *totals);

#endif
