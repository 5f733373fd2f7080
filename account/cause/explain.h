/* Gives each moment of a request's life its cause, along the chain of its blockers. */
#ifndef ACCOUNT_CAUSE_EXPLAIN_H
#define ACCOUNT_CAUSE_EXPLAIN_H

#include "account/cause/breakdown.h"
#include "account/cause/history.h"

#define MAX_LINKS 16

struct explainer {
	const struct history *history;
	struct breakdown *breakdown;
	bool names_requests; /* or only their clients, which takes less time */
};

/* Adds a stretch of the request's life to the breakdown. */
void explain_stretch(const struct explainer *explainer, const struct past_request *request,
		     struct stretch stretch);

/* Makes the breakdown that of the request's latency, while the request is being told to observers.
 */
void explain_request(const struct explainer *explainer, const struct request *request);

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

/* While the request is being told to observers. */
void explanation_of(struct explanation *explanation, const struct history *history,
		    const struct request *request);

/* Whether these doubts leave it open whose turn it was on an engine, or when. */
bool doubts_touch_causes(uint32_t doubts);

#endif
