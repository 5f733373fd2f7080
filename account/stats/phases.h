/* Pairs the marks that begin and end a phase. */
#ifndef ACCOUNT_STATS_PHASES_H
#define ACCOUNT_STATS_PHASES_H

#include "account/records.h"

struct phase {
	char *name;
	const struct task *task; /* that began it */
	struct stretch when;
	uint32_t depth;	  /* how many of its thread's were open when it began */
	int64_t at_begin; /* whatever the caller noted then */
};

/* Zero it to start. */
struct phases {
	ARRAY(struct open_phase) open;
	char *last_name;
};

enum phase_step {
	NO_PHASE,
	PHASE_HAS_BEGUN,
	/* With these, `phase` is set, and lent until the next call. */
	PHASE_HAS_ENDED,
	PHASE_WAS_DROPPED, /* another has begun, and too many were open to wait for this one's end
			    */
};

enum phase_step phases_see_mark(struct phases *phases, const struct mark *mark,
				struct phase *phase);

/* Walks those that have begun and not ended. NULL follows the last. */
struct phase *phases_open(const struct phases *phases, size_t index);

void phases_release(struct phases *phases);

#endif
