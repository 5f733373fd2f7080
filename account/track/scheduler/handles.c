#include "account/track/scheduler/handles.h"

#include "account/track/scheduler/ids.h"

/* A wrong end matters once it makes a job look slow. Only then is loss searched for. */
#define SLOW_NS (20 * NS_PER_MS)
#define SEARCH_EVENTS 32

/* A fence is signalled this soon after the event that ends its job. */
#define SIGNAL_DELAY_NS (20 * NS_PER_US)

/*
 * A CPU reports its lost events only with its next event, which may come after the job's end. It
 * loses those of all rings, so any push soon after may tell, as may the next to the job's own ring.
 */
COLD static bool loss_shows_soon(const struct lookup *lookup, const struct kinds *kinds,
				 const struct job_ahead *job, const struct ring *ring,
				 const struct ring_entry *end)
{
	uint64_t position = ring_position_of(ring, end);
	uint32_t pushes = 0;
	bool saw_own_ring = false;

	for (size_t left = SEARCH_EVENTS; left && ++position < ring->entered; left--) {
		const struct event *event = &ring_at(ring, position)->event;
		bool is_soon = event->time_ns - end->event.time_ns < SLOW_NS;

		if (event->kind == EVENT_LOST)
			return is_soon;
		if (event->kind != EVENT_ADD || !(event->flags & EVENT_BY_HANDLE))
			continue;

		const struct engine_ahead *engine = &kinds->engines[event->engine];
		bool is_own_ring = event->engine == job->ring->index;

		if (!engine->info || (event->flags & EVENT_DUPLICATE))
			continue;
		if ((is_soon || (is_own_ring && !saw_own_ring)) &&
		    ids_will_skip(lookup_entity(lookup, event, engine), engine->info, event,
				  pushes))
			return true;
		saw_own_ring |= is_own_ring;
		pushes++;
	}
	return false;
}

/* The fence's own signal follows the end at once, and has the name. */
COLD static bool is_anothers_end(const struct job_ahead *job, const struct ring *ring,
				 const struct ring_entry *end)
{
	uint64_t position = ring_position_of(ring, end);
	bool names_another = false;

	for (size_t left = SEARCH_EVENTS; left && ++position < ring->entered; left--) {
		const struct event *event = &ring_at(ring, position)->event;

		if (event->kind != EVENT_SIGNAL || (event->flags & EVENT_JOB))
			continue;
		if (event->gpu.ctx == job->fence.context && event->gpu.seqno == job->fence.seqno)
			return false;
		names_another |= event->time_ns - end->event.time_ns < SIGNAL_DELAY_NS;
	}
	return names_another;
}

struct job_ahead *handles_take_ended(struct lookup *lookup, const struct kinds *kinds,
				     const struct ring *ring, const struct ring_entry *end)
{
	struct job_ahead *job = lookup_take_handle(lookup, end->event.gpu.handle);

	if (!job || job->losses != lookup->losses)
		return NULL;

	struct dispatch dispatch = job->request.dispatch;
	bool is_slow = end->event.time_ns - dispatch.time_ns >= SLOW_NS,
	     is_overtaken = dispatch.order < job->request.engine->ended.order;

	if (is_slow && (dispatch.order <= lookup->skip_order ||
			loss_shows_soon(lookup, kinds, job, ring, end)))
		return NULL;
	if ((is_slow || is_overtaken) && job->fence.context && !job->fence_is_guessed &&
	    is_anothers_end(job, ring, end))
		return NULL;
	return job;
}
