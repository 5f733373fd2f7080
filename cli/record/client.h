/* Starts and stops the recording service, through sudo if we lack the rights to record. */
#ifndef CLI_RECORD_CLIENT_H
#define CLI_RECORD_CLIENT_H

#include "cli/record/channel.h"

/* Returns the channel to a new service, which the caller closes, or -1 with `error` set. */
int client_connect(const struct record_request *request, struct error *error);

/* Returns once the service is recording into the sinks, or has listed the events in the file. */
bool client_start(int channel, const struct record_request *request, struct sinks sinks,
		  struct error *error);

/* Returns once the recording is complete, and the kernel is as it was. */
void client_stop(int channel, struct error *error);

#endif
