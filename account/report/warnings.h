/* What a trace lacks or cannot tell, and what to do about it. */
#ifndef ACCOUNT_REPORT_WARNINGS_H
#define ACCOUNT_REPORT_WARNINGS_H

#include "account/figures/run.h"

/* The run has its engines and its input. */
void warnings_of_trace(struct run *run, const struct overview *overview);

/* Says what to record, where much of the time has no cause or only a rough one. */
void warnings_of_causes(struct run *run, const struct overview *overview);

#endif
