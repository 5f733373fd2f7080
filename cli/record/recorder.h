/* The programs that can make a recording. Only the service runs them. */
#ifndef CLI_RECORD_RECORDER_H
#define CLI_RECORD_RECORDER_H

#include "cli/record/channel.h"
#include "cli/record/plan.h"

/* A recorder inherits the descriptor of the output, and opens it by this name. */
#define OUTPUT_PATH "/proc/self/fd/%d"

struct recorder {
	const char *program, *default_file, *install_hint;
	/* Adds the command line that records the plan, without an output or a command. */
	void (*add_words)(struct names *words, const struct plan *plan);
	/* Records until the channel closes, and undoes what it has changed. */
	void (*record)(struct plan *plan, struct sinks sinks, int channel, struct error *error);
};

extern const struct recorder perf_recorder, trace_cmd_recorder;

bool recorder_find(const struct recorder *recorder, struct error *error);

/*
 * Runs the command line, which it releases. It replies on the channel once the recorder has
 * started, and stops the recorder when the channel closes. Returns whether it started.
 * `output` is as for process_start().
 */
bool recorder_run(struct names *words, int output, int channel, struct error *error);

void recorder_add_event(struct names *words, const struct planned_event *event,
			const char *filter_option);

#endif
