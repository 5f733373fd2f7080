/* What to tell the user that a trace lacks, and how to record it. */
#ifndef PARSE_ADVICE_H
#define PARSE_ADVICE_H

#include "parse/trace.h"

/* Lists the events that give these kinds on the trace's drivers, as `perf record -e` takes them. */
void advice_list_events(const struct trace *trace, uint64_t kinds, struct strbuf *list);

/* What work the GPU is known to have had that no event shows, or NULL. */
const char *advice_unseen_work(const struct trace *trace, bool has_user_queues);

/* Whether it counted events that may bound frames, decoded or not. */
bool advice_has_boundaries(const struct trace *trace, bool with_marks);

/* Says what the input held instead of requests, and how to record them. */
void advice_explain_no_requests(const struct trace *trace, struct error *error);

#endif
