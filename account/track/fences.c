#include "account/track/fences.h"

#define ANY_RING UINT64_MAX
#define MAX_QUEUES 65536

static uint64_t ring_of(const struct event *event)
{
	return (uint64_t)event->engine << 32 | event->queue;
}

static struct recent_init *place_of(struct fences *fences, const struct task *task, uint64_t ring)
{
	uint64_t hash = ((uintptr_t)task + ring * UINT64_C(0xc2b2ae3d27d4eb4f)) *
			UINT64_C(0x9e3779b97f4a7c15);

	return &fences->inits[hash >> (64 - INIT_BITS)];
}

/* The finished fence is made after the scheduled one, and so replaces it here. */
void fences_see_init(struct fences *fences, const struct lookup *lookup, const struct event *event)
{
	/* A thread may make the jobs of a gang, each for its ring, before it pushes any. */
	*place_of(fences, event->task, ring_of(event)) = *place_of(fences, event->task, ANY_RING) =
		(struct recent_init){ *event, lookup->losses + 1 };
}

static const struct event *take(struct recent_init *init, const struct lookup *lookup,
				const struct task *task)
{
	if (init->losses != lookup->losses + 1 || init->event.task != task)
		return NULL;
	init->losses = 0;
	return &init->event;
}

const struct event *fences_take_init(struct fences *fences, const struct lookup *lookup,
				     const struct event *push, const struct engine_info *ring)
{
	struct recent_init *init = place_of(fences, push->task, ring_of(push));

	if (ring_of(&init->event) == ring_of(push) && init->losses)
		return take(init, lookup, push->task);
	/* The push may have only the address of the ring's name. */
	return ring->kind == ENGINE_UNPLACED && !push->queue
		       ? take(place_of(fences, push->task, ANY_RING), lookup, push->task)
		       : NULL;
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

	struct engine_ahead *placed = map_get(&fences->engines_by_queue, wait->engine, wait->queue),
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
	map_release(&fences->engines_by_queue, NULL);
}
