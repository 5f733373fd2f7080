/* Turns a compute profile into records. Its intervals are whole, so it needs no look-ahead. */
#ifndef ACCOUNT_TRACK_COMPUTE_IMPORT_H
#define ACCOUNT_TRACK_COMPUTE_IMPORT_H

#include "account/track/compute/spans.h"
#include "account/track/compute/streams.h"

/* Zero it to start. The records point into it, and into the profile. */
struct import {
	struct gpu_streams streams;
	struct span_sums sums;
};

/* `frames` is NULL if none are wanted. False if there is no work and no step, or with the error. */
bool import_profile(struct import *import, struct compute_profile *profile, struct records *records,
		    const struct frame_options *frames, struct error *error);

void import_release(struct import *import);

#endif
