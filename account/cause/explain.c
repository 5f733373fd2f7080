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
	struct walk *walk;
	const struct past_request *request;
	int64_t idle_ns; /* that no occupant of the engine has explained yet */
};

static void add_occupant(void *self, const struct culprit *occupant, int64_t start_ns, int64_t ns)
{
	struct ready_time *ready = self;
	const struct past_request *request = ready->request;
	bool is_own = occupant->thread == request->thread ||
		      threads_are_one_client(occupant->thread, request->thread),
	     is_bound = request->engine->device->accuracy == ACCURACY_UPPER_BOUND;

	/* What runs beside a job does not hold it up. */
	if ((request->doubts & DOUBT_BIT(DOUBT_SIDE_BY_SIDE)) &&
	    !(is_own && occupant->ctx == request->ctx))
		return;
	ns = min_ns(ns, ready->idle_ns);
	ready->idle_ns -= ns;
	if (!occupant->thread || !request->thread || (is_bound && !is_own))
		walk_add(ready->walk, CAUSE_UNKNOWN, NULL, start_ns, ns);
	else
		walk_add(ready->walk, is_own ? CAUSE_GPU : CAUSE_GPU_CONTENTION, occupant, start_ns,
			 ns);
}

static void add_worker_delay(void *self, const struct culprit *occupant, int64_t start_ns,
			     int64_t ns)
{
	struct ready_time *ready = self;

	if (!occupant->thread)
		return;
	ns = min_ns(ns, ready->idle_ns);
	ready->idle_ns -= ns;
	walk_add(ready->walk, CAUSE_DRIVER, occupant, start_ns, ns);
}

/* A job is late on an idle engine if a task keeps the scheduler's worker off its CPU. */
OUT_OF_LINE static void explain_worker(struct ready_time *ready, struct stretch stretch)
{
	const struct history *history = ready->walk->history;
	const struct thread_log *log = thread_history_of(&history->threads, ready->request->runner);

	for (size_t i = log ? COUNT_BEFORE(log->states, start_ns, stretch.end_ns) : 0;
	     i && stretch_length(stretch) && ready->idle_ns; i--) {
		const struct thread_state *state = &log->states.items[i - 1];
		struct stretch part = stretch_take_after(&stretch, state->start_ns);

		if (thread_is_runnable(state))
			history_visit_cpu(history, thread_log_awaited_cpu(log, state), part,
					  add_worker_delay, ready);
	}
}

static void explain_ready(struct walk *walk, const struct past_request *request,
			  struct stretch stretch)
{
	struct ready_time ready = { walk, request, stretch_length(stretch) };

	if (!ready.idle_ns)
		return;
	history_visit_engine(walk->history, request->engine, stretch, walk->names_requests,
			     add_occupant, &ready);
	/* If a signal is missing, or a launch took long, the request may have been blocked. */
	if ((request->doubts & DOUBT_BIT(DOUBT_UNSEEN_SIGNALS)) ||
	    (request->engine->device->is_profiled && ready.idle_ns > SUBMIT_DELAY_NS) ||
	    request->engine->device->accuracy == ACCURACY_UPPER_BOUND) {
		walk_add(walk, CAUSE_UNKNOWN, NULL, stretch.start_ns, ready.idle_ns);
		return;
	}
	if (walk->names_requests && ready.idle_ns > SUBMIT_DELAY_NS)
		explain_worker(&ready, stretch);
	walk_add(walk, CAUSE_DRIVER, NULL, stretch.start_ns, ready.idle_ns);
}

/* Once the chain has reached another client, that one is the cause of all the rest. */
static void add_wait(struct walk *walk, const struct past_request *other, enum cause own_cause,
		     struct stretch stretch)
{
	struct culprit culprit = other ? culprit_of(other) : (struct culprit){ 0 };

	walk_add_stretch(walk, other ? CAUSE_DEPENDENCY : own_cause, other ? &culprit : NULL,
			 stretch);
}

/* Takes from `rest` the time in which the request was ready. */
static void explain_turn(struct walk *walk, const struct past_request *request,
			 const struct past_request *other, struct stretch *rest)
{
	bool is_bound = request->engine->device->accuracy == ACCURACY_UPPER_BOUND;
	struct stretch ready =
		stretch_take_after(rest, is_bound ? request->add_ns : request->ready_ns);

	if (walk->links)
		walk->request = culprit_of(request);
	if (other) {
		add_wait(walk, other, CAUSE_UNKNOWN, ready);
		return;
	}
	if (is_bound)
		add_wait(walk, NULL, CAUSE_UNKNOWN,
			 stretch_take_after(&ready, request->alone_until_ns));
	walk->breakdown->guessed_ns += is_bound ? stretch_length(ready) : 0;
	walk->breakdown->is_estimate |= !is_bound && doubts_touch_causes(request->doubts);
	explain_ready(walk, request, ready);
}

/* The request that held this one back. Where there is none to go on to, the wait is added here. */
static const struct past_request *find_blocker(struct walk *walk,
					       const struct past_request *request,
					       const struct past_request *other,
					       struct stretch *rest)
{
	const struct blocker *blocker = &request->blocker;
	const struct past_request *found = history_request(walk->history, blocker->number);

	if (!request->shows_submit)
		return NULL;
	walk->breakdown->is_estimate |= blocker->kind == BLOCKER_INFERRED;
	if (!blocker->kind && request->ready_ns - request->add_ns <= SUBMIT_DELAY_NS) {
		add_wait(walk, other, CAUSE_DRIVER, stretch_take_after(rest, request->add_ns));
	} else if (blocker->kind && blocker->is_foreign) {
		struct culprit fence = culprit_of_fence(blocker);

		walk_add_stretch(walk, CAUSE_DEPENDENCY, &fence,
				 stretch_take_after(rest, request->add_ns));
	} else if (blocker->kind && found && found->thread) {
		add_wait(walk, other, CAUSE_DRIVER,
			 stretch_take_after(rest, max_ns(found->end_ns, request->add_ns)));
		return found->end_ns > request->add_ns ? found : NULL;
	}
	return NULL;
}

FLATTEN const struct thread *
explain_back_from(struct walk *walk, const struct past_request *request, struct stretch *rest)
{
	const struct past_request *other = NULL, *blocker;
	struct stretch forgotten = *rest;

	*rest = stretch_take_after(&forgotten, walk->history->start_ns);
	add_wait(walk, NULL, CAUSE_UNKNOWN, forgotten);
	for (size_t depth = 0; depth < MAX_DEPTH; depth++, request = blocker) {
		if (request->thread != walk->client &&
		    !threads_are_one_client(request->thread, walk->client))
			other = request;
		if (!request->is_complete)
			break;
		explain_turn(walk, request, other, rest);
		if (!stretch_length(*rest) || !(blocker = find_blocker(walk, request, other, rest)))
			break;
	}
	add_wait(walk, other, CAUSE_UNKNOWN, stretch_take_after(rest, request->add_ns));
	return request->thread;
}

/* Only the history is told of blockers, so a request that is too old for it has none. */
static struct past_request recall(const struct history *history, const struct request *request)
{
	const struct past_request *past = history_request(history, request->id->number);

	return past ? *past : past_request_of(request);
}

FLATTEN void explain_request(const struct history *history, struct breakdown *breakdown,
			     const struct request *request)
{
	struct past_request past = recall(history, request);
	struct stretch life = { past.add_ns, past.end_ns };
	struct walk walk;

	memory_clear(&walk, sizeof(walk));
	walk.history = history;
	walk.client = past.thread;
	walk.breakdown = breakdown;
	breakdown_clear(breakdown);
	if (request->stage_ns[STAGE_LATENCY] == UNKNOWN)
		return;
	if (!losses_overlap(&history->overview->losses, life))
		explain_back_from(&walk, &past, &life);
	add_wait(&walk, NULL, CAUSE_UNKNOWN, life);
	breakdown->is_estimate |= breakdown->guessed_ns > 0;
}

/* The chain ends at a blocker that was itself ready by the time that the request was added. */
void explanation_of(struct explanation *explanation, const struct history *history,
		    const struct request *request)
{
	struct past_request first = recall(history, request);
	struct breakdown breakdown;

	explain_request(history, &breakdown, request);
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
