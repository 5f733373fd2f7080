/*
 * What account/ knows of engines, contexts and requests. Outputs may read the fields that come
 * before a struct's "working state".
 *
 * Each event is looked at twice. identify.c sees it first, and notes in `ahead` what is going to
 * happen. Thousands of events later, track.c accounts for it with that knowledge.
 */
#ifndef ACCOUNT_MODEL_H
#define ACCOUNT_MODEL_H

#include <sys/queue.h>

#include "base/units.h"
#include "parse/catalog.h"
#include "parse/event.h"

enum accuracy {
	ACCURACY_UPPER_BOUND,
	ACCURACY_INFERRED,
	ACCURACY_MEASURED,
};

enum stage {
	STAGE_QUEUED,
	STAGE_RUNNABLE,
	STAGE_EXECUTE,
	STAGE_CTXSAVE,
	STAGE_LATENCY,
	STAGE_WAIT, /* not a request's own */
	STAGE_COUNT,
};

enum outcome {
	OUTCOME_DONE,
	OUTCOME_END_LOST,
	OUTCOME_UNFINISHED,
};

enum evidence {
	EVIDENCE_NONE,
	EVIDENCE_SIGNAL,
	EVIDENCE_NOTIFY,
	EVIDENCE_OUT,
	EVIDENCE_RETIRE,
};

enum engine_state {
	STATE_IDLE_EMPTY,
	STATE_IDLE_BLOCKED,
	STATE_IDLE_RUNNABLE,
	STATE_BUSY,
};

#define IDLE_CAUSES STATE_BUSY

extern const char *const accuracy_names[], *const stage_names[], *const evidence_names[],
									 *const idle_names[];

/* An engine at one moment. The counts are of the selected clients, the state of all. */
struct load {
	uint8_t state;
	bool selected_busy;
	uint32_t runnable, queued, waiting;
};

/* What is known of a request when it is over. */
struct result {
	int64_t done_ns;
	int64_t stage_ns[STAGE_WAIT]; /* UNKNOWN where the events cannot give it */
	uint32_t preemptions;
	uint8_t outcome, evidence;
	bool partial, merged;
};

TAILQ_HEAD(request_list, request);

/* Real requests come nearly in order. No search of a list goes further, lest nonsense take hours.
 */
#define MAX_LIST_STEPS 1024

struct device {
	uint32_t kinds; /* an EVENT_BIT() for each kind of event seen so far */
	enum accuracy accuracy;
	bool accounted;
};

struct engine {
	const struct engine_info *info;
	struct device *device;
	const char *name;	/* gains its device when a second GPU turns up */
	const char *first_name; /* as it was when the engine was first used */
	bool selected, listed;
	int64_t instant_jobs; /* reported done as soon as they ran */

	/* Working state. */
	bool used, ignored;
	char *full_name;
	struct context *ports[2];
	struct request_list line;      /* handed over, oldest first, where there are no ports */
	struct request_list numbered;  /* by engine-wide seqno */
	struct request *last_rejoined; /* in the line, or NULL */
	struct request *saving;	       /* done, but still in its port */
	struct request *occupant;
	bool occupant_saves, counts_changed;
	int64_t occupied_ns, held_ns, longest_save_ns;
	uint32_t ready, blocked, selected_ready, selected_blocked, waiting;
	struct {
		int64_t time_ns;
		uint32_t global;
	} notified;
	struct {
		uint64_t last_ended; /* a request's number; 0 if a notify came after it */
		uint64_t ended_turn; /* the latest hand-over that is known to end */
		int64_t ended_turn_ns, in_ns;
		uint32_t notified;
	} ahead;
};

struct context {
	uint64_t number; /* the trace's own, or an ordinal in place of an address */

	/* Working state. */
	const struct device_info *device;
	struct request_list requests; /* unfinished, oldest first */
	struct request *newest_in;
	struct engine *port_engine;
	uint32_t handed, claims;
	uint32_t first_seqno, done_seqno, first_add, last_add, missing_adds;
	int64_t done_ns;
	bool begun, has_done, has_add;
	uint32_t jobs, instant_jobs;
	struct {
		bool has_add, has_end;
		uint32_t last_add, step, ended_seqno;
		uint64_t ended_number;
		struct engine *engine;
		struct request *last_in;
	} ahead;
};

/* One thread's use of one engine. */
struct client {
	const struct task *task; /* NULL for requests of unknown origin */
	struct engine *engine;
	bool selected;
	uint64_t requests;
	int64_t busy_ns;

	/* Working state. */
	int64_t held_ns, latency_ns, behind_ns;
	ARRAY(int64_t) first_executes;
	uint64_t executes;
	int64_t execute_ns, later_longest_ns;
};

enum phase {
	PHASE_NONE,
	PHASE_BLOCKED,
	PHASE_READY,
};

struct request {
	uint64_t number; /* from 1, in order of appearance; 0 for one that was over long before */
	uint32_t slot;	 /* small, and unique among the requests that exist at one time */
	uint32_t seqno;
	struct context *context;
	struct engine *engine;
	struct client *client;
	const struct task *task;
	int64_t first_ns, add_ns, submit_ns, start_ns;
	int64_t ready_ns; /* since when it has been ready and off the engine */
	struct result result;
	bool in_window, second_port;

	/* Working state. */
	bool job, by_handle, seen, over, handed, in_line, had_in, suspected, doomed;
	uint8_t phase;
	int32_t port_entries;
	uint32_t references, global;
	int64_t last_ns, execute_ns, ctxsave_ns, slice_end_ns, others_base_ns, behind_ns;
	TAILQ_ENTRY(request) context_link, line_link, number_link;
	struct claim *claim;
	struct open_wait *waits;
	const struct request *next_added; /* only a hint for the cache: it may be gone */
	struct request *next_name;	  /* or the next spare one */
	const struct device *device;	  /* with `ctx` and `handle`, as its first event gave it */
	uint64_t ctx, handle;
	const struct task *runner;
	struct {
		bool ended, handed, completed_out;
		uint32_t global, outs, wait_ends;
		uint64_t turn;
		int64_t turn_ns, saved_ns, next_in_ns;
	} ahead;
};

/* An unbroken stretch in which a request held an engine. */
struct slice {
	const struct request *request;
	const struct engine *engine;
	int64_t start_ns, end_ns;
	bool ctxsave;
};

struct wait {
	const struct request *request;
	const struct task *task;
	int64_t start_ns, end_ns;
	bool finished, in_window;
};

/* From this time on an engine has this load or, without an engine, the GPU has this frequency. */
struct change {
	int64_t time_ns;
	const struct engine *engine;
	const struct context *context; /* with `seqno`, what holds a busy engine */
	struct load load;
	uint32_t seqno, mhz;
};

/* A duration whose ends may be UNKNOWN. */
static inline int64_t time_between(int64_t start_ns, int64_t end_ns)
{
	return start_ns == UNKNOWN || end_ns == UNKNOWN ? UNKNOWN : max_ns(end_ns - start_ns, 0);
}

static inline bool request_is_open(const struct request *request)
{
	return !request->over && request->result.done_ns == UNKNOWN;
}

/* Whether a concluded request is one of those that the figures count. */
static inline bool request_counts(const struct request *request)
{
	return request->in_window && request->result.outcome == OUTCOME_DONE;
}

/* Only the ports show preemptions. */
static inline int64_t request_preemptions(const struct request *request)
{
	return request->engine->device->accuracy == ACCURACY_MEASURED ? request->result.preemptions
								      : UNKNOWN;
}

static inline bool evidence_is_prompt(enum evidence evidence)
{
	return evidence == EVIDENCE_SIGNAL || evidence == EVIDENCE_NOTIFY;
}

static inline bool device_has(const struct device *device, enum event_kind kind)
{
	return device->kinds & EVENT_BIT(kind);
}

/* Whether the events tell a blocked request from a ready one. */
static inline bool device_shows_submits(const struct device *device)
{
	return device->accuracy != ACCURACY_UPPER_BOUND &&
	       (device_has(device, EVENT_SUBMIT) || device_has(device, EVENT_RUN));
}

static inline const char *task_comm(const struct task *task)
{
	return task ? task->comm : NULL;
}

#endif
