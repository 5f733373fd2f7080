#include "account/cause/explain.h"

#define MAX_DEPTH 256

/* A driver takes this long from an add to its submit, with nothing to wait for. */
#define SUBMIT_DELAY_NS (200 * NS_PER_US)

bool doubts_touch_causes(uint32_t doubts)
{
	const uint32_t harmless = DOUBT_BIT(DOUBT_NO_DEPENDENCIES) |
				  DOUBT_BIT(DOUBT_SAMPLED_FREQUENCY) |
				  DOUBT_BIT(DOUBT_NO_DISPATCHES) | DOUBT_BIT(DOUBT_NO_RUNS);

	/* What missing events leave open is unknown, and no guess. */
	return doubts & ~harmless;
}

static struct culprit culprit_of(const struct past_request *request)
{
	return (struct culprit){ .thread = request->thread,
				 .engine = request->engine,
				 .ctx = request->ctx,
				 .seqno = request->seqno };
}

static struct culprit culprit_of_fence(const struct blocker *blocker)
{
	return (struct culprit){ .timeline = blocker->timeline,
				 .ctx = blocker->fence.context,
				 .seqno = blocker->fence.seqno };
}

struct ready_time {
	struct breakdown *breakdown;
	const struct past_request *request;
	int64_t idle_ns; /* that no occupant of the engine has explained yet */
};

static void add_occupant(void *self, const struct culprit *occupant, int64_t ns)
{
	struct ready_time *ready = self;
	const struct past_request *request = ready->request;
	bool is_own = occupant->thread == request->thread ||
		      threads_are_one_client(occupant->thread, request->thread);

	/* What runs beside a job does not hold it up. */
	if ((request->doubts & DOUBT_BIT(DOUBT_SIDE_BY_SIDE)) &&
	    !(is_own && occupant->ctx == request->ctx))
		return;
	ns = min_ns(ns, ready->idle_ns);
	ready->idle_ns -= ns;
	if (!occupant->thread || !request->thread)
		breakdown_add(ready->breakdown, CAUSE_UNKNOWN, NULL, ns);
	else
		breakdown_add(ready->breakdown, is_own ? CAUSE_GPU : CAUSE_GPU_CONTENTION, occupant,
			      ns);
}

static void explain_ready(const struct explainer *explainer, const struct past_request *request,
			  struct stretch stretch)
{
	struct ready_time ready = { explainer->breakdown, request, stretch_length(stretch) };

	history_visit_engine(explainer->history, request->engine, stretch,
			     explainer->names_requests, add_occupant, &ready);
	/* If a signal is missing, the request may still have been blocked. */
	breakdown_add(explainer->breakdown,
		      request->doubts & DOUBT_BIT(DOUBT_UNSEEN_SIGNALS) ? CAUSE_UNKNOWN
									: CAUSE_DRIVER,
		      NULL, ready.idle_ns);
}

/* Takes from `rest` what lies after a time. */
static struct stretch take_after(struct stretch *rest, int64_t time_ns)
{
	struct stretch taken = { min_ns(max_ns(time_ns, rest->start_ns), rest->end_ns),
				 rest->end_ns };

	rest->end_ns = taken.start_ns;
	return taken;
}

/* Once the chain has reached another client, that one is the cause of all the rest. */
static void add_wait(struct breakdown *breakdown, const struct past_request *other,
		     enum cause own_cause, struct stretch stretch)
{
	struct culprit culprit = other ? culprit_of(other) : (struct culprit){ 0 };

	breakdown_add(breakdown, other ? CAUSE_DEPENDENCY : own_cause, other ? &culprit : NULL,
		      stretch.end_ns - stretch.start_ns);
}

/* Each turn explains the time in which one request of the chain was ready, which is the latest. */
void explain_stretch(const struct explainer *explainer, const struct past_request *request,
		     struct stretch stretch)
{
	const struct history *history = explainer->history;
	const struct thread *client = request->thread;
	const struct past_request *other = NULL;
	struct breakdown *breakdown = explainer->breakdown;
	struct stretch rest = take_after(&stretch, history->start_ns);

	add_wait(breakdown, NULL, CAUSE_UNKNOWN, stretch);
	for (size_t depth = 0; request->is_complete && depth < MAX_DEPTH; depth++) {
		const struct blocker *blocker = &request->blocker;
		struct stretch ready = take_after(&rest, request->ready_ns);

		breakdown->is_estimate |= !other && doubts_touch_causes(request->doubts);
		if (other || ready.start_ns == ready.end_ns)
			add_wait(breakdown, other, CAUSE_UNKNOWN, ready);
		else
			explain_ready(explainer, request, ready);
		if (rest.start_ns == rest.end_ns || !request->shows_submit)
			break;
		if (!blocker->kind) {
			if (request->ready_ns - request->add_ns <= SUBMIT_DELAY_NS)
				add_wait(breakdown, other, CAUSE_DRIVER, take_after(&rest, 0));
			break;
		}
		breakdown->is_estimate |= blocker->kind == BLOCKER_INFERRED;
		if (blocker->is_foreign) {
			struct culprit fence = culprit_of_fence(blocker);

			breakdown_add(breakdown, CAUSE_DEPENDENCY, &fence,
				      rest.end_ns - rest.start_ns);
			return;
		}
		if (!(request = history_request(history, blocker->number)) || !request->thread)
			break;
		add_wait(breakdown, other, CAUSE_DRIVER, take_after(&rest, request->end_ns));

		struct stretch early = rest;

		rest = take_after(&early, request->add_ns);
		add_wait(breakdown, other, CAUSE_UNKNOWN, early);
		other = threads_are_one_client(request->thread, client) ? other : request;
	}
	add_wait(breakdown, other, CAUSE_UNKNOWN, rest);
}

/* Only the history is told of blockers, so a request that is too old for it has none. */
static struct past_request recall(const struct history *history, const struct request *request)
{
	const struct past_request *past = history_request(history, request->id->number);

	return past ? *past : past_request_of(request);
}

void explain_request(const struct explainer *explainer, const struct request *request)
{
	struct past_request past = recall(explainer->history, request);
	struct stretch life = { past.add_ns, past.end_ns };

	breakdown_clear(explainer->breakdown);
	if (request->stage_ns[STAGE_LATENCY] == UNKNOWN)
		return;
	if (losses_overlap(&explainer->history->overview->losses, life))
		add_wait(explainer->breakdown, NULL, CAUSE_UNKNOWN, life);
	else
		explain_stretch(explainer, &past, life);
}

/* The chain ends at a blocker that was itself ready by the time that the request was added. */
void explanation_of(struct explanation *explanation, const struct history *history,
		    const struct request *request)
{
	struct past_request first = recall(history, request);
	struct breakdown breakdown;

	explain_request(&(struct explainer){ history, &breakdown, false }, request);
	memcpy(explanation->ns, breakdown.ns, sizeof(breakdown.ns));
	explanation->is_estimate = breakdown.is_estimate;
	explanation->competitor =
		breakdown_blame(&breakdown, CAUSE_GPU_CONTENTION, NULL).culprit.thread;
	explanation->link_count = 0;
	for (const struct past_request *past = &first;
	     past && past->shows_submit && past->blocker.kind && past->ready_ns > first.add_ns &&
	     explanation->link_count < MAX_LINKS;) {
		const struct blocker *blocker = &past->blocker;

		past = history_request(history, blocker->number);
		if (past || !blocker->number)
			explanation->links[explanation->link_count++] =
				(struct link){ past ? culprit_of(past) : culprit_of_fence(blocker),
					       blocker->number, blocker->kind == BLOCKER_INFERRED };
	}
}
