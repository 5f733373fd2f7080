#include "account/track/scheduler/jobs.h"

#include "account/track/request/state.h"

static int64_t ready_ns_of(const struct tracked_request *job)
{
	return job_of(job->ahead)->ready_ns;
}

static void change(struct tracker *tracker, struct tracked_request *job, enum transition transition)
{
	state_waive_wait(job, tracker->occupancy.meter.clock_ns);
	state_change(job, transition, tracker->occupancy.meter.clock_ns);
}

void jobs_submit(struct tracker *tracker, struct tracked_request *job)
{
	if (job->state != STATE_QUEUED)
		return;
	state_waive_wait(job, tracker->occupancy.meter.clock_ns);
	request_submit(tracker, job);
	occupancy_publish(&tracker->occupancy, job->engine);
	RECORDS_GIVE(tracker->records, step,
		     (&(struct step){ STEP_SUBMIT, job->submit_ns, .request = &job->id,
				      .is_inferred = true }));
}

static struct tracked_request *previous_of(const struct tracked_request *job)
{
	return TAILQ_PREV(job, request_list, context_link);
}

/* Until its run is in sight, a job is taken to be ready if nothing is known to hold it back. */
static void expect(struct tracker *tracker, struct tracked_request *job)
{
	const struct tracked_request *previous = previous_of(job);

	if (job->ahead->dispatched) {
		if (ready_ns_of(job) < job->ahead->dispatch.time_ns)
			heap_add(&tracker->due_jobs, ready_ns_of(job), job);
	} else if (tracked_engine_has(job->engine, EVENT_DEPENDENCY) &&
		   !job_of(job->ahead)->blockers &&
		   (!previous || previous->state != STATE_QUEUED)) {
		jobs_submit(tracker, job);
	}
}

static void stall(struct tracker *tracker, struct tracked_request *job)
{
	change(tracker, job, ON_RUN_NOT_SEEN);
	job->submit_ns = UNKNOWN;
	meter_stall(&tracker->occupancy.meter, job);
	occupancy_publish(&tracker->occupancy, job->engine);
}

static bool awaits_run(const struct tracked_request *job)
{
	return job->state == STATE_QUEUED || job->state == STATE_RUNNABLE;
}

/*
 * A job stalls if no run of it is in sight. It need not while it is behind one that is going to
 * run, since that job already decides the cause of the engine's idle time.
 */
void jobs_see_push(struct tracker *tracker, struct tracked_request *job)
{
	const struct tracked_request *previous = previous_of(job);
	bool may_yet_run = !tracker->notes->are_complete && !job->ahead->ends;

	if (job->state != STATE_QUEUED)
		return;
	if (ahead_shows_run(job->ahead) || (may_yet_run && previous && awaits_run(previous)))
		expect(tracker, job);
	else
		stall(tracker, job);
}

void jobs_preview_run(struct tracker *tracker, struct tracked_request *job)
{
	if (job->state == STATE_QUEUED)
		expect(tracker, job);
	if (job->state != STATE_STALLED)
		return;

	enum activity cause =
		ready_ns_of(job) <= job->id.add_ns ? ACTIVITY_IDLE_RUNNABLE : ACTIVITY_IDLE_BLOCKED;

	for (; job && job->state == STATE_STALLED; job = TAILQ_NEXT(job, context_link)) {
		/* Observers have been shown an engine with no work. */
		if (meter_resume(&tracker->occupancy.meter, job, cause) &&
		    tracker->records->wants_states)
			tracker->records->overview.late_completions++;
		change(tracker, job, ON_RUN_SEEN);
		expect(tracker, job);
		occupancy_publish(&tracker->occupancy, job->engine);
	}
}

static void charge_wait(const struct tracker *tracker, struct tracked_request *job)
{
	const struct window *window = &tracker->records->overview.window;
	int64_t now_ns = tracker->occupancy.meter.now_ns;

	job->doubts |= job_of(job->ahead)->doubts;
	job->submit_ns = job->ready_ns = ready_ns_of(job);
	if (!job->ahead->added)
		return;
	state_charge_wait(job, QUEUE_BLOCKED,
			  window_overlap(window, job->id.add_ns, job->submit_ns));
	state_charge_wait(job, QUEUE_RUNNABLE, window_overlap(window, job->submit_ns, now_ns));
}

void jobs_see_run(struct tracker *tracker, struct tracked_request *job,
		  struct tracked_engine *engine)
{
	struct tracked_engine *placed = request_engine_for(tracker, job->ahead, engine);

	/* Until the trace has shown runs, a job counts as dispatched from its push. */
	if (job->dispatched) {
		request_submit(tracker, job);
		return;
	}
	meter_unstall(job);
	state_waive_wait(job, tracker->occupancy.meter.clock_ns);
	if (placed != job->engine)
		request_move(tracker, job, placed);
	request_dispatch(tracker, job, placed);
	charge_wait(tracker, job);
	placed->engine->unplaced_jobs +=
		placed->info->kind == ENGINE_UNPLACED && !job->ahead->context->placed;
	for (job = TAILQ_NEXT(job, context_link);
	     job && awaits_run(job) && !ahead_shows_run(job->ahead);
	     job = TAILQ_NEXT(job, context_link))
		stall(tracker, job);
}

bool jobs_is_cancelled(const struct tracked_request *job)
{
	return job_of(job->ahead)->signalled_unrun && !job->dispatched &&
	       !ahead_shows_run(job->ahead);
}
