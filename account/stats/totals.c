#include "account/stats/totals.h"

#include <stdlib.h>

struct engine_totals *totals_obtain(struct totals *totals, const struct engine *engine)
{
	struct engine_totals **sums = &totals->engines[engine->info->index];

	return *sums ? *sums : (*sums = memory_zeroed(sizeof(**sums)));
}

const struct engine_totals *totals_of(const struct totals *totals, const struct engine *engine)
{
	static const struct engine_totals nothing;
	const struct engine_totals *sums = totals->engines[engine->info->index];

	return sums ? sums : &nothing;
}

void totals_add_request(struct totals *totals, const struct request *request)
{
	struct engine_totals *sums = totals_obtain(totals, request->engine);

	sums->partial += request->partial;
	if (request->outcome != OUTCOME_DONE) {
		sums->unfinished += request->outcome == OUTCOME_UNFINISHED;
		return;
	}
	sums->requests++;
	sums->merged += request->merged;
	sums->preemptions += (uint64_t)max_ns(request->preemptions, 0);
	sums->prompt_ends += completion_is_prompt(request->completion);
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

void totals_release(struct totals *totals)
{
	for (size_t i = 0; i < MAX_ENGINES; i++) {
		for (size_t stage = 0; totals->engines[i] && stage < STAGE_COUNT; stage++)
			distribution_release(&totals->engines[i]->stages[stage]);
		free(totals->engines[i]);
	}
	*totals = (struct totals){ 0 };
}
