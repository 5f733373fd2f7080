/* Goes through the operations and the waits of a profile in time order, and gives their records. */
#ifndef ACCOUNT_TRACK_COMPUTE_REPLAY_H
#define ACCOUNT_TRACK_COMPUTE_REPLAY_H

#include "account/track/compute/streams.h"

/* The profile has been put in order. It stops early if an observer sets `error`. */
void replay_profile(const struct compute_profile *profile, struct gpu_streams *streams,
		    struct records *records, struct stretch window, const struct error *error);

#endif
