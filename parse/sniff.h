/* Tells an input's format from its first bytes. */
#ifndef PARSE_SNIFF_H
#define PARSE_SNIFF_H

#include "parse/format.h"

/* NULL for a known format that we cannot read. The trace's error then says how to convert it. */
const struct format *sniff_format(struct source *source, struct trace *trace);

/* Whether a plain file holds a trace, in any form and of any events. */
bool sniff_is_trace(const char *path);

/* Whether a plain file starts as a perf.data or a trace.dat does. */
bool sniff_is_recording(const char *path);

/* Whether --rocpd wrote the file, which is then an output as well as an input. */
bool sniff_is_our_database(const char *path);

#endif
