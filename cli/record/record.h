/* Recording, from those of our events that the running kernel has. */
#ifndef CLI_RECORD_RECORD_H
#define CLI_RECORD_RECORD_H

#include <stdatomic.h>
#include <stdio.h>

#include "cli/options.h"

struct recording {
	const struct options *options;
	bool has_bounded_baseline; /* its figures are upper bounds, so set no probes either */
	bool saw_kfd_open;	   /* afterwards: whether any process used ROCm meanwhile */
	bool was_interrupted;	   /* afterwards: whether a signal cut it short */
	int fatal_signal;	 /* afterwards: what to die of once the outputs are written, or 0 */
	char *kept_as;		 /* afterwards: where it waits for record_commit(), or NULL */
	struct session *session; /* while it streams; or else NULL */
	atomic_bool is_running;	 /* of the command */
};

/*
 * --trace. Returns the recording's descriptor, or -1 with `error` set. A recording may come with an
 * error too, if the command failed. It is left on disk only with --keep.
 */
int record_run(struct recording *recording, struct error *error);

/*
 * With --live or --interval the descriptor is a pipe, and the recording goes on. Call this once
 * that has ended, or is closed. It sets `error` as above, and returns false if nothing was
 * recorded.
 */
bool record_end(struct recording *recording, struct error *error);

/*
 * Once a recording has been read, gives it the name of --keep. Only a good one replaces a file.
 * Returns false if it left that file as it was, with the recording beside it.
 */
bool record_commit(struct recording *recording, bool is_good, struct error *error);

/* --events. */
void record_list_events(FILE *stream, const struct options *options, struct error *error);

/* The two functions above start this program again, as the service that needs root. */
bool record_is_service(char *const *argv);
enum status record_serve(char *const *argv);

#endif
