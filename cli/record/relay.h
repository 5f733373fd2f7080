/*
 * Passes a recording on while it is being made. It goes by a timer, since a recorder that is woken
 * for each event would mostly record its own wake-ups.
 */
#ifndef CLI_RECORD_RELAY_H
#define CLI_RECORD_RELAY_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/bytes.h"
#include "cli/record/channel.h"

/* Pipes are made this large, so that a period seldom takes more than one wake-up. */
#define RELAY_BYTES (1 << 20)

struct relay {
	int from;    /* it must not block */
	int control; /* of perf, which is woken through it; or -1 */
	int channel;
	struct sinks sinks;   /* the file gets a copy, unless it is -1 */
	struct span inserted; /* records that go after perf's header */

	int pipe_failure, file_failure;
	atomic_bool is_ending;
	pthread_t thread;
};

/* Set the first five members. The relay must not move until it has ended. */
bool relay_start(struct relay *relay, struct error *error);

/* Passes on what is left. */
void relay_end(struct relay *relay, struct error *error);

#endif
