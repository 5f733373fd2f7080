/* Tells in which annotations and operators a thread of a profile spent some stretch of time. */
#ifndef ACCOUNT_TRACK_COMPUTE_SPANS_H
#define ACCOUNT_TRACK_COMPUTE_SPANS_H

#include "account/overview.h"
#include "parse/compute/profile.h"

/* The time in each name, with all that is nested in it. Zero it to start, and set `profile`. */
struct span_sums {
	const struct compute_profile *profile;
	bool omits_steps;
	ARRAY(struct name_sum) by_name;
	ARRAY(uint32_t) used; /* outer names first */
};

/* Before any sum. Puts the spans in order of their threads and starts, and notes how they nest. */
void spans_order(struct compute_profile *profile);

bool span_is_step(const struct compute_profile *profile, const struct host_span *span);

/* Stretches must come in time order, and be apart. */
void span_sums_add(struct span_sums *sums, uint32_t thread, struct stretch stretch);

/*
 * The innermost name that has over half of `whole_ns`, or else the one with most time, or no name.
 * This empties the sums.
 */
struct named_time span_sums_take(struct span_sums *sums, int64_t whole_ns);

void span_sums_release(struct span_sums *sums);

#endif
