#include "account/track/scheduler/dependencies.h"

#include <inttypes.h>
#include <stdlib.h>

#define PAST_SIGNALS CAPACITY(32768)
#define MAX_BLOCKERS 1000000
#define MAX_JOBS_WITH_ID 64

/* A worker goes from one dependency to the next, or to the run, in a few microseconds. */
#define WORKER_STEP_NS (100 * NS_PER_US)

struct dependency {
	struct dependency *next; /* the one that was traced before */
	struct fence_name fence;
	uint64_t handle; /* 0 where jobs go by name */
	int64_t time_ns;
	bool blocked; /* the scheduler found it unsignalled */
};

/* Of the job whose fence it is. Without a job, `ring` is NULL. */
struct owner {
	const struct engine_info *ring;
	uint32_t queue;
	uint64_t entity, number;
	int64_t first_ns;
	int64_t run_ns; /* UNKNOWN if it did not run */
};

struct past_signal {
	uint64_t key;
	bool by_handle, is_foreign;
	int64_t time_ns;
	const char *timeline;
	struct owner owner;
};

static uint64_t key_of(struct fence_name fence)
{
	return (uint64_t)fence.context << 32 | fence.seqno;
}

static uint64_t scheduler_of(const struct job_ahead *job)
{
	return (uint64_t)job->ring->index << 32 | job->queue;
}

static struct owner owner_of(const struct job_ahead *job)
{
	const struct request_ahead *request = &job->request;

	return (struct owner){ job->ring,
			       job->queue,
			       request->context->number,
			       request->number,
			       request->first_ns,
			       request->dispatched ? request->dispatch.time_ns : UNKNOWN };
}

void dependencies_see_push(struct dependencies *dependencies, struct job_ahead *job)
{
	job->next_with_id =
		map_put(&dependencies->jobs_by_id, scheduler_of(job), job->request.seqno, job);
	/* Cut a long chain short. Its oldest jobs were dropped, and would slow every search. */
	for (size_t left = MAX_JOBS_WITH_ID; job->next_with_id; job = job->next_with_id) {
		if (!--left) {
			job->next_with_id = NULL;
			break;
		}
	}
}

static void add_blocker(struct dependencies *dependencies, struct job_ahead *job,
			const struct event *event)
{
	if (dependencies->blocker_count == MAX_BLOCKERS) {
		job->doubts |= DOUBT_BIT(DOUBT_UNSEEN_SIGNALS);
		return;
	}

	struct dependency *blocker = pool_take(&dependencies->blockers, sizeof(*blocker));

	*blocker = (struct dependency){
		.next = job->blockers,
		.fence = event->gpu.blocker,
		.handle = event->flags & EVENT_BY_HANDLE ? event->gpu.blocker_handle : 0,
		.time_ns = event->time_ns,
		.blocked = event->kind == EVENT_BLOCKED,
	};
	job->blockers = blocker;
	dependencies->blocker_count++;
}

/* The event fires for the job that heads its entity, and no job depends on a later one. */
static bool may_be_waiter(const struct job_ahead *job, const struct job_ahead *blocker)
{
	return job->previous_number <= entity_of(job)->run_number &&
	       (!blocker || blocker->request.number < job->request.number);
}

/* Schedulers that share a name each count their ids, so the waiter may be one of several. */
static void add_to_candidates(struct dependencies *dependencies, struct job_ahead *job,
			      const struct job_ahead *blocker, const struct event *event)
{
	struct job_ahead *candidates[MAX_JOBS_WITH_ID];
	size_t count = 0;

	for (; job; job = job->next_with_id)
		if (may_be_waiter(job, blocker))
			candidates[count++] = job;
	for (size_t i = 0; i < count; i++) {
		add_blocker(dependencies, candidates[i], event);
		candidates[i]->doubts |= count > 1 ? DOUBT_BIT(DOUBT_UNSEEN_SIGNALS) : 0;
	}
}

void dependencies_see_event(struct dependencies *dependencies, const struct lookup *lookup,
			    const struct event *event)
{
	struct job_ahead *job = event->flags & EVENT_BY_HANDLE
					? map_get(&dependencies->jobs_by_id,
						  (uint64_t)event->engine << 32 | event->gpu.queue,
						  event->gpu.seqno)
					: lookup_job_of_fence(lookup, fence_of(event));

	if (job && job->next_with_id)
		add_to_candidates(dependencies, job,
				  lookup_job_of_handle(lookup, event->gpu.blocker_handle), event);
	else if (job && !job->request.dispatched)
		add_blocker(dependencies, job, event);
}

void dependencies_see_signal(struct dependencies *dependencies, const struct event *signal,
			     const struct job_ahead *job)
{
	struct map *by_fence = &dependencies->signals_by_fence;
	bool by_handle = signal->flags & EVENT_BY_HANDLE, ends_job = signal->flags & EVENT_JOB;
	uint64_t key = by_handle ? signal->gpu.handle : key_of(fence_of(signal));

	/* A job's end is followed by its fence's own signal. */
	if (!by_handle && map_get(by_fence, key, false))
		return;
	if (!dependencies->signals)
		dependencies->signals = memory_alloc(PAST_SIGNALS * sizeof(struct past_signal));

	struct past_signal *past =
		&dependencies->signals[dependencies->signal_count % PAST_SIGNALS];

	if (dependencies->signal_count++ >= PAST_SIGNALS &&
	    map_get(by_fence, past->key, past->by_handle) == past)
		map_remove(by_fence, past->key, past->by_handle);
	*past = (struct past_signal){
		.key = key,
		.by_handle = by_handle,
		.is_foreign = !job && !ends_job,
		.time_ns = signal->time_ns,
		.timeline = ends_job ? NULL : signal->gpu.timeline,
		.owner = job ? owner_of(job) : (struct owner){ 0 },
	};
	map_put(by_fence, key, by_handle, past);
}

/* For a job that has not ended, the time is UNKNOWN. */
static struct past_signal signal_to_come(const struct job_ahead *job)
{
	return (struct past_signal){ .time_ns = UNKNOWN, .owner = owner_of(job) };
}

static bool find_by_name(const struct dependencies *dependencies, const struct lookup *lookup,
			 struct fence_name fence, struct past_signal *found)
{
	const struct past_signal *past =
		map_get(&dependencies->signals_by_fence, key_of(fence), false);
	const struct job_ahead *job = past ? NULL : lookup_job_of_fence(lookup, fence);

	if (!past && (!job || job->request.ends))
		return false;
	*found = past ? *past : signal_to_come(job);
	return true;
}

/* A job that was pushed after the dependency was traced has only taken over the address. */
static bool find_by_handle(const struct dependencies *dependencies, const struct lookup *lookup,
			   const struct dependency *blocker, struct past_signal *found)
{
	const struct past_signal *past =
		map_get(&dependencies->signals_by_fence, blocker->handle, true);
	const struct job_ahead *job = lookup_job_of_handle(lookup, blocker->handle);

	if (job && !job->request.ends && job->request.first_ns <= blocker->time_ns)
		*found = signal_to_come(job);
	else if (past && past->owner.first_ns <= blocker->time_ns)
		*found = *past;
	else
		return false;
	return true;
}

/* False if the trace has no sign of the fence. */
static bool find_fence(const struct dependencies *dependencies, const struct lookup *lookup,
		       const struct dependency *blocker, struct past_signal *found)
{
	struct past_signal named;
	bool has_name = find_by_name(dependencies, lookup, blocker->fence, &named),
	     has_handle = blocker->handle && find_by_handle(dependencies, lookup, blocker, found);

	/* A job's own end comes just before its signal. Any other was another job's. */
	if (has_name && !(has_handle && imaxabs(named.time_ns - found->time_ns) < WORKER_STEP_NS))
		*found = named;
	return has_name || has_handle;
}

/*
 * A fence that ends no job may be a job's scheduled fence, which has the context before its
 * finished one's and is signalled as the job runs.
 */
static void match_scheduled(const struct dependencies *dependencies, const struct lookup *lookup,
			    struct fence_name name, struct past_signal *fence)
{
	struct fence_name finished = { name.context + 1, name.seqno };
	struct past_signal end;

	if (!find_by_name(dependencies, lookup, finished, &end) || !end.owner.ring)
		return;
	end.time_ns = fence->time_ns == UNKNOWN ? end.owner.run_ns : fence->time_ns;
	*fence = end;
}

/*
 * When the blocker stopped holding the job back: 0 if it never did, or UNKNOWN. With any other
 * time, `fence` is filled in. `held_worker` says that the scheduler paused at this dependency.
 */
static int64_t release_time(const struct dependencies *dependencies, const struct lookup *lookup,
			    const struct job_ahead *job, const struct dependency *blocker,
			    bool held_worker, struct past_signal *fence)
{
	const struct context_ahead *context = job->request.context;

	/* The scheduler drops a dependency within an entity. */
	if (blocker->fence.context ==
	    (context->by_handle ? entity_of(job)->fence_context : context->ctx))
		return 0;
	if (!find_fence(dependencies, lookup, blocker, fence))
		*fence = (struct past_signal){ .time_ns = UNKNOWN };
	if (!fence->owner.ring) {
		match_scheduled(dependencies, lookup, blocker->fence, fence);
		return fence->time_ns;
	}
	if (fence->owner.entity == context->number)
		return 0;
	/* No worker stops at the fence of a job that is long done, so its address was reused. */
	if (held_worker && fence->time_ns != UNKNOWN && fence->time_ns < job->request.first_ns)
		return UNKNOWN;

	/* Within one scheduler the ring keeps the order, so the other job need only have run. */
	bool stopped_after_run = held_worker && fence->owner.run_ns <= blocker->time_ns,
	     same_scheduler = fence->owner.ring == job->ring && fence->owner.queue == job->queue &&
			      !job->ring->traits.side_by_side && !blocker->blocked &&
			      !stopped_after_run;

	if (fence->owner.run_ns != UNKNOWN && (same_scheduler || fence->time_ns == UNKNOWN))
		return fence->owner.run_ns;
	return fence->time_ns;
}

/* Whether a signal since this time would be among those remembered. */
static bool remembers(const struct dependencies *dependencies, const struct kinds *kinds,
		      int64_t time_ns)
{
	return (kinds->of_no_device & EVENT_BIT(EVENT_SIGNAL)) &&
	       (dependencies->signal_count < PAST_SIGNALS ||
		dependencies->signals[dependencies->signal_count % PAST_SIGNALS].time_ns < time_ns);
}

struct readiness {
	int64_t time_ns;
	bool is_unsure;
	struct blocker blocker;
};

static struct readiness weigh_blockers(const struct dependencies *dependencies,
				       const struct lookup *lookup, const struct kinds *kinds,
				       const struct job_ahead *job)
{
	bool added = job->request.added;
	struct readiness ready = { .time_ns = added ? job->request.first_ns : 0,
				   .is_unsure = !added || !(kinds->of_no_device &
							    EVENT_BIT(EVENT_DEPENDENCY)) };
	bool would_be_seen = remembers(dependencies, kinds, job->request.first_ns);
	int64_t next_step_ns = job->request.dispatch.time_ns;

	for (const struct dependency *blocker = job->blockers; blocker; blocker = blocker->next) {
		bool held_worker =
			blocker->handle && next_step_ns - blocker->time_ns > WORKER_STEP_NS;
		struct past_signal fence = { 0 };
		int64_t time_ns =
			release_time(dependencies, lookup, job, blocker, held_worker, &fence);

		/* A fence with no signal counts only if the scheduler was seen to stop at it. */
		if (time_ns == UNKNOWN && (blocker->blocked || (held_worker && !would_be_seen))) {
			if (next_step_ns > ready.time_ns)
				ready = (struct readiness){ .time_ns = next_step_ns };
			ready.is_unsure = true;
		}
		if (time_ns > ready.time_ns)
			ready.blocker =
				(struct blocker){ fence.owner.number, blocker->fence,
						  fence.timeline, BLOCKER_NAMED, fence.is_foreign };
		ready.is_unsure |= time_ns == UNKNOWN && !would_be_seen;
		ready.time_ns = max_ns(ready.time_ns, time_ns);
		next_step_ns = blocker->time_ns;
	}
	return ready;
}

void dependencies_see_run(struct dependencies *dependencies, const struct lookup *lookup,
			  const struct kinds *kinds, struct job_ahead *job)
{
	struct entity_ahead *entity = entity_of(job);
	int64_t run_ns = job->request.dispatch.time_ns;

	if (!kinds_show_dependencies(kinds)) {
		job->ready_ns = run_ns;
		job->doubts |= DOUBT_BIT(DOUBT_NO_DEPENDENCIES);
	} else {
		struct readiness ready = weigh_blockers(dependencies, lookup, kinds, job);
		bool added = job->request.added;

		if (ready.time_ns >= entity->ready_ns)
			entity->blocker = ready.blocker;
		job->blocker = entity->blocker;
		entity->ready_ns = min_ns(max_ns(ready.time_ns, entity->ready_ns), run_ns);
		job->ready_ns = added ? entity->ready_ns : UNKNOWN;
		if (ready.is_unsure)
			entity->surely_ready_ns = run_ns;
		/* A run that follows its push at once leaves nothing to be unsure of. */
		if (added && entity->surely_ready_ns - job->request.first_ns > WORKER_STEP_NS)
			job->doubts |= DOUBT_BIT(DOUBT_UNSEEN_SIGNALS);
	}
	dependencies_forget(dependencies, job);
}

static void unlist(struct map *jobs_by_id, struct job_ahead *job)
{
	struct job_ahead *newer = map_get(jobs_by_id, scheduler_of(job), job->request.seqno);

	if (newer != job) {
		while (newer && newer->next_with_id != job)
			newer = newer->next_with_id;
		if (newer)
			newer->next_with_id = job->next_with_id;
	} else if (job->next_with_id) {
		map_put(jobs_by_id, scheduler_of(job), job->request.seqno, job->next_with_id);
	} else {
		map_remove(jobs_by_id, scheduler_of(job), job->request.seqno);
	}
}

void dependencies_forget(struct dependencies *dependencies, struct job_ahead *job)
{
	if (job->request.context->by_handle)
		unlist(&dependencies->jobs_by_id, job);
	for (struct dependency *blocker; (blocker = job->blockers); dependencies->blocker_count--) {
		job->blockers = blocker->next;
		pool_give(&dependencies->blockers, blocker);
	}
}

void dependencies_release(struct dependencies *dependencies)
{
	map_release(&dependencies->jobs_by_id, NULL);
	map_release(&dependencies->signals_by_fence, NULL);
	pool_release(&dependencies->blockers);
	free(dependencies->signals);
}
