/* Some time, split by cause, and within a cause by culprit. */
#ifndef ACCOUNT_CAUSE_TALLY_H
#define ACCOUNT_CAUSE_TALLY_H

#include "account/stats/values.h"

enum cause {
	/* These have a culprit. */
	CAUSE_GPU,
	CAUSE_GPU_CONTENTION,
	CAUSE_DEPENDENCY,
	CAUSE_CPU_CONTENTION,

	CAUSE_DRIVER,
	CAUSE_CPU,
	CAUSE_SLEEP,
	CAUSE_OUTSIDE_GPU,
	CAUSE_UNKNOWN,
	CAUSE_COUNT,
};

#define CAUSES_WITH_CULPRIT CAUSE_DRIVER
#define MAX_PORTIONS 64

extern const char *const cause_names[CAUSE_COUNT];

/* A request, a foreign fence, or a task on a CPU. */
struct culprit {
	const struct task *task;     /* NULL for a fence, or if it is unknown */
	const char *timeline;	     /* of a fence; may be NULL */
	const struct engine *engine; /* NULL unless it is a request */
	uint64_t ctx;		     /* of a request or a fence; or the CPU */
	uint32_t seqno;
};

/* A client's part in a cause, with the request that had most of it. */
struct blame {
	struct culprit culprit;
	int64_t ns, request_ns; /* 0 if there is none */
};

/* All of one client's, or one timeline's, time in one cause. */
struct portion {
	enum cause cause;
	int64_t ns;
	struct culprit longest, latest; /* of its requests */
	int64_t longest_ns, latest_ns;
};

struct tally {
	int64_t ns[CAUSE_COUNT];
	bool is_estimate;
	size_t portion_count;
	struct portion portions[MAX_PORTIONS];
};

void tally_clear(struct tally *tally);

/* `culprit` may be NULL. */
void tally_add(struct tally *tally, enum cause cause, const struct culprit *culprit, int64_t ns);

/*
 * Whom a cause is put down to. That is nobody if more of it is unaccounted for than the largest
 * portion. `usual` is a running mean of earlier tallies, or NULL.
 */
struct blame tally_blame(const struct tally *tally, enum cause cause, const struct tally *usual);

/* Moves such a mean towards the tally. */
void tally_follow(struct tally *usual, const struct tally *tally);

/* What a culprit is called: a client's or a task's name, or a timeline. May be NULL. */
const char *culprit_name(const struct overview *overview, enum cause cause,
			 const struct culprit *culprit);

json_t *value_of_blame(const struct overview *overview, enum cause cause,
		       const struct blame *blame);

/* Those that are not 0. */
json_t *value_of_causes(const int64_t ns[CAUSE_COUNT]);

#endif
