/* The finding of a trace's frames, for a table that was not asked for them. */
#ifndef CLI_UNASKED_H
#define CLI_UNASKED_H

#include "cli/analysis.h"
#include "cli/options.h"

/* Adds to the findings of the summary's answers, once the trace has been read. */
void unasked_add_findings(struct summary *summary, const struct trace *trace,
			  const struct options *options);

#endif
