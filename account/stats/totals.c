#include "account/stats/totals.h"

#include <stdlib.h>

struct engine_totals *totals_make_engine(struct totals *totals, const struct engine *engine)
{
	return totals->engines[engine->info->index] = memory_zeroed(sizeof(struct engine_totals));
}

static inline int64_t elapse(const struct totals *totals, int64_t *since_ns, int64_t time_ns)
{
	int64_t elapsed_ns = window_overlap(totals->window, *since_ns, time_ns);

	*since_ns = max_ns(*since_ns, time_ns);
	return elapsed_ns;
}

static inline void advance_engine(const struct totals *totals, struct engine_totals *engine,
				  int64_t time_ns)
{
	int64_t elapsed_ns = elapse(totals, &engine->since_ns, time_ns);

	engine->state_ns[engine->load.state] += elapsed_ns;
	engine->selected_busy_ns += engine->load.selected_busy * elapsed_ns;
	engine->runnable_ns += (double)elapsed_ns * engine->load.runnable;
	engine->queued_ns += (double)elapsed_ns * engine->load.queued;
	engine->wait_ns += (double)elapsed_ns * engine->load.waiting;
}

static inline void advance_union(struct union_totals *totals, int64_t elapsed_ns)
{
	totals->busy_ns += (totals->engines > 0) * elapsed_ns;
	totals->idle_ns += (totals->engines == 0) * elapsed_ns;
}

static inline void advance_gpu(struct totals *totals, int64_t time_ns)
{
	int64_t elapsed_ns = elapse(totals, &totals->gpu.since_ns, time_ns);

	advance_union(&totals->gpu.all, elapsed_ns);
	advance_union(&totals->gpu.selected, elapsed_ns);
	if (totals->gpu.mhz && totals->gpu.selected.engines) {
		totals->gpu.clocked_ns += elapsed_ns;
		totals->gpu.mhz_ns += (double)elapsed_ns * totals->gpu.mhz;
	}
}

void totals_apply_load(struct totals *totals, const struct engine *engine, int64_t time_ns,
		       struct load load)
{
	struct engine_totals *sums = totals_of(totals, engine);
	int32_t busier = (load.state == STATE_BUSY) - (sums->load.state == STATE_BUSY),
		selected_busier = load.selected_busy - sums->load.selected_busy;

	advance_engine(totals, sums, time_ns);
	sums->load = load;
	if (!busier && !selected_busier)
		return;
	advance_gpu(totals, time_ns);
	totals->gpu.all.engines += (uint32_t)busier;
	totals->gpu.selected.engines += (uint32_t)selected_busier;
}

void totals_apply(struct totals *totals, const struct change *change)
{
	if (change->engine) {
		totals_apply_load(totals, change->engine, change->time_ns, change->load);
		return;
	}
	advance_gpu(totals, change->time_ns);
	totals->gpu.mhz = change->mhz;
}

void totals_add_result(struct totals *totals, const struct engine *engine,
		       const struct result *result)
{
	struct engine_totals *sums = totals_of(totals, engine);

	sums->partial += result->partial;
	sums->unfinished += result->outcome == OUTCOME_UNFINISHED;
	if (result->outcome != OUTCOME_DONE)
		return;
	sums->requests++;
	sums->merged += result->merged;
	sums->preemptions += result->preemptions;
	sums->prompt_ends += evidence_is_prompt(result->evidence);
	for (size_t stage = 0; stage < STAGE_WAIT; stage++)
		if (result->stage_ns[stage] != UNKNOWN)
			distribution_add(&sums->stages[stage], result->stage_ns[stage]);
}

void totals_advance_engine(struct totals *totals, const struct engine *engine, int64_t time_ns)
{
	advance_gpu(totals, time_ns);
	advance_engine(totals, totals_of(totals, engine), time_ns);
}

void totals_advance(struct totals *totals, int64_t time_ns)
{
	advance_gpu(totals, time_ns);
	for (size_t i = 0; i < MAX_ENGINES; i++)
		if (totals->engines[i])
			advance_engine(totals, totals->engines[i], time_ns);
}

void totals_restart(struct totals *totals)
{
	for (size_t i = 0; i < MAX_ENGINES; i++) {
		struct engine_totals *engine = totals->engines[i];

		if (!engine)
			continue;
		for (size_t stage = 0; stage < STAGE_COUNT; stage++)
			distribution_release(&engine->stages[stage]);
		*engine = (struct engine_totals){ .since_ns = engine->since_ns,
						  .load = engine->load };
	}
	totals->gpu.all = (struct union_totals){ .engines = totals->gpu.all.engines };
	totals->gpu.selected = (struct union_totals){ .engines = totals->gpu.selected.engines };
	totals->gpu.clocked_ns = 0;
	totals->gpu.mhz_ns = 0;
}

void totals_release(struct totals *totals)
{
	totals_restart(totals);
	for (size_t i = 0; i < MAX_ENGINES; i++)
		free(totals->engines[i]);
}
