/*
 * All that reports and outputs see of a trace. The tracker hands each record to the observers once,
 * when nothing can change it any more. A record is lent for that call only. The engines, clients
 * and tasks that it points at last as long as the account.
 */
#ifndef ACCOUNT_RECORDS_H
#define ACCOUNT_RECORDS_H

#include "account/usage.h"
#include "account/window.h"
#include "parse/catalog.h"
#include "parse/event.h"

/* How many later events are known when an event is accounted for. */
#define LOOKAHEAD_EVENTS CAPACITY(16384)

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
	OUTCOME_CANCELLED,
};

/* The event that first showed a request to be done. */
enum completion {
	COMPLETION_NONE,
	COMPLETION_SIGNAL,
	COMPLETION_NOTIFY,
	COMPLETION_OUT,
	COMPLETION_RETIRE,
};

/* What a trace can leave open. account/stats/certainty.c has the figures that each one touches. */
enum doubt {
	/* These are about all the requests of an engine. */
	DOUBT_NO_DISPATCHES,
	DOUBT_NO_RUNS,
	DOUBT_NO_DEPENDENCIES, /* also about each job that ran before the first such event */
	DOUBT_FIRMWARE,
	DOUBT_SIDE_BY_SIDE,
	DOUBT_PRIORITIES,
	DOUBT_SOME_CLIENTS,
	DOUBT_SAMPLED_FREQUENCY,

	/* These are about single requests. */
	DOUBT_LATE_END,
	DOUBT_SHARED_END,
	DOUBT_OUT_OF_ORDER,
	DOUBT_UNSEEN_SIGNALS,
	DOUBT_COUNT,
};

#define DOUBT_BIT(doubt) (UINT32_C(1) << (doubt))

extern const char *const accuracy_names[];
extern const char *const stage_names[];
extern const char *const completion_names[];
extern const char *const idle_names[];

struct device {
	uint32_t kinds; /* an EVENT_BIT() for each kind of event seen so far */
	enum accuracy accuracy;
	bool has_jobs;
};

struct engine {
	const struct engine_info *info; /* NULL until an event names the engine */
	const struct device *device;
	const char *name;	/* gains its device when a second GPU turns up */
	const char *first_name; /* as it was when the engine was first used */
	char *full_name;	/* always with its device */
	bool used, selected;
	bool has_frequency; /* the trace's frequency events are about it */
	bool listed;	    /* it belongs in the figures */
	uint32_t doubts;    /* that hold for all its requests */

	/* These are known when the trace has ended. */
	struct engine_usage usage;
	uint64_t completed_at_dispatch;
	uint64_t completed, never_completed; /* in the whole trace */
	uint64_t jobs_left_running, unplaced_jobs;
};

/* One thread's use of one engine. */
struct client {
	const struct task *task; /* NULL for requests of unknown origin */
	const struct engine *engine;
	uint32_t index; /* among the overview's clients */
	bool selected;
};

/* Which request a record is about. It is the same in all the records of one request. */
struct request_id {
	uint64_t number; /* from 1, in order of appearance */
	uint64_t ctx;	 /* the trace's own number, or an ordinal in place of an address */
	const struct task *task;
	int64_t first_ns, add_ns;
	uint32_t seqno;
	uint32_t slot;	 /* small, and unique among the requests that exist at one time */
	uint16_t device; /* the index of the device within which `ctx` is unique */
	bool selected;	 /* by --comm */
	bool forgotten;	 /* named again long after its record was given, so it gets no other */
};

/* The fence that held a request back last. */
struct blocker {
	uint64_t number; /* of its request; 0 if the trace has none */
	struct fence_name fence;
	const char *timeline; /* NULL if it is unknown */
	enum {
		BLOCKER_NONE,
		BLOCKER_NAMED,
		BLOCKER_INFERRED
	} kind;
	bool is_foreign; /* false for a request's fence, even if the trace began after its add */
};

/* A request's last record. Times and stages are UNKNOWN where the events cannot give them. */
struct request {
	const struct request_id *id;
	const struct engine *engine;
	const struct client *client;
	int64_t submit_ns, start_ns, done_ns;
	int64_t ready_ns; /* since when it was last ready and off the engine */
	int64_t last_event_ns, final_ns;
	int64_t stage_ns[STAGE_WAIT];
	int64_t behind_ns; /* how long other clients held the engine while it was ready */
	int64_t preemptions;
	const struct blocker *blocker; /* only for `any_request` */
	enum outcome outcome;
	enum completion completion;
	bool in_window, partial, merged, second_port;
	bool is_drivers; /* the driver's own, such as one that parks the engine */
	uint16_t doubts; /* its own, beside those of its engine */
};

/* An unbroken stretch in which a request held an engine. */
struct slice {
	const struct request_id *request;
	const struct engine *engine;
	const struct client *client;
	int64_t start_ns, end_ns, in_window_ns;
	int64_t ready_ns; /* since when the request had waited for this slice, or UNKNOWN */
	bool ctxsave;
};

struct wait {
	const struct request_id *request;
	const struct engine *engine;
	const struct task *task;
	int64_t start_ns, end_ns;
	bool finished, in_window;
	bool request_in_flight;
};

/* Of the selected clients. */
struct queue_depth {
	uint32_t runnable, queued, waiting;
};

/* What an engine does from `time_ns` on. */
struct engine_state {
	int64_t time_ns;
	const struct engine *engine;
	uint64_t ctx; /* with `seqno`, the request that holds a busy engine */
	uint32_t seqno;
	struct queue_depth depth;
	enum activity activity;
	bool selected_busy;
	bool clocked; /* that, and the frequency is about it */
};

/* The GPU's frequency from `time_ns` on. */
struct counter {
	int64_t time_ns;
	uint32_t mhz;
};

/* Something that happened at one moment, and belongs to no request. */
struct mark {
	enum mark_kind {
		MARK_TEXT,
		MARK_VBLANK,
		MARK_FREQUENCY,
		MARK_LOST_EVENTS,
		MARK_SUSPECTED_LOSS,
		MARK_MALFORMED_LINE,
	} kind;
	int64_t time_ns;
	int64_t since_ns; /* of the last three: events may be missing from here to `time_ns` */
	const char *text;
	const struct task *task; /* that wrote the text */
	uint32_t crtc, frame, mhz;
};

/* An event of a request or a notify, as the trace has it, or a job's inferred submit. */
struct step {
	const struct event *event;
	const struct engine *event_engine; /* the one that the event names; NULL for a fence */
	const struct request_id *request;  /* NULL for a notify */
	const struct engine *engine;	   /* the request's, before the event */
};

/* A virtual request goes to another engine. */
struct move {
	const struct request_id *request;
	const struct engine *engine;
};

/* Holds only callbacks, each of which is optional. */
struct observer {
	/* Events as they are read, before the look-ahead. Those for frames come only here. */
	void (*input)(void *self, const struct event *events, size_t count);
	/* Every event before this time has been accounted for. It is INT64_MAX at the end. */
	void (*progress)(void *self, int64_t time_ns);

	/* These are of every engine and client, and come before the records below. */
	void (*any_begin)(void *self, const struct request_id *request,
			  const struct engine *engine);
	void (*any_slice)(void *self, const struct slice *slice);
	void (*any_request)(void *self, const struct request *request);
	void (*step)(void *self, const struct step *step);
	void (*move)(void *self, const struct move *move);
	void (*mark)(void *self, const struct mark *mark);

	/* The rest are of the selected engines. */
	/* In order of their ends, unclipped, and of every client. */
	void (*slice)(void *self, const struct slice *slice);
	/* Of selected clients, after its last slice; also one that never finished. */
	void (*request)(void *self, const struct request *request);
	void (*wait)(void *self, const struct wait *wait);
	/* In time order and within the window, at whose start every engine is idle and empty. */
	void (*engine_state)(void *self, const struct engine_state *state);
	/* The same, but it may leave out a state with the last one's `activity` and
	 * `selected_busy`. */
	void (*activity)(void *self, const struct engine_state *state);
	void (*counter)(void *self, const struct counter *counter);
	/* Every engine state, counter and finished request before this time has been given. */
	void (*settled)(void *self, int64_t time_ns);
};

/* Events that the trace lacks. The times are those of the last in the window, or 0. */
struct loss {
	uint64_t suspected, suspected_in_window, requests_in_window;
	uint64_t in_stretches; /* of the suspected, those that passed unseen between two others */
	struct stretch common; /* to the times in which each of those did; reversed if none is */
	bool cut_short, lost_in_window, malformed_in_window, lost_at_unknown_time;
	bool lacks_ends;	    /* on some device, nothing is ever seen to end */
	bool user_queues_in_window; /* their work has no events but its signals */
	int64_t last_user_queue_ns; /* of such a signal, in the window or not */
	int64_t last_lost_ns, last_malformed_ns, last_suspected_ns;
	int64_t last_suspected_since_ns; /* when the last suspected loss may have begun */
};

struct disorder {
	uint64_t events, reordered, too_late;
	uint64_t doubled; /* adds that came twice */
	int64_t furthest_back_ns;
	int64_t lone_ns; /* a first or last event that lies very far from the rest, or 0 */
};

/* Requests that were left unfinished for long, and the oldest of them. */
struct stuck {
	uint64_t count;
	const struct engine *engine;
	struct request_id request;
	int64_t age_ns;
	bool charged;
};

/* A driver's report of a timeout or a reset. Without an engine, no job is known for it. */
struct reset {
	const char *event_name;
	int64_t time_ns;
	const struct engine *engine;
	struct request_id request;
};

/* What the hardware counted of an engine, which the trace itself need not name. */
struct counted {
	const struct device_info *device;
	const char *engine;
	int64_t busy_ns;
	int64_t unread_ns;  /* in which the engine may have been busy, and that no reading covers */
	int64_t guessed_ns; /* how far off it may be, where readings are cut or missing */
};

/* The trace as a whole. It is final once the account is finished. */
struct overview {
	const struct selection *selection;
	struct window window;
	uint64_t requests;
	struct gpu_usage gpu;
	bool several_gpus, has_frequency;
	ARRAY(const struct client *) clients;
	const struct map *tasks_by_tid;	 /* the latest of each */
	const struct map *selected_pids; /* of the processes that have a selected thread */
	ARRAY(struct counted) counted;
	bool lists_counters; /* also those that stay at 0 */

	struct loss loss;
	struct disorder disorder;
	uint64_t late_completions; /* that came from beyond the look-ahead */
	uint64_t presumed_busy; /* jobs that observers were shown running, and that never ended */
	struct stuck hung, never_ran;
	struct stuck overdue; /* as old as those when the window ends, though they finish later */
	uint64_t reset_count;
	struct reset resets[32]; /* the first ones */

	size_t engine_count;
	struct engine engines[MAX_ENGINES]; /* by the catalog's index */
};

/* The accuracy that a device's kinds of event allow. */
enum accuracy accuracy_of_kinds(uint32_t kinds);

/* Those that hold for all requests on the device. `driver` may be NULL. */
uint32_t device_doubts(const struct device *device, const struct driver *driver);

/* Whether the user's name for an engine means this one. */
bool engine_is_called(const struct engine *engine, const char *name);

/* Whether any device has events of a kind. */
bool overview_has(const struct overview *overview, enum event_kind kind);

/* Fills `sorted` with the listed engines, in the order of their names. Returns how many. */
size_t overview_list_engines(const struct overview *overview,
			     const struct engine *sorted[MAX_ENGINES]);

/* The name of the task's process where that is known, and else its own. May be NULL. */
const char *overview_client_name(const struct overview *overview, const struct task *task);

/*
 * People publish the outputs of a run with --comm or --pid, so these tell nothing of other
 * processes, unless as culprits. Returns the task, or NULL if it must not be named.
 */
const struct task *overview_disclose(const struct overview *overview, const struct task *task);

bool overview_is_damaged(const struct overview *overview);

static inline bool loss_is_widely_suspected(const struct loss *loss)
{
	return loss->suspected_in_window > loss->requests_in_window / 100;
}

/* CPUs' events are out of order by far less. */
static inline bool disorder_has_jump(const struct disorder *disorder)
{
	return disorder->furthest_back_ns > NS_PER_S;
}

/* Whether a request is one of those that the figures count. */
static inline bool request_counts(const struct request *request)
{
	return request->in_window && request->outcome == OUTCOME_DONE;
}

static inline uint32_t request_doubts(const struct request *request)
{
	return request->doubts | request->engine->doubts;
}

static inline bool engine_is_in_gpu(const struct engine *engine)
{
	return !engine->info->traits.outside_gpu;
}

static inline bool completion_is_prompt(enum completion completion)
{
	return completion == COMPLETION_SIGNAL || completion == COMPLETION_NOTIFY;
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

/* Whether the events show preemptions, coalescing and context saves. */
static inline bool device_shows_ports(const struct device *device)
{
	return device->accuracy == ACCURACY_MEASURED;
}

/* A client is a process where the trace has pids, and otherwise a thread. */
static inline bool tasks_are_one_client(const struct task *a, const struct task *b)
{
	if (a == b || !a || !b)
		return a == b && a;
	return a->pid >= 0 && b->pid >= 0 ? a->pid == b->pid : a->tid == b->tid && a->tid >= 0;
}

static inline const char *task_comm(const struct task *task)
{
	return task ? task->comm : NULL;
}

#endif
