#include "account/track/engine/meter.h"

#include <stdlib.h>

/* Takes the time that was held since the job with this serial became unconfirmed. */
static int64_t take(struct held_idle *held, uint64_t serial)
{
	int64_t ns = 0;

	for (; held->count && held->items[held->count - 1].serial >= serial; held->count--)
		ns += held->items[held->count - 1].ns;
	return ns;
}

static void put(struct held_idle *held, uint64_t serial, int64_t ns)
{
	ns += take(held, serial);
	ARRAY_PUSH(*held) = (struct held_stretch){ serial, ns };
}

COLD static void hold(struct held_idle *held, const struct unconfirmed_list *jobs, int64_t ns)
{
	put(held, TAILQ_LAST(jobs, unconfirmed_list)->serial, ns);
}

static inline void advance_engine(const struct meter *meter, struct tracked_engine *engine)
{
	struct engine_usage *usage = &engine->engine->usage;
	int64_t elapsed_ns = meter->clock_ns - engine->activity_clock_ns;

	if (TAILQ_EMPTY(&engine->unconfirmed) || engine->activity == ACTIVITY_BUSY) {
		usage->activity_ns[engine->activity] += elapsed_ns;
		usage->selected_busy_ns += engine->selected_busy ? elapsed_ns : 0;
	} else {
		hold(&engine->held_idle[engine->activity], &engine->unconfirmed, elapsed_ns);
		hold(&engine->held_unclipped, &engine->unconfirmed,
		     meter->now_ns - engine->activity_ns);
	}
	engine->activity_ns = meter->now_ns;
	engine->activity_clock_ns = meter->clock_ns;
}

static void hold_gpu_idle(struct meter *meter)
{
	int64_t elapsed_ns = meter->clock_ns - meter->gpu.since_ns;

	if (!meter->gpu.busy_engines)
		hold(&meter->gpu_idle, &meter->unconfirmed, elapsed_ns);
	if (!meter->gpu.selected_busy_engines)
		hold(&meter->selected_gpu_idle, &meter->unconfirmed, elapsed_ns);
}

static inline void advance_gpu(struct meter *meter)
{
	if (!TAILQ_EMPTY(&meter->unconfirmed))
		hold_gpu_idle(meter);
	gpu_meter_advance(&meter->gpu, meter->clock_ns);
}

static void advance(struct meter *meter, struct tracked_engine *engine)
{
	advance_engine(meter, engine);
	advance_gpu(meter);
}

void meter_set_activity(struct meter *meter, struct tracked_engine *engine, enum activity activity,
			bool selected_busy)
{
	if (activity == engine->activity && selected_busy == engine->selected_busy)
		return;

	uint32_t busier = (uint32_t)(activity == ACTIVITY_BUSY) -
			  (engine->activity == ACTIVITY_BUSY),
		 selected_busier = (uint32_t)selected_busy - engine->selected_busy;

	advance_engine(meter, engine);
	engine->activity = activity;
	engine->selected_busy = selected_busy;
	if (!(busier | selected_busier) || !engine->in_gpu)
		return;
	advance_gpu(meter);

	bool clocked = selected_busy && engine->engine->has_frequency;

	gpu_meter_count(&meter->gpu, busier, selected_busier, (uint32_t)clocked - engine->clocked);
	engine->clocked = clocked;
}

void meter_set_frequency(struct meter *meter, int64_t clock_ns, uint32_t mhz)
{
	advance_gpu(meter);
	gpu_meter_set_frequency(&meter->gpu, clock_ns, mhz);
}

void meter_hold(struct meter *meter, struct tracked_request *request)
{
	struct unconfirmed_job *job = pool_take(&meter->jobs, sizeof(*job));

	advance(meter, request->engine);
	*job = (struct unconfirmed_job){ .request = request,
					 .serial = ++meter->last_serial,
					 .since_ns = meter->now_ns,
					 .since_clock_ns = meter->clock_ns };
	TAILQ_INSERT_TAIL(&meter->unconfirmed, job, link);
	TAILQ_INSERT_TAIL(&request->engine->unconfirmed, job, engine_link);
	request->unconfirmed = job;
	request->context->unconfirmed++;
}

struct backfill meter_backfill(struct meter *meter, const struct tracked_request *request)
{
	const struct unconfirmed_job *job = request->unconfirmed;
	struct tracked_engine *engine = request->engine;
	struct engine_usage *usage = &engine->engine->usage;

	advance(meter, engine);

	struct backfill backfill = { take(&engine->held_unclipped, job->serial), 0 };

	if (!engine->selected)
		return backfill;
	for (size_t cause = 0; cause < IDLE_CAUSES; cause++)
		backfill.in_window_ns += take(&engine->held_idle[cause], job->serial);
	usage->activity_ns[ACTIVITY_BUSY] += backfill.in_window_ns;
	usage->selected_busy_ns += request->id.selected ? backfill.in_window_ns : 0;
	if (engine->in_gpu)
		meter->gpu.usage.busy_ns += take(&meter->gpu_idle, job->serial);
	if (engine->in_gpu && request->id.selected)
		meter->gpu.usage.selected_busy_ns += take(&meter->selected_gpu_idle, job->serial);
	return backfill;
}

void meter_unhold(struct meter *meter, struct tracked_request *request)
{
	struct tracked_engine *engine = request->engine;

	TAILQ_REMOVE(&meter->unconfirmed, request->unconfirmed, link);
	TAILQ_REMOVE(&engine->unconfirmed, request->unconfirmed, engine_link);
	pool_give(&meter->jobs, request->unconfirmed);
	request->unconfirmed = NULL;
	request->context->unconfirmed--;
	if (TAILQ_EMPTY(&meter->unconfirmed))
		meter->gpu_idle.count = meter->selected_gpu_idle.count = 0;
	if (!TAILQ_EMPTY(&engine->unconfirmed))
		return;
	engine->held_unclipped.count = 0;
	for (size_t cause = 0; cause < IDLE_CAUSES; cause++)
		engine->engine->usage.activity_ns[cause] += take(&engine->held_idle[cause], 0);
}

/* Files the engine's latest time with no work under the jobs that were stalled through it. */
static void note_empty_time(const struct meter *meter, struct tracked_engine *engine)
{
	advance_engine(meter, engine);

	int64_t empty_ns = engine->engine->usage.activity_ns[ACTIVITY_IDLE_EMPTY];

	if (engine->stalled && empty_ns > engine->empty_counted_ns)
		put(&engine->empty_in_stalls, meter->last_stall,
		    empty_ns - engine->empty_counted_ns);
	engine->empty_counted_ns = empty_ns;
}

void meter_stall(struct meter *meter, struct tracked_request *job)
{
	note_empty_time(meter, job->engine);
	job->engine->stalled++;
	job->stall_serial = ++meter->last_stall;
}

int64_t meter_resume(struct meter *meter, struct tracked_request *job, enum activity cause)
{
	struct tracked_engine *engine = job->engine;
	int64_t *activity_ns = engine->engine->usage.activity_ns;

	note_empty_time(meter, engine);

	int64_t ns = take(&engine->empty_in_stalls, job->stall_serial);

	engine->empty_counted_ns = activity_ns[ACTIVITY_IDLE_EMPTY] -= ns;
	activity_ns[cause] += ns;
	meter_unstall(job);
	return ns;
}

void meter_unstall(struct tracked_request *job)
{
	if (job->stall_serial && !--job->engine->stalled)
		job->engine->empty_in_stalls.count = 0;
	job->stall_serial = 0;
}

void meter_read(struct meter *meter, struct tracked_engine *engine)
{
	advance(meter, engine);
	engine->engine->usage.queued_ns = engine->queues[OWNER_SELECTED][QUEUE_BLOCKED].ns;
	engine->engine->usage.runnable_ns = engine->queues[OWNER_SELECTED][QUEUE_RUNNABLE].ns;
}

void meter_release_engine(struct tracked_engine *engine)
{
	for (size_t cause = 0; cause < IDLE_CAUSES; cause++)
		free(engine->held_idle[cause].items);
	free(engine->held_unclipped.items);
	free(engine->empty_in_stalls.items);
}

void meter_release(struct meter *meter)
{
	free(meter->gpu_idle.items);
	free(meter->selected_gpu_idle.items);
	pool_release(&meter->jobs);
}
