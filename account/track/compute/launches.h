/* Finds the launch of each operation of a profile. */
#ifndef ACCOUNT_TRACK_COMPUTE_LAUNCHES_H
#define ACCOUNT_TRACK_COMPUTE_LAUNCHES_H

#include "base/sorted.h"
#include "parse/compute/profile.h"

/* Sets each one's launch and thread, puts them in order of their first times, and frees the calls.
 */
void launches_join(struct compute_profile *profile);

/* After that: how many operations were first seen before a time. */
size_t launches_before(const struct compute_profile *profile, int64_t time_ns);

static inline int64_t operation_first_ns(const struct operation *operation)
{
	return operation->launch_ns == UNKNOWN ? operation->start_ns : operation->launch_ns;
}

#endif
