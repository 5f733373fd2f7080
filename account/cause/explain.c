#include "account/cause/explain.h"

#include "account/stats/certainty.h"

#define MAX_DEPTH 256

/* A driver takes this long from an add to its submit, with nothing to wait for. */
#define AT_ONCE_NS (200 * NS_PER_US)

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
	return (struct culprit){ request->task, NULL, request->engine, request->ctx,
				 request->seqno };
}

static struct culprit culprit_of_fence(const struct blocker *blocker)
{
	return (struct culprit){ NULL, blocker->timeline, NULL, blocker->fence.context,
				 blocker->fence.seqno };
}

/* Returns how long it held the engine in the stretch, up to `room_ns`. */
static int64_t add_holder(const struct explainer *explainer, const struct holder *holder,
			  enum cause cause, struct stretch stretch, int64_t room_ns)
{
	struct culprit culprit = { .task = holder->task, .engine = holder->engine };
	int64_t left_ns = min_ns(holder_time_in(holder, stretch), room_ns), total_ns = left_ns;

	if (cause == CAUSE_UNKNOWN || !explainer->names_requests) {
		tally_add(explainer->tally, cause, cause == CAUSE_UNKNOWN ? NULL : &culprit,
			  total_ns);
		return total_ns;
	}
	for (const struct past_slice *slice = holder_slice_after(holder, stretch.start_ns);
	     left_ns > 0; slice++) {
		int64_t ns =
			min_ns(slice->end_ns - max_ns(slice->start_ns, stretch.start_ns), left_ns);

		culprit.ctx = slice->ctx;
		culprit.seqno = slice->seqno;
		tally_add(explainer->tally, cause, &culprit, ns);
		left_ns -= ns;
	}
	return total_ns;
}

static void explain_ready(const struct explainer *explainer, const struct past_request *request,
			  struct stretch stretch)
{
	/* What runs beside a job does not hold it up. */
	bool is_shared = request->doubts & DOUBT_BIT(DOUBT_SIDE_BY_SIDE);
	int64_t idle_ns = stretch.end_ns - stretch.start_ns;
	const struct holder *holder;

	FOR_HOLDERS_SINCE(holder, explainer->history, request->engine->info->index,
			  stretch.start_ns) {
		bool is_own = holder->task == request->task ||
			      tasks_are_one_client(holder->task, request->task);

		if (idle_ns > 0 && (!is_shared || (is_own && holder->ctx == request->ctx)))
			idle_ns -= add_holder(explainer, holder,
					      !holder->task || !request->task ? CAUSE_UNKNOWN
					      : is_own			      ? CAUSE_GPU
						       : CAUSE_GPU_CONTENTION,
					      stretch, idle_ns);
	}
	/* If a signal is missing, the request may still have been blocked. */
	tally_add(explainer->tally,
		  request->doubts & DOUBT_BIT(DOUBT_UNSEEN_SIGNALS) ? CAUSE_UNKNOWN : CAUSE_DRIVER,
		  NULL, idle_ns);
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
static void add_wait(struct tally *tally, const struct past_request *other, enum cause own_cause,
		     struct stretch stretch)
{
	struct culprit culprit = other ? culprit_of(other) : (struct culprit){ 0 };

	tally_add(tally, other ? CAUSE_DEPENDENCY : own_cause, other ? &culprit : NULL,
		  stretch.end_ns - stretch.start_ns);
}

/* Each turn explains the time in which one request of the chain was ready, which is the latest. */
void explain_stretch(const struct explainer *explainer, const struct past_request *request,
		     struct stretch stretch)
{
	const struct history *history = explainer->history;
	const struct task *client = request->task;
	const struct past_request *other = NULL;
	struct tally *tally = explainer->tally;
	struct stretch rest = take_after(&stretch, history->start_ns);

	add_wait(tally, NULL, CAUSE_UNKNOWN, stretch);
	for (size_t depth = 0; request->is_told && depth < MAX_DEPTH; depth++) {
		const struct blocker *blocker = &request->blocker;
		struct stretch ready = take_after(&rest, request->ready_ns);

		tally->is_estimate |= !other && doubts_touch_causes(request->doubts);
		if (other || ready.start_ns == ready.end_ns)
			add_wait(tally, other, CAUSE_UNKNOWN, ready);
		else
			explain_ready(explainer, request, ready);
		if (rest.start_ns == rest.end_ns || !request->shows_submit)
			break;
		if (!blocker->kind) {
			if (request->ready_ns - request->add_ns <= AT_ONCE_NS)
				add_wait(tally, other, CAUSE_DRIVER, take_after(&rest, 0));
			break;
		}
		tally->is_estimate |= blocker->kind == BLOCKER_INFERRED;
		if (blocker->is_foreign) {
			struct culprit fence = culprit_of_fence(blocker);

			tally_add(tally, CAUSE_DEPENDENCY, &fence, rest.end_ns - rest.start_ns);
			return;
		}
		if (!(request = history_request(history, blocker->number)) || !request->task)
			break;
		add_wait(tally, other, CAUSE_DRIVER, take_after(&rest, request->end_ns));

		struct stretch early = rest;

		rest = take_after(&early, request->add_ns);
		add_wait(tally, other, CAUSE_UNKNOWN, early);
		other = tasks_are_one_client(request->task, client) ? other : request;
	}
	add_wait(tally, other, CAUSE_UNKNOWN, rest);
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

	tally_clear(explainer->tally);
	if (request->stage_ns[STAGE_LATENCY] == UNKNOWN)
		return;
	if (history_has_loss(explainer->history, life))
		add_wait(explainer->tally, NULL, CAUSE_UNKNOWN, life);
	else
		explain_stretch(explainer, &past, life);
}

/* The chain ends at a blocker that was itself ready by the time that the request was added. */
void explanation_of(struct explanation *explanation, const struct history *history,
		    const struct request *request)
{
	struct past_request first = recall(history, request);
	struct tally tally;

	explain_request(&(struct explainer){ history, &tally, false }, request);
	memcpy(explanation->ns, tally.ns, sizeof(tally.ns));
	explanation->is_estimate = tally.is_estimate;
	explanation->rival = tally_blame(&tally, CAUSE_GPU_CONTENTION, NULL).culprit.task;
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

void explanation_add_to(json_t *row, const struct explanation *explanation,
			const struct overview *overview)
{
	values_set(row, "causes", value_of_causes(explanation->ns));
	certainty_set(row, "causes",
		      explanation->is_estimate ? CERTAINTY_ESTIMATE : CERTAINTY_EXACT);
	for (const struct link *link = explanation->links;
	     link < explanation->links + explanation->link_count; link++) {
		const struct culprit *culprit = &link->culprit;

		if (link->is_inferred)
			certainty_set(row, "blocked_by", CERTAINTY_ESTIMATE);
		row = values_set(
			row, "blocked_by",
			json_pack(
				"{so so so so}", "engine",
				value_of_text(culprit->engine ? culprit->engine->name : NULL),
				"ctx", value_of_ctx(culprit->ctx), "seqno",
				value_of_count(culprit->seqno), "comm",
				value_of_text(culprit_name(overview, CAUSE_DEPENDENCY, culprit))));
	}
	values_set(row, "blocked_by", json_null());
}
