/* Starts and stops the recording service, through sudo if we lack the rights to record. */
#ifndef CLI_RECORD_CLIENT_H
#define CLI_RECORD_CLIENT_H

#include "base/error.h"
#include "cli/record/request.h"

/*
 * Returns the channel once the service is recording into `output`, or has listed the events there.
 * Otherwise returns -1 with `error` set.
 */
int client_start(const struct record_request *request, int output, struct error *error);

/* Returns once the recording is complete, and the kernel is as it was. */
void client_stop(int channel, struct error *error);

#endif
