/* All that goes to standard error. */
#ifndef EMIT_DIAGNOSTICS_H
#define EMIT_DIAGNOSTICS_H

#include "account/figures/run.h"
#include "account/figures/verdict.h"

void diagnostics_error(const struct error *error);
void diagnostics_note(const char *format, ...) PRINTF_LIKE(1, 2);
void diagnostics_warnings(const struct run *run);

/* The gates that did not pass, or whose pass is not proven. */
void diagnostics_gates(const struct verdict *verdict);

/* A line that shows how far a long run has come, or a live one's status, only on a terminal. */
struct progress {
	bool wanted, shown;
	int64_t due_ns;
	char *status;
};

/* `quiet` is for when other output is going to the terminal meanwhile. */
void progress_start(struct progress *progress, bool quiet);

/* `total_bytes` is 0 if it is not known. */
void progress_show(struct progress *progress, uint64_t bytes, uint64_t total_bytes,
		   uint64_t requests);

/* Takes over the text, which is safe and fits in a line. NULL takes the status away. */
void progress_set_status(struct progress *progress, char *status);

void progress_clear(struct progress *progress);

#endif
