/* Wires the way from a trace to a run: bytes -> events -> records -> figures. */
#ifndef CLI_ANALYSIS_H
#define CLI_ANALYSIS_H

#include "account/account.h"
#include "account/report/reporter.h"
#include "cli/options.h"
#include "parse/reader.h"
#include "parse/symbols/symbols.h"

/* Zero it to start. */
struct analysis {
	struct trace *trace;
	struct records *records;
	struct reporter *reporter;
	struct account *account;
	struct reader *reader;
	struct symbols symbols;
	const struct report_options *options;
	struct error *error;
};

/* Borrows its arguments. More observers may then be added to the records, until it is read. */
void analysis_start(struct analysis *analysis, const char *name, const struct options *options,
		    struct error *error);

/*
 * Reads the trace into the records, and closes `fd`. False, with the error set, if there is no
 * answer. `go_on` may be NULL; it is called after each batch, and may end the reading.
 */
bool analysis_read(struct analysis *analysis, int fd,
		   bool (*go_on)(void *self, const struct batch *batch), void *self);

/* For when memory runs out: stops reading, and gives the records what is known of the input. */
void analysis_abandon(struct analysis *analysis);

void analysis_release(struct analysis *analysis);

/* All of the above, for a trace that no output follows. Release the run even if this fails. */
bool analysis_of_file(const char *path, struct options options, struct run *run,
		      struct error *error);

#endif
