/*
 * What the look-ahead knows of the future of each request, context and engine. Only the look-ahead
 * writes these, and it never reads the tracker's state. The tracker reads them, and hangs its own
 * state on `tracked`.
 */
#ifndef ACCOUNT_TRACK_LOOKAHEAD_AHEAD_H
#define ACCOUNT_TRACK_LOOKAHEAD_AHEAD_H

#include <sys/queue.h>

#include "account/track/threads.h"

/* A request's place in the order of all dispatches. Where there are none, adds stand for them. */
struct dispatch {
	uint64_t order;
	int64_t time_ns;
};

struct engine_ahead {
	const struct engine_info *info; /* NULL until an event names the engine */
	uint32_t notified;		/* the latest notify's global seqno */
	uint64_t last_ended;		/* a request's number; 0 if a notify came after it */
	struct dispatch ended;		/* the latest dispatch whose request ends */
	int64_t ended_ns;		/* when it does, if it is a job */
	int64_t last_in_ns;
	bool side_by_side; /* its jobs are known to run at the same time */

	/* parking.h */
	uint64_t last_added; /* a request's number */
	int64_t parked_ns, unparked_ns;
};

/* What more is known of a context that is a scheduler's entity. */
struct entity_ahead {
	const struct thread *pusher;
	uint32_t fence_context;		    /* where `ctx` is an address; 0 if unknown */
	uint64_t pushed_number, run_number; /* of its latest jobs to have these */
	int64_t ready_ns;		    /* of its latest job to run */
	struct blocker blocker;		    /* that made it so */
	int64_t surely_ready_ns;	    /* the run of its latest job for which that is unsure */

	/* ids.c: the ring and the id of its latest push, and how many jobs the ring had then. */
	struct ring_ids *ring_ids;
	uint32_t last_id, ring_jobs;
};

struct context_ahead {
	uint64_t ctx;	 /* as the events give it */
	uint64_t space;	 /* within which that is unique; see lookup.c */
	uint64_t number; /* as the outputs give it */
	const struct device_info *device;
	struct tracked_context *tracked;
	struct engine_ahead *engine; /* where it last ran */
	struct request_ahead *last_in;
	uint64_t ended_number; /* of its latest request that has both an add and an end */
	uint32_t requests, last_add, seqno_step, ended_seqno;
	bool by_handle, has_add, has_end;
	bool is_drivers; /* its latest requests were the driver's own */
	bool placed;
	struct entity_ahead *entity; /* NULL until it has a job */
	TAILQ_ENTRY(context_ahead) idle_link;
};

/* Thousands of these wait in the ring, so they are kept small. */
struct request_ahead {
	struct request_ahead *next_in_chain;
	struct context_ahead *context;
	struct tracked_request *tracked;
	struct engine_ahead *engine; /* where it first runs */
	uint32_t seqno, global_seqno;
	/* How many of each have been noted. The ring is too short for wrapping to matter. */
	uint16_t events, outs, wait_ends;
	bool job, added, dispatched, ends, has_completed_out;
	bool is_drivers;  /* the driver made it for itself, which no add shows */
	bool only_waited; /* it stands for a fence in a wait, and the trace has no more of it */
	uint64_t number;
	const struct thread *thread;
	struct dispatch dispatch;
	int64_t first_ns;
	int64_t saved_ns;   /* the `out` that ends its context save, or 0 */
	int64_t next_in_ns; /* the `in` of another request of its context after its own, or 0 */
};

/* A request whose `job` is set is one of these. */
struct job_ahead {
	struct request_ahead request;
	uint64_t handle;
	/* Its scheduler, as its events name it. */
	const struct engine_info *ring;
	uint32_t queue;
	uint32_t losses;	  /* how many came before its latest push or run */
	uint64_t previous_number; /* of the job that its entity pushed before */
	struct job_ahead *next_with_id;
	struct fence_name fence; /* of a job that goes by a handle; the context is 0 if unknown */
	struct dependency *blockers;
	/* A parallel job is a job on each of its engines. Events point at the first. */
	struct job_ahead *next_sibling, *previous_sibling;
	int64_t ready_ns;	  /* known with its run; UNKNOWN if its push is not in the trace */
	struct blocker blocker;	  /* known with its run too */
	int64_t skipped_since_ns; /* 0 if only its entity's previous push bounds that */
	uint32_t skipped_ids;	  /* how many jobs before it the trace lacks altogether */
	uint16_t doubts;
	uint16_t mhz;	       /* at which the hardware says that it ran; or 0 */
	bool fence_is_guessed; /* from the order in which a gang of jobs was made */
	bool signalled_unrun;  /* its fence's signal came with no sign that it ran */
};

/* The fence that an event names. A fence's event gives only the low half of its context. */
static inline struct fence_name fence_of(const struct event *event)
{
	return (struct fence_name){ (uint32_t)event->gpu.ctx, event->gpu.seqno };
}

/* Not for a job that goes by handle, whose fence has a name of its own. */
static inline struct fence_name fence_of_request(const struct request_ahead *request)
{
	return (struct fence_name){ (uint32_t)request->context->ctx, request->seqno };
}

static inline bool is_same_fence(struct fence_name a, struct fence_name b)
{
	return a.seqno == b.seqno && a.context == b.context;
}

static inline struct job_ahead *job_of(const struct request_ahead *request)
{
	return (struct job_ahead *)request;
}

static inline struct entity_ahead *entity_of(const struct job_ahead *job)
{
	return job->request.context->entity;
}

/* An entity's jobs run in order, so a later one's run shows that this one's was lost. */
static inline bool ahead_shows_run(const struct request_ahead *job)
{
	return job->context->entity->run_number >= job->number || job->dispatched;
}

/* Whether a completion of the request lies within the look-ahead. */
static inline bool ahead_shows_end(const struct request_ahead *request)
{
	const struct context_ahead *context = request->context;
	uint32_t notified = request->engine->notified;

	if (request->ends || request->job)
		return request->ends;
	return (context->has_end && seqno_reached(context->ended_seqno, request->seqno)) ||
	       (request->global_seqno && notified &&
		seqno_reached(notified, request->global_seqno));
}

/* A context's jobs end in order, so a job whose successor ends first has lost its own end. */
static inline bool ahead_shows_end_lost(const struct request_ahead *request)
{
	return request->job && !request->ends && request->context->ended_number > request->number;
}

#endif
