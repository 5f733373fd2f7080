/*
 * The socket between trace2stats and its recording service. The service finds it by name, because
 * sudo closes other descriptors, and may put a terminal or pipes in place of the standard streams.
 *
 * trace2stats sends one request. The service replies once the recorder has started. When the
 * channel closes, the service stops the recorder, undoes all it did, and sends its last reply.
 * A reply that holds an error is always the last.
 */
#ifndef CLI_RECORD_CHANNEL_H
#define CLI_RECORD_CHANNEL_H

#include "base/error.h"
#include "cli/record/request.h"

/* The service's first argument. The second is the name of the socket. */
#define SERVICE_OPTION "--recording-service"

struct channel_name {
	char text[8];
};

/* Where a recording goes. */
struct sinks {
	int file, pipe; /* the latter is -1 unless it streams */
};

/* These return a descriptor, or -1. Each end takes only root or the same user as the other end. */
int channel_listen(struct channel_name *name);
int channel_accept(int listener);
int channel_connect(const char *name);

uid_t channel_peer(int channel);

/* The sinks go with the request, and so does our standard error. */
void channel_send_request(int channel, const struct record_request *request, struct sinks sinks);

/* The sender's standard error becomes ours. */
bool channel_receive_request(int channel, struct record_request *request, struct sinks *sinks);

void channel_send_reply(int channel, const struct error *error);

/* False, with `error` set, if the reply is an error or none comes. */
bool channel_receive_reply(int channel, struct error *error);

void channel_wait_for_close(int channel);

#endif
