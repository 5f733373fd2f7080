/* The part of a walk that goes through a request, and along the chain of its blockers. */
#ifndef ACCOUNT_CAUSE_EXPLAIN_H
#define ACCOUNT_CAUSE_EXPLAIN_H

#include "account/cause/walk.h"

#define MAX_LINKS 16

/*
 * Walks back from the end of `rest`, which the request's end must not precede, to the add of the
 * last request in the chain. Leaves in `rest` what lies before that, and returns who added it.
 */
const struct thread *explain_back_from(struct walk *walk, const struct past_request *request,
				       struct stretch *rest);

/*
 * Makes the breakdown that of the request's latency, while observers are being given the request.
 */
void explain_request(const struct history *history, struct breakdown *breakdown,
		     const struct request *request);

/* A request's causes, and the blockers from its own to the root. */
struct explanation {
	int64_t ns[CAUSE_COUNT];
	bool is_estimate;
	const struct thread *competitor; /* that has most of the contention; or NULL */
	size_t link_count;
	struct link {
		struct culprit culprit;
		uint64_t number; /* of a request; 0 for a foreign fence */
		bool is_inferred;
	} links[MAX_LINKS];
};

/* While observers are being given the request. */
void explanation_of(struct explanation *explanation, const struct history *history,
		    const struct request *request);

/* Whether these doubts leave it open whose turn it was on an engine, or when. */
bool doubts_touch_causes(uint32_t doubts);

#endif
