/*
 * All that figures, reports and outputs see of a trace. A producer, such as account.h, gives each
 * record to the observers once, when nothing can change it any more. A record is lent for that
 * call only. The engines, clients and threads that it points at last until the end, but
 * for threads that were only seen on a CPU, which a live run forgets some time after they exit.
 */
#ifndef ACCOUNT_RECORDS_H
#define ACCOUNT_RECORDS_H

#include "account/causes.h"
#include "account/overview.h"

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
	COMPLETION_PROFILE,
	COMPLETION_OUT,
	COMPLETION_RETIRE,
};

enum step_kind {
	STEP_ADD,
	STEP_SUBMIT,
	STEP_EXECUTE,
	STEP_UNSUBMIT,
	STEP_IN,
	STEP_OUT,
	STEP_RETIRE,
	STEP_WAIT_BEGIN,
	STEP_WAIT_END,
	STEP_RUN,
	STEP_SIGNAL,
	STEP_FENCE_WAIT_BEGIN,
	STEP_FENCE_WAIT_END,
	STEP_NOTIFY,
	STEP_END,
};

extern const char *const stage_names[], *const completion_names[], *const idle_names[],
									   *const step_names[];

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
	const struct thread *runner;   /* the worker that gave a job to its engine, or NULL */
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
	const struct thread *thread;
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
	const struct client *client;
	uint64_t ctx; /* with `seqno`, the request that holds a busy engine */
	uint32_t seqno;
	struct queue_depth depth;
	enum activity activity;
	bool selected_busy;
	bool clocked;	   /* that, and the frequency is about it */
	bool lacks_launch; /* of that request, so that it may have been waiting */

	/* records_give_state() sets these. */
	bool was_selected_busy;
	uint32_t busy_engines; /* of the GPU, with selected work, from now on */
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
	const struct thread *thread; /* that wrote the text */
	uint32_t crtc, frame, mhz;
};

/* An event of a request, or a notify. */
struct step {
	enum step_kind kind;
	int64_t time_ns;
	const struct thread *thread;
	const struct request_id *request;  /* NULL for a notify */
	const struct engine *event_engine; /* the one that the event names; NULL for a fence */
	uint32_t global_seqno;
	bool is_in_second_port, is_unfinished;
	bool is_inferred; /* a job's submit, which has no event */
};

enum thread_activity {
	THREAD_UNKNOWN,
	THREAD_RUNNING,
	THREAD_PREEMPTED,
	THREAD_WOKEN,
	/* A wake-up ends each of the rest. */
	THREAD_SLEEPING,
	THREAD_UNINTERRUPTIBLE,
	THREAD_STOPPED,
	THREAD_EXITED,
};

enum waker {
	WAKER_UNKNOWN, /* or an interrupt, for which the task that it ran on is not to blame */
	WAKER_THREAD,
	WAKER_THREAD_OR_INTERRUPT,
	WAKER_VBLANK,
};

/* What a thread does from `start_ns` on. */
struct thread_state {
	int64_t start_ns;
	const struct thread *thread; /* with the name that it has then; NULL until it has run */
	uint32_t waker_tid;	     /* the kernel's own; see threads_kernel_tid() */
	uint32_t since_signal_ns;    /* if a fence's signal led straight to the wake-up; or 0 */
	uint16_t cpu; /* that it runs on, has left or is woken for; MAX_CPUS if it is unknown */
	uint8_t activity, waker;
};

struct thread_change {
	uint32_t tid; /* the kernel's own; 0 for a CPU that falls idle */
	struct thread_state from, to;
};

/* A sample of a running thread, or the stack with which a sleep began at that time. */
struct thread_stack {
	int64_t time_ns;
	uint32_t tid; /* the kernel's own */
	bool is_of_sleep;
	struct stack *stack; /* an observer that keeps it must hold it */
};

/* The producer's answer to where an address lies. Either callback may be NULL, or give NULL. */
struct symbol_source {
	const char *(*function_at)(void *self, const struct location *location);
	char *(*line_at)(void *self, const struct location *location); /* the caller frees it */
	void *self;
};

/* The driver has moved a buffer for a thread. */
struct buffer_move {
	int64_t time_ns;
	const struct thread *thread;
	uint64_t bytes;
};

/* The end of one frame and the start of the next. */
struct boundary {
	enum frame_source source;
	int64_t time_ns;
	const struct thread *thread; /* NULL for a display */
	const char *call;	     /* the present call's name, which is compared by its address */
	bool is_of_window_system;
	bool only_starts; /* a step, as time may pass between the end of one and the next */
	uint32_t crtc;
	uint64_t file; /* of the program that drives the display, which tells two cards apart */
	int64_t refresh_ns; /* of the display that last told; or 0 */
};

/* The frames of one thread or one display. */
struct stream {
	char *name;
	const char *source;
	const struct thread *thread;   /* NULL for a display */
	uint64_t count;		       /* 0 while its frames are live */
	int64_t target_ns, refresh_ns; /* the latter is 0 if it is unknown */
	bool knows_gpu;
	bool may_be_stuck; /* at the trace's end, for long enough to be late */
};

struct frame {
	const struct stream *stream;
	struct stretch when;
	int64_t gpu_ns; /* or UNKNOWN */
	int64_t ns[CAUSE_COUNT];
	bool is_estimate;
	bool crosses_loss; /* so it may be several, whose boundaries were lost */
	bool is_open;	   /* it was stuck when the trace ended */
	bool is_late;
	bool may_be_late;		  /* it is long, but its client may have been idle */
	enum cause cause;		  /* of a late one */
	struct blame blame;		  /* for that cause */
	const struct critical_path *path; /* of the longest late frames, and of live ones */
};

/* Holds only callbacks, each of which is optional. */
struct observer {
	/* These four run ahead of the rest, and are given only if frames are wanted. */
	void (*thread_change)(void *self, const struct thread_change *change);
	void (*thread_stack)(void *self, const struct thread_stack *stack);
	void (*buffer_move)(void *self, const struct buffer_move *move);
	void (*boundary)(void *self, const struct boundary *boundary);
	/* Every event before this time has been accounted for. It is INT64_MAX at the end. */
	void (*progress)(void *self, int64_t time_ns);

	/* These are of every engine and client, and come before the records below. */
	void (*any_begin)(void *self, const struct request_id *request,
			  const struct engine *engine);
	void (*any_slice)(void *self, const struct slice *slice);
	void (*any_request)(void *self, const struct request *request);
	void (*any_wait)(void *self, const struct wait *wait);
	void (*step)(void *self, const struct step *step);
	void (*mark)(void *self, const struct mark *mark);

	/* The rest are of the selected engines. */
	/* In order of their ends, unclipped, and of every client. */
	void (*slice)(void *self, const struct slice *slice);
	/* Of selected clients, after its last slice; also one that never finished. */
	void (*request)(void *self, const struct request *request);
	/* The same again if it has a name, so that traces without names pay nothing for them. */
	void (*named_request)(void *self, const struct request *request);
	void (*wait)(void *self, const struct wait *wait);
	/* In time order and within the window, at whose start every engine is idle and empty. */
	void (*engine_state)(void *self, const struct engine_state *state);
	/* The same, but it may leave out a state that changes only the queues or the request. */
	void (*activity)(void *self, const struct engine_state *state);
	void (*counter)(void *self, const struct counter *counter);
	/* Every engine state, counter and finished request before this time has been given. */
	void (*settled)(void *self, int64_t time_ns);
	/* At the end, stream by stream, since it takes all of them to tell which were late. */
	void (*frame)(void *self, const struct frame *frame);
	/* As soon as it is settled, and judged by the recent frames of its stream. */
	void (*live_frame)(void *self, const struct frame *frame);
	/* Before a live run forgets a stream that has gone. */
	void (*stream_end)(void *self, const struct stream *stream);
};

struct subscription {
	struct observer observer;
	void *self;
};

typedef void any_callback(void);
#define CALLBACKS (sizeof(struct observer) / sizeof(any_callback *))

struct records {
	ARRAY(struct subscription) by_callback[CALLBACKS]; /* the observers that have each */
	bool wants_states;
	struct stretch
		live_frames;  /* from the end of the last that was given, to that of the next */
	int64_t forgotten_ns; /* no thread that had exited by then is needed any more */
	bool is_selected_busy[MAX_ENGINES];
	uint32_t busy_engines;
	struct threads threads;
	struct symbol_source symbols;
	struct overview overview;
};

#define RECORDS_OBSERVERS(records, callback) \
	((records)->by_callback[offsetof(struct observer, callback) / sizeof(any_callback *)])
#define RECORDS_WANTED(records, callback) (RECORDS_OBSERVERS(records, callback).count != 0)
#define RECORDS_GIVE(records, callback, ...)                                                       \
	do {                                                                                       \
		const struct subscription *to = RECORDS_OBSERVERS(records, callback).items;        \
		for (size_t left = RECORDS_OBSERVERS(records, callback).count; left; left--, to++) \
			to->observer.callback(to->self, __VA_ARGS__);                              \
	} while (0)

/* Borrows the selection. */
struct records *records_new(const struct selection *selection);

/* Before the first record. Observers are called in the order in which they were added. */
void records_observe(struct records *records, const struct observer *observer, void *self);

/* These kinds of record are not given by RECORDS_GIVE(), as something is derived from them. */
void records_give_state(struct records *records, struct engine_state *state);
void records_give_mark(struct records *records, const struct mark *mark);

/* Accepts NULL. */
void records_free(struct records *records);

/* Whether a request is one of those that the figures count. */
static inline bool request_counts(const struct request *request)
{
	return request->in_window && request->outcome == OUTCOME_DONE;
}

static inline uint32_t request_doubts(const struct request *request)
{
	return request->doubts | request->engine->doubts;
}

static inline bool completion_is_prompt(enum completion completion)
{
	return completion >= COMPLETION_SIGNAL && completion <= COMPLETION_PROFILE;
}

#endif
