#include "account/track/scheduler/fences.h"

#define ANY_RING UINT64_MAX
#define MAX_QUEUES 65536
#define MAX_MAKERS 16384
#define GANG_SIZE 8

/* A thread makes a job's fence just before it pushes the job, or those of a gang before any. */
struct new_fences {
	uint32_t losses;
	uint16_t engine;
	uint8_t count, taken;
	bool last_is_finished;
	struct fence_name names[GANG_SIZE];
};

static uint64_t ring_of(const struct event *event)
{
	return (uint64_t)event->engine << 32 | event->gpu.queue;
}

static bool are_fresh(const struct new_fences *made, const struct lookup *lookup)
{
	return made && made->taken < made->count && made->losses == lookup->losses;
}

static void add_name(struct new_fences *made, const struct lookup *lookup, const struct event *init)
{
	if (!are_fresh(made, lookup) || made->taken || made->count == GANG_SIZE)
		*made = (struct new_fences){ .losses = lookup->losses, .engine = init->engine };

	const struct fence_name *last = &made->names[made->count ? made->count - 1 : 0];
	uint32_t step = (uint32_t)init->gpu.ctx - last->context;

	/* The finished fence follows the scheduled one, and a driver's event may name it again. */
	made->last_is_finished = made->count && last->seqno == init->gpu.seqno &&
				 (step == 0 || (step == 1 && !made->last_is_finished));
	made->count += !made->last_is_finished;
	made->names[made->count - 1] = fence_of(init);
}

static struct new_fences *obtain(struct fences *fences, const struct thread *thread, uint64_t ring)
{
	return map_obtain(&fences->by_maker, (uintptr_t)thread, ring, sizeof(struct new_fences));
}

void fences_see_init(struct fences *fences, const struct lookup *lookup, const struct event *event)
{
	if (fences->by_maker.count >= MAX_MAKERS)
		map_release(&fences->by_maker, free);

	struct new_fences *of_any = obtain(fences, event_thread(event), ANY_RING);

	of_any->count = 0;
	add_name(of_any, lookup, event);
	add_name(obtain(fences, event_thread(event), ring_of(event)), lookup, event);
}

struct new_fence fences_take_new(struct fences *fences, const struct lookup *lookup,
				 const struct event *push, const struct engine_info *ring)
{
	/* The push may have only the address of the ring's name. */
	bool nameless = ring->kind == ENGINE_UNPLACED && !push->gpu.queue;
	struct new_fences *made = map_get(&fences->by_maker, (uintptr_t)event_thread(push),
					  nameless ? ANY_RING : ring_of(push));

	if (!are_fresh(made, lookup))
		return (struct new_fence){ 0 };
	return (struct new_fence){ made->names[made->taken++], made->engine, made->count > 1 };
}

void fences_see_placement(struct fences *fences, const struct job_ahead *job,
			  struct engine_ahead *engine)
{
	if (fences->engines_by_queue.count < MAX_QUEUES && !job->previous_sibling)
		map_put(&fences->engines_by_queue, job->ring->index, job->queue, engine);
}

/* For a fence whose request is long gone, or whose job the trace names only by an address. */
static struct engine_ahead *engine_of(const struct fences *fences, const struct lookup *lookup,
				      struct kinds *kinds, const struct event *wait)
{
	const struct context_ahead *context = lookup_context_of_fence(lookup, wait);

	if (context || !(wait->flags & EVENT_ON_RING))
		return context ? context->engine : NULL;

	struct engine_ahead *placed = map_get(&fences->engines_by_queue, wait->engine,
					      wait->gpu.queue),
			    *named = &kinds->engines[wait->engine];

	return placed ? placed : named->info ? named : NULL;
}

struct request_ahead *fences_see_wait(const struct fences *fences, struct lookup *lookup,
				      struct kinds *kinds, const struct event *wait)
{
	struct request_ahead *request = lookup_awaited(lookup, wait);

	if (!request && wait->kind == EVENT_FENCE_WAIT_BEGIN) {
		struct engine_ahead *engine = engine_of(fences, lookup, kinds, wait);

		request = engine ? lookup_add_awaited(lookup, wait, engine) : NULL;
	}
	if (request) {
		request->wait_ends += wait->kind == EVENT_FENCE_WAIT_END;
		request->events++;
	}
	return request;
}

void fences_release(struct fences *fences)
{
	map_release(&fences->by_maker, free);
	map_release(&fences->engines_by_queue, NULL);
}
