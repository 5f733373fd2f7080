/* What the order in which a profile's operations end tells, before they are replayed. */
#ifndef ACCOUNT_TRACK_COMPUTE_ENDS_H
#define ACCOUNT_TRACK_COMPUTE_ENDS_H

#include "account/track/compute/streams.h"

#define NO_INDEX UINT32_MAX

/*
 * Gives each synchronisation the context and the operation that it waited for, or NO_INDEX, and
 * puts them in order of their starts. Notes the streams on which processes ran side by side.
 */
void ends_examine(struct compute_profile *profile, const struct gpu_streams *streams);

#endif
