/* A catch's recording and its page. A child process writes them, so that the reading goes on. */
#ifndef CLI_LIVE_CATCH_FILES_H
#define CLI_LIVE_CATCH_FILES_H

#include <sys/stat.h>

#include "cli/options.h"
#include "parse/flight/flight.h"

struct catch_order {
	const struct options *options;
	const struct flight *flight;
	struct timespec recording_start;
	const char *name;	    /* may be any text */
	struct stretch when, frame; /* the latter is zero for a catch by hand */
};

struct catch_files {
	int64_t rank; /* the duration of its frame */
	pid_t writer;
	struct caught_file {
		char *path;
		struct stat status; /* as it was written */
	} recording, page;
	const char *shown; /* once they are done: the page, or else the recording, or else NULL */
};

/* Whether catches can go into the folder, which is not made until the first. */
bool catch_files_check(const char *folder, struct error *error);

struct catch_files catch_files_start(const struct catch_order *order);
bool catch_files_are_done(struct catch_files *files, bool waits);

/* Leaves a file that anybody has changed or replaced since. */
void catch_files_remove(const struct catch_files *files);

void catch_files_release(struct catch_files *files);

#endif
