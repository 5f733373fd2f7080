/* The few things in a trace that an engineer would want pointed out. */
#ifndef ACCOUNT_REPORT_FINDINGS_H
#define ACCOUNT_REPORT_FINDINGS_H

#include "account/stats/figures.h"

/* Adds "findings" to figures that have their engines. */
void findings_add(json_t *figures, const struct stats *stats);

#endif
