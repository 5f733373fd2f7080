#include "account/stats/totals.h"

#include <stdlib.h>

struct engine_totals *totals_obtain(struct totals *totals, const struct engine *engine)
{
	struct engine_totals **sums = &totals->engines[engine->index];

	return *sums ? *sums : (*sums = memory_zeroed(sizeof(**sums)));
}

const struct engine_totals *totals_of(const struct totals *totals, const struct engine *engine)
{
	static const struct engine_totals nothing;
	const struct engine_totals *sums = totals->engines[engine->index];

	return sums ? sums : &nothing;
}

void totals_add_request(struct totals *totals, const struct request *request)
{
	struct engine_totals *sums = totals_obtain(totals, request->engine);

	sums->partial += request->partial;
	if (request->outcome != OUTCOME_DONE) {
		sums->unfinished += request->outcome == OUTCOME_UNFINISHED;
		sums->cancelled += request->outcome == OUTCOME_CANCELLED;
		return;
	}
	sums->requests++;
	sums->merged += request->merged;
	sums->preemptions += (uint64_t)max_ns(request->preemptions, 0);
	sums->prompt_ends += completion_is_prompt(request->completion);
	sums->drivers_own += request->is_drivers;
	for (uint32_t doubts = request->doubts; doubts; doubts &= doubts - 1)
		sums->doubted[__builtin_ctz(doubts)]++;
#pragma GCC unroll 8
	for (size_t stage = 0; stage < STAGE_WAIT; stage++)
		if (request->stage_ns[stage] != UNKNOWN)
			distribution_add(&sums->stages[stage], request->stage_ns[stage]);
}

void totals_finish(struct totals *totals)
{
	for (size_t i = 0; i < MAX_ENGINES; i++)
		for (size_t stage = 0; totals->engines[i] && stage < STAGE_COUNT; stage++)
			distribution_finish(&totals->engines[i]->stages[stage]);
}

uint32_t totals_doubts(const struct totals *totals, const struct engine *engine)
{
	const struct engine_totals *sums = totals_of(totals, engine);
	uint32_t doubts = engine->doubts;

	for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
		if (sums->doubted[doubt] > sums->requests / 100)
			doubts |= DOUBT_BIT(doubt);
	return doubts;
}

void totals_release(struct totals *totals)
{
	for (size_t i = 0; i < MAX_ENGINES; i++) {
		for (size_t stage = 0; totals->engines[i] && stage < STAGE_COUNT; stage++)
			distribution_release(&totals->engines[i]->stages[stage]);
		free(totals->engines[i]);
	}
	*totals = (struct totals){ 0 };
}

static void see_slice(void *self, const struct slice *slice)
{
	struct stats *stats = self;

	ARRAY_AT(stats->clients, slice->client->index)->busy_ns += slice->in_window_ns;
}

/* The window's end is known by the time that a request's record shows it to be past that. */
COLD static void see_in_flight(struct stats *stats, const struct request *request)
{
	int64_t end_ns = stats->overview->window.to_ns,
		*oldest_ns = &stats->in_flight_ns[request->engine->index];

	if (!request->is_drivers &&
	    (request->outcome == OUTCOME_UNFINISHED || request->done_ns > end_ns))
		*oldest_ns = max_ns(*oldest_ns, end_ns - request->id->first_ns);
}

static void see_request(void *self, const struct request *request)
{
	struct stats *stats = self;
	int64_t latency_ns = request->stage_ns[STAGE_LATENCY];

	if (request->in_window)
		totals_add_request(&stats->totals, request);
	if (!request_counts(request)) {
		see_in_flight(stats, request);
		return;
	}

	struct client_totals *client = ARRAY_AT(stats->clients, request->client->index);

	client->requests++;
	if (request->stage_ns[STAGE_EXECUTE] == UNKNOWN)
		return;
	client->executed++;
	if (latency_ns != UNKNOWN) {
		client->latency_ns = saturated_sum(client->latency_ns, latency_ns);
		client->behind_ns = saturated_sum(client->behind_ns, request->behind_ns);
	}
	warmups_add(&stats->warmups, request);
}

static void see_named_request(void *self, const struct request *request)
{
	if (request_counts(request))
		kernels_add(&((struct stats *)self)->kernels, request);
}

static void see_wait(void *self, const struct wait *wait)
{
	struct stats *stats = self;

	if (wait->in_window)
		distribution_add(&totals_obtain(&stats->totals, wait->engine)->stages[STAGE_WAIT],
				 wait->end_ns - wait->start_ns);
}

void stats_follow(struct stats *stats, struct records *records)
{
	static const struct observer observer = { .slice = see_slice,
						  .request = see_request,
						  .named_request = see_named_request,
						  .wait = see_wait };

	stats->overview = &records->overview;
	records_observe(records, &observer, stats);
}

uint32_t stats_doubts(const struct stats *stats, const struct engine *engine)
{
	const struct overview *overview = stats->overview;
	uint32_t doubts = 0;

	if (engine)
		return totals_doubts(&stats->totals, engine);
	for (size_t i = 0; i < overview->engine_count; i++)
		if (overview->engines[i].listed && engine_is_in_gpu(&overview->engines[i]))
			doubts |= totals_doubts(&stats->totals, &overview->engines[i]);
	return doubts;
}

void stats_finish(struct stats *stats)
{
	const struct overview *overview = stats->overview;

	stats->totals.gpu = overview->gpu;
	for (size_t i = 0; i < overview->engine_count; i++)
		if (overview->engines[i].selected)
			totals_obtain(&stats->totals, &overview->engines[i])->usage =
				overview->engines[i].usage;
	totals_finish(&stats->totals);
	(void)ARRAY_AT(stats->clients, overview->clients.count);
}

void stats_release(struct stats *stats)
{
	totals_release(&stats->totals);
	warmups_release(&stats->warmups);
	kernels_release(&stats->kernels);
	free(stats->clients.items);
}
