/* The start of a perf.data and, in file mode, the sections that it points at. */
#ifndef PARSE_PERF_HEADER_H
#define PARSE_PERF_HEADER_H

#include "parse/io/source.h"
#include "parse/perf/samples.h"

/* Leaves the source at the first record, and gives where the records end. False with the trace's
 * error set. */
bool header_read(struct source *source, struct samples *samples, uint64_t *end_offset);

/* Reads the tracepoints' layouts from the next `size` bytes. */
bool header_read_tracing_data(struct source *source, struct samples *samples, uint64_t size);

/* Sets the trace's error. Returns false. */
bool header_report_damage(struct trace *trace, uint64_t offset, const char *what);

#endif
