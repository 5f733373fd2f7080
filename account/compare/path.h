/* Reads the left side of a gate, such as rcs0.latency.p99_ns or frames[game].causes.cpu. */
#ifndef ACCOUNT_COMPARE_PATH_H
#define ACCOUNT_COMPARE_PATH_H

#include "account/compare/metric.h"

/* Release the metric even if this fails. */
bool path_parse(struct span path, struct metric *metric, struct error *error);
void path_release(struct metric *metric);

/* How many bytes at the text's start hold a name in brackets, which may have any characters. */
size_t path_bracketed_length(struct span text);

#endif
