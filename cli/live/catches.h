/* --catch: chooses the stretches around late frames that are worth keeping, and keeps the worst. */
#ifndef CLI_LIVE_CATCHES_H
#define CLI_LIVE_CATCHES_H

#include "cli/analysis.h"
#include "cli/options.h"

struct catches;

/* Borrows all. `kept` gets each catch's page. NULL, with the analysis's error set, on failure. */
struct catches *catches_new(const struct options *options, struct analysis *analysis,
			    void (*kept)(void *self, const char *path), void *self);

/* For a late frame. `time` is for the names of its files. */
void catches_see_frame(struct catches *catches, const struct frame *frame, const char *time);
void catches_see_progress(struct catches *catches, int64_t time_ns);

/* Between batches: starts the catches that are due, also by hand, and tells of those that are done.
 */
void catches_go_on(struct catches *catches, int64_t newest_ns, const char *time);

/* Writes what is left, and waits for it. */
void catches_finish(struct catches *catches);

/* Accepts NULL. */
void catches_free(struct catches *catches);

#endif
