#include "account/claim.h"

#include <stdlib.h>

#include "account/account.h"
#include "account/foresight.h"
#include "account/occupancy.h"

/* A request is taken to be running until one that was handed over this much later has ended. */
#define PATIENCE_NS (100 * NS_PER_MS)

static bool is_in_doubt(const struct request *request)
{
	if (foresees_end(request))
		return false;
	return request->job ||
	       request->engine->ahead.ended_turn_ns - request->ahead.turn_ns > PATIENCE_NS;
}

static void read_idle(struct account *account, const struct engine *engine,
		      int64_t idle_ns[CLAIMED_COUNT])
{
	totals_advance_engine(&account->totals, engine, account->now_ns);
	memcpy(idle_ns, totals_of(&account->totals, engine)->state_ns,
	       IDLE_CAUSES * sizeof(*idle_ns));
	idle_ns[CLAIMED_UNCLIPPED] = account->now_ns - occupancy_held(account, engine);
	idle_ns[CLAIMED_GPU] = account->totals.gpu.all.idle_ns;
	idle_ns[CLAIMED_GPU_SELECTED] = account->totals.gpu.selected.idle_ns;
}

static void stake(struct account *account, struct request *request)
{
	struct claim *claim = memory_zeroed(sizeof(*claim));

	occupancy_leave_line(request);
	occupancy_set_phase(account, request, PHASE_NONE);
	/* The sweep needs a change at the claim's start, to fill from. */
	request->engine->counts_changed = true;
	claim->request = request;
	claim->since_ns = account->now_ns;
	read_idle(account, request->engine, claim->idle_ns);
	TAILQ_INSERT_TAIL(&account->claims.open, claim, link);
	request->claim = claim;
	request->context->claims++;
}

struct request *claims_first_sure(struct account *account, struct engine *engine)
{
	struct request *first;

	while ((first = TAILQ_FIRST(&engine->line)) && is_in_doubt(first))
		stake(account, first);
	return first;
}

static void forget_cuts(struct claims *claims)
{
	for (size_t engine = 0; claims->any_cuts && engine < MAX_ENGINES; engine++)
		for (size_t i = 0; i < CLAIMED_GPU; i++)
			claims->engine_cuts[engine][i].count = 0;
	claims->gpu_cuts[0].count = claims->gpu_cuts[1].count = 0;
	claims->any_cuts = false;
}

static void close_claim(struct claims *claims, struct request *request)
{
	TAILQ_REMOVE(&claims->open, request->claim, link);
	free(request->claim);
	request->claim = NULL;
	request->context->claims--;
	if (TAILQ_EMPTY(&claims->open))
		forget_cuts(claims);
}

void claims_drop(struct account *account, struct request *request)
{
	if (!request->claim)
		return;
	account->doubts.presumed_busy += request->claim->presumed;
	close_claim(&account->claims, request);
}

/* What a total has gained since the claim, less what other claims have taken of that. */
static int64_t take(struct account *account, const struct claim *claim,
		    const int64_t idle_ns[CLAIMED_COUNT], size_t which)
{
	struct claims *claims = &account->claims;
	struct cuts *cuts =
		which >= CLAIMED_GPU
			? &claims->gpu_cuts[which - CLAIMED_GPU]
			: &claims->engine_cuts[claim->request->engine->info->index][which];
	int64_t floor_ns = min_ns(claim->idle_ns[which], idle_ns[which]);

	for (; cuts->count && cuts->items[cuts->count - 1].time_ns > claim->since_ns; cuts->count--)
		floor_ns = min_ns(floor_ns, cuts->items[cuts->count - 1].total_ns);
	ARRAY_PUSH(*cuts) = (struct cut){ account->now_ns, floor_ns };
	claims->any_cuts = true;
	return idle_ns[which] - floor_ns;
}

static void make_busy(struct union_totals *totals, int64_t taken_ns)
{
	totals->idle_ns -= taken_ns;
	totals->busy_ns += taken_ns;
}

/* Returns how much of the window it turned from idle to busy. */
static int64_t correct_totals(struct account *account, const struct claim *claim,
			      const int64_t idle_ns[CLAIMED_COUNT])
{
	const struct request *request = claim->request;
	struct engine_totals *totals = totals_of(&account->totals, request->engine);
	int64_t busy_ns = 0;

	if (!request->engine->selected)
		return 0;
	for (size_t cause = 0; cause < IDLE_CAUSES; cause++) {
		int64_t taken_ns = take(account, claim, idle_ns, cause);

		totals->state_ns[cause] -= taken_ns;
		busy_ns += taken_ns;
	}
	totals->state_ns[STATE_BUSY] += busy_ns;
	make_busy(&account->totals.gpu.all, take(account, claim, idle_ns, CLAIMED_GPU));
	if (request->client->selected) {
		totals->selected_busy_ns += busy_ns;
		totals->runnable_ns += (double)(window_overlap(&account->window, claim->since_ns,
							       account->now_ns) -
						busy_ns);
		make_busy(&account->totals.gpu.selected,
			  take(account, claim, idle_ns, CLAIMED_GPU_SELECTED));
	}
	return busy_ns;
}

static void rejoin_line(struct request *request)
{
	struct request_list *line = &request->engine->line;
	struct request *before = request->engine->last_rejoined;

	/* Claims are mostly honoured in turn, so this place is near, however long the line. */
	while (before && before->ahead.turn > request->ahead.turn)
		before = TAILQ_PREV(before, request_list, line_link);
	for (struct request *next = before ? TAILQ_NEXT(before, line_link) : TAILQ_FIRST(line);
	     next && next->ahead.turn < request->ahead.turn; next = TAILQ_NEXT(next, line_link))
		before = next;
	request->engine->last_rejoined = request;
	if (before)
		TAILQ_INSERT_AFTER(line, before, request, line_link);
	else
		TAILQ_INSERT_HEAD(line, request, line_link);
	request->in_line = true;
}

void claims_honour(struct account *account, struct request *request)
{
	const struct claim *claim = request->claim;
	struct engine *engine = request->engine;
	int64_t idle_ns[CLAIMED_COUNT];

	if (!claim)
		return;
	read_idle(account, engine, idle_ns);

	int64_t length_ns = take(account, claim, idle_ns, CLAIMED_UNCLIPPED);
	int64_t in_window_ns = correct_totals(account, claim, idle_ns);
	bool undisturbed = length_ns == account->now_ns - claim->since_ns;

	if (length_ns)
		sweep_fill_idle(&account->sweep, claim);
	close_claim(&account->claims, request);
	request->ahead.ended = true;
	rejoin_line(request);
	occupancy_set_phase(account, request, PHASE_READY);
	occupancy_update(account, engine);
	if (undisturbed && engine->occupant == request) {
		engine->occupied_ns -= length_ns;
	} else if (length_ns) {
		/* Others ran in between, so only the amount is known and not where it lay. */
		struct slice slice = { request, engine, account->now_ns - length_ns,
				       account->now_ns, false };

		occupancy_charge(account, request, &slice, in_window_ns);
		account->doubts.late_evidence++;
	}
}

void claims_review(struct account *account, struct request *ended)
{
	struct request *request = ended->job ? NULL : TAILQ_FIRST(&ended->context->requests);

	for (; request && ended->context->claims && seqno_reached(ended->seqno, request->seqno);
	     request = TAILQ_NEXT(request, context_link))
		claims_honour(account, request);
	claims_honour(account, ended);
}

void claims_release(struct claims *claims)
{
	for (struct claim *claim = TAILQ_FIRST(&claims->open), *next; claim; claim = next) {
		next = TAILQ_NEXT(claim, link);
		free(claim);
	}
	for (size_t engine = 0; engine < MAX_ENGINES; engine++)
		for (size_t i = 0; i < CLAIMED_GPU; i++)
			free(claims->engine_cuts[engine][i].items);
	free(claims->gpu_cuts[0].items);
	free(claims->gpu_cuts[1].items);
}
