#include "account/track/scheduler/ids.h"

/* A submission that fails uses up an id, and threads may push in another order than their ids'. */
#define IDS_THAT_MAY_SKIP 16

/* How many times faster than before jobs may have come while their events were lost. */
#define MAX_RATE_RISE 8

#define MAX_RINGS 16384

/* The ids under one ring's name, which several schedulers may share. */
struct ring_ids {
	uint64_t key;
	uint32_t queue;
	uint32_t jobs; /* those that were seen, and those that were found to be lost */
	uint32_t highest, jobs_at_highest;
	int64_t first_ns, highest_ns;
	struct job_ahead *unsure; /* the latest whose skip a second card may yet explain */
};

/* Rings that are priorities of one engine may share a counter. */
static uint64_t key_of(const struct engine_info *ring)
{
	return ring->traits.priority_of ? span_hash(span_of(ring->traits.priority_of))
					: ring->index;
}

static bool is_of_ring(const struct ring_ids *ids, const struct engine_info *ring, uint32_t queue)
{
	return ids && ids->key == key_of(ring) && ids->queue == queue;
}

static struct ring_ids *obtain(struct ids *ids, const struct job_ahead *job)
{
	uint64_t key = key_of(job->ring);
	struct ring_ids *ring = map_get(&ids->by_ring, key, job->queue);

	if (ring || ids->by_ring.count >= MAX_RINGS)
		return ring;
	ring = map_obtain(&ids->by_ring, key, job->queue, sizeof(*ring));
	*ring = (struct ring_ids){ .key = key, .queue = job->queue, .first_ns = UNKNOWN };
	return ring;
}

/* How many ids between the two the jobs in between leave unexplained, or 0 if those are few. */
static uint32_t count_skipped(uint32_t earlier, uint32_t id, uint32_t jobs_between)
{
	uint32_t step = id - earlier;

	if (!seqno_reached(id, earlier) || step <= (uint64_t)jobs_between + IDS_THAT_MAY_SKIP + 1)
		return 0;
	return step - jobs_between - 1;
}

/* An entity that stays on one ring stays on one scheduler, however many have that name. */
static uint32_t skipped_by_entity(const struct entity_ahead *entity, uint32_t id, uint32_t unnoted)
{
	return count_skipped(entity->last_id, id,
			     entity->ring_ids->jobs + unnoted - entity->ring_jobs);
}

/* A new entity may be on a second card, so the skipped jobs must fit in the time without any. */
static uint32_t skipped_by_ring(const struct ring_ids *ring, const struct event *push)
{
	uint32_t skipped =
		count_skipped(ring->highest, push->gpu.seqno, ring->jobs - ring->jobs_at_highest);

	if (!skipped || ring->first_ns == UNKNOWN || ring->highest_ns == ring->first_ns)
		return 0;

	double jobs_per_ns =
		(ring->jobs_at_highest - 1) / (double)(ring->highest_ns - ring->first_ns);

	return skipped <= MAX_RATE_RISE * jobs_per_ns * (double)(push->time_ns - ring->highest_ns)
		       ? skipped
		       : 0;
}

/* If the ids go on from where they were before a skip, then it was another scheduler's. */
static void check_unsure(struct ring_ids *ring, uint32_t id)
{
	struct job_ahead *job = ring->unsure;
	uint32_t first_skipped = job->request.seqno - job->skipped_ids;

	if (id - first_skipped + IDS_THAT_MAY_SKIP < 2 * IDS_THAT_MAY_SKIP) {
		job->skipped_ids = 0;
		ring->unsure = NULL;
	}
}

static void see_push(struct ring_ids *ring, struct job_ahead *job, bool is_shared,
		     const struct event *push)
{
	struct entity_ahead *entity = entity_of(job);
	bool is_highest =
		ring->first_ns == UNKNOWN || seqno_reached(push->gpu.seqno, ring->highest);

	if (ring->unsure)
		check_unsure(ring, push->gpu.seqno);
	if (entity->ring_ids == ring)
		job->skipped_ids = skipped_by_entity(entity, push->gpu.seqno, 0);
	if (!job->skipped_ids && !is_shared) {
		job->skipped_ids = skipped_by_ring(ring, push);
		if (job->skipped_ids)
			ring->unsure = job;
	}
	job->skipped_since_ns = is_highest && !is_shared ? ring->highest_ns : 0;
	ring->jobs += job->skipped_ids + 1;
	entity->ring_ids = ring;
	entity->ring_jobs = ring->jobs;
	entity->last_id = push->gpu.seqno;
	if (ring->first_ns == UNKNOWN)
		ring->first_ns = push->time_ns;
	if (is_highest) {
		ring->highest = push->gpu.seqno;
		ring->highest_ns = push->time_ns;
		ring->jobs_at_highest = ring->jobs;
	}
}

void ids_see_job(struct ids *ids, struct job_ahead *job, const struct engine_ahead *ring,
		 const struct event *event)
{
	struct ring_ids *known = entity_of(job)->ring_ids;

	if (job->ring->driver->skips_ids)
		return;
	if (!is_of_ring(known, job->ring, job->queue))
		known = obtain(ids, job);
	if (known && event->kind == EVENT_ADD)
		see_push(known, job, ring->side_by_side, event);
	else if (known)
		known->jobs++;
}

bool ids_will_skip(const struct entity_ahead *entity, const struct engine_info *ring,
		   const struct event *push, uint32_t unnoted)
{
	return entity && is_of_ring(entity->ring_ids, ring, push->gpu.queue) &&
	       skipped_by_entity(entity, push->gpu.seqno, unnoted);
}

void ids_forget(struct ids *ids, const struct job_ahead *job)
{
	struct ring_ids *ring = map_get(&ids->by_ring, key_of(job->ring), job->queue);

	if (ring->unsure == job)
		ring->unsure = NULL;
}

void ids_release(struct ids *ids)
{
	map_release(&ids->by_ring, free);
}
