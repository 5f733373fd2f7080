/* What people would skip, and so only the outputs for programs have. */
#ifndef EMIT_TEXT_ABRIDGE_H
#define EMIT_TEXT_ABRIDGE_H

#include "account/report/report.h"

/* The rows that are worth reading, in their order. Free only the items, as they borrow the rest. */
struct list abridge_rows(const struct report *report, const struct list *rows);

/* Without the percentiles, if too few samples stand behind them. */
struct statistics abridge_statistics(struct statistics statistics);

/* Whether its causes say more than its stages do. */
bool abridge_needs_explaining(const struct request_figures *request);

#endif
