/* All the outputs of one run. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "cli/options.h"
#include "emit/file.h"

struct destination {
	struct output output;
	struct file file;
	bool on_stdout, skipped;
};

struct outputs {
	struct destination *all;
	size_t count;
	bool streams_to_terminal; /* while the trace is still being read */
	bool shows_gates;	  /* on a terminal */
	bool usable;		  /* all are open, and their results are still to be written */
	bool has_written_files;
	bool has_spared_file; /* this run was no good, so it went beside an older one */
	struct error *error;
};

/* For the command line. It ends with NULL. */
extern const struct output_flag *const output_flags[];

/* Opens those that were asked for, and the table if nothing else goes to standard output. */
bool outputs_open(struct outputs *outputs, const struct options *options, struct error *error);

/* In place of outputs that are not usable, opens what it can of the files that tell of failure. */
void outputs_reopen_for_failure(struct outputs *outputs, const struct options *options,
				struct error *error);

void outputs_follow(struct outputs *outputs, struct records *records,
		    const struct history *history);

/* NULL if each has a file. */
const struct output *outputs_on_stdout(const struct outputs *outputs);

void outputs_write_interval(struct outputs *outputs, const struct run *run);

/* False if a write has failed so far. Ends the process if every output's reader has left. */
bool outputs_check(const struct outputs *outputs);

bool outputs_write(struct outputs *outputs, const struct summary *summary);

/* Writes only the outputs that can tell of a failure of this status. */
bool outputs_write_failure(struct outputs *outputs, const struct summary *summary,
			   enum status status);

/* Whether the reader of any output has left early. */
bool outputs_have_closed_pipe(const struct outputs *outputs);

void outputs_release(struct outputs *outputs);

#endif
