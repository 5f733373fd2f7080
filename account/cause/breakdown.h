/* Some time, split by cause, and within a cause by culprit. */
#ifndef ACCOUNT_CAUSE_BREAKDOWN_H
#define ACCOUNT_CAUSE_BREAKDOWN_H

#include "account/records.h"

#define MAX_SHARES 64

/* All of one client's, or one timeline's, time in one cause. */
struct share {
	enum cause cause;
	int64_t ns;
	struct culprit longest, latest; /* of its requests */
	int64_t longest_ns, latest_ns;
};

struct breakdown {
	int64_t ns[CAUSE_COUNT];
	bool is_estimate;
	int64_t guessed_ns; /* whose cause may be another, though the rest is sure */
	size_t share_count;
	struct share shares[MAX_SHARES];
};

/* The time in which the thread on the path may have had nothing to do. */
static inline int64_t breakdown_may_be_idle_ns(const struct breakdown *breakdown)
{
	return breakdown->ns[CAUSE_SLEEP] + breakdown->ns[CAUSE_OUTSIDE_GPU] +
	       breakdown->ns[CAUSE_UNKNOWN];
}

void breakdown_clear(struct breakdown *breakdown);

/* `culprit` may be NULL. */
void breakdown_add(struct breakdown *breakdown, enum cause cause, const struct culprit *culprit,
		   int64_t ns);

/*
 * Whom a cause is put down to. That is nobody if more of it is unaccounted for than the largest
 * share. `usual` is a running mean of earlier breakdowns, or NULL.
 */
struct blame breakdown_blame(const struct breakdown *breakdown, enum cause cause,
			     const struct breakdown *usual);

/* Moves such a mean towards the breakdown. */
void breakdown_follow(struct breakdown *usual, const struct breakdown *breakdown);

#endif
