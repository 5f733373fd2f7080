/* The tracker's working state: each request in flight, and its context, client and engine. */
#ifndef ACCOUNT_TRACK_REQUEST_TRACKED_H
#define ACCOUNT_TRACK_REQUEST_TRACKED_H

#include "account/records.h"
#include "account/track/lookahead/ahead.h"

/* Real requests come nearly in order. Searches stop here, so that nonsense cannot take hours. */
#define MAX_LIST_STEPS 1024

TAILQ_HEAD(request_list, tracked_request);
TAILQ_HEAD(unconfirmed_list, unconfirmed_job);

/* How an engine chooses the request that holds it. See model.h. */
enum model {
	MODEL_ADDS,
	MODEL_FIFO,
	MODEL_PARALLEL,
	MODEL_PORTS,
};

/* Requests are counted by their state (state.c), and by whose they are. */
enum queue {
	QUEUE_NONE,
	QUEUE_BLOCKED,
	QUEUE_RUNNABLE,
	QUEUE_COUNT
};
enum owner {
	OWNER_OTHER,
	OWNER_SELECTED,
	OWNER_NONE,
	OWNER_COUNT
};

struct queue_total {
	uint32_t requests;
	double ns; /* in the window, of the requests that have left */
};

/* Idle time that may yet prove busy (meter.h), by the newest job that could take it. */
struct held_idle {
	struct held_stretch {
		uint64_t serial;
		int64_t ns;
	} * items;
	size_t count, capacity;
};

struct tracked_engine {
	struct engine *engine;
	const struct engine_info *info;
	const struct engine_ahead *ahead;
	uint64_t kinds; /* an EVENT_BIT() for each kind of event that its device has had */
	enum model model;
	bool selected, ignored, shows_submits;
	bool in_gpu;  /* it is selected, and counts towards the whole GPU */
	bool changed; /* its occupant or its queues, since that was last published */

	/* occupancy.c */
	struct tracked_request *occupant, *saving;
	int64_t occupied_ns, occupied_clock_ns, held_ns, longest_save_ns;
	struct queue_total queues[OWNER_COUNT][QUEUE_COUNT];
	uint32_t waiting;
	int64_t state_is_open_ns; /* until then, a new state may correct the last one for observers
				   */

	/* meter.c */
	enum activity activity;
	bool selected_busy, clocked;
	int64_t activity_ns, activity_clock_ns;
	struct unconfirmed_list unconfirmed;
	struct held_idle held_idle[IDLE_CAUSES], held_unclipped;
	struct held_idle empty_in_stalls; /* by the newest job that had stalled */
	int64_t empty_counted_ns;	  /* the total of idle time with no work that is in there */
	uint32_t stalled;

	/* ports.c */
	struct tracked_context *ports[2];

	/* fifo.c */
	struct request_list fifo;
	struct tracked_request *last_requeued;

	/* parallel.c */
	struct request_list running;
	uint32_t selected_running;

	/* requests.c: the place of the last request to complete, and the time at which it did. */
	struct dispatch last_done;

	/* notify.c */
	struct request_list by_global_seqno;
	int64_t notified_ns;
	uint32_t notified;
};

struct tracked_client {
	struct client client;
	struct tracked_engine *engine;
	struct tracked_client *first_of_process; /* on this engine; it has the `held_ns` of all */
	int64_t held_ns;
};

struct tracked_context {
	struct request_list requests;  /* unfinished, oldest first */
	struct tracked_client *client; /* of its latest request */
	uint32_t dispatched, unconfirmed;
	uint32_t first_seqno, done_seqno;
	int64_t done_ns;
	bool begun, has_done;

	/* loss.c */
	bool has_add;
	uint32_t first_add, last_add, missing_adds;
	uint32_t skipped_ids; /* of jobs that are counted as lost, whose runs may still come */
	int64_t last_add_ns;
	uint32_t jobs, completed_at_dispatch;

	/* parallel.c */
	struct tracked_request *running;
	int64_t running_since_ns;

	/* ports.c */
	struct tracked_engine *port_engine;
	struct newest_in {
		struct tracked_request *request; /* NULL once it is finished */
		int64_t time_ns;
		uint32_t seqno;
		bool in_port;
	} newest_in;
};

struct tracked_request {
	const struct request_ahead *ahead;
	struct tracked_context *context;
	struct tracked_engine *engine;
	struct tracked_client *client;

	/* Only state.c writes these. */
	struct queue_total *queues;
	int64_t queued_clock_ns;
	uint8_t state;

	/* Which events it has had. The counts catch up with those of `ahead`. */
	bool dispatched, had_in, second_port;
	uint16_t events, outs, wait_ends;
	int32_t port_entries;
	uint32_t global_seqno;

	bool end_lost;	/* known from its start, so it counts in no queue */
	bool confirmed; /* its end came from beyond the look-ahead */
	bool suspected, merged, in_fifo;
	uint8_t completion;
	uint16_t doubts;
	int64_t submit_ns, start_ns, ready_ns, done_ns, last_event_ns;
	int64_t execute_ns, ctxsave_ns, slice_end_ns, others_held_ns, behind_ns;
	uint32_t preemptions;
	uint32_t stall_serial; /* 0 unless it is stalled */
	struct unconfirmed_job *unconfirmed;
	struct open_wait *waits;
	const struct thread *runner; /* the thread that dispatched a job */

	/* These are not cleared when the request is made. */
	struct request_id id;
	struct blocker blocker; /* only if any_request is wanted */
	TAILQ_ENTRY(tracked_request) context_link, fifo_link, notify_link;
};

static inline bool tracked_engine_has(const struct tracked_engine *engine, enum event_kind kind)
{
	return engine->kinds & EVENT_BIT(kind);
}

/* Whether its engine takes requests in turn, and one that was dispatched later is known to end. */
static inline bool request_is_overtaken(const struct tracked_request *request)
{
	return request->dispatched && !request->engine->ahead->side_by_side &&
	       request->engine->ahead->ended.order > request->ahead->dispatch.order;
}

#endif
