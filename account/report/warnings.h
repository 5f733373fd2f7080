/* Says what the trace lacks or cannot tell, and what to do about it. */
#ifndef ACCOUNT_REPORT_WARNINGS_H
#define ACCOUNT_REPORT_WARNINGS_H

#include "account/stats/figures.h"

/* The figures must have their "warnings" array. */
void warnings_add(json_t *figures, const struct trace *trace, const struct overview *overview);

#endif
