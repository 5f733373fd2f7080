/* What records point at, and what is known of the trace as a whole. */
#ifndef ACCOUNT_OVERVIEW_H
#define ACCOUNT_OVERVIEW_H

#include "account/losses.h"
#include "account/usage.h"
#include "base/hardware.h"
#include "base/strbuf.h"

/* How many later events are known when an event is accounted for. */
#define LOOKAHEAD_EVENTS CAPACITY(16384)

enum accuracy {
	ACCURACY_UPPER_BOUND,
	ACCURACY_INFERRED,
	ACCURACY_MEASURED,
};

/*
 * What a trace can leave open. account/figures/certainty.c has the figures that each one touches.
 */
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
	DOUBT_NO_READY_TIMES,
	DOUBT_OTHER_PROCESSES,

	/* These are about single requests. */
	DOUBT_LATE_END,
	DOUBT_SHARED_END,
	DOUBT_OUT_OF_ORDER,
	DOUBT_UNSEEN_SIGNALS,
	DOUBT_NO_LAUNCH,
	DOUBT_UNSEEN_START,
	DOUBT_COUNT,
};

#define DOUBT_BIT(doubt) (UINT32_C(1) << (doubt))

_Static_assert(DOUBT_COUNT <= 16, "a request keeps its doubts in 16 bits");

extern const char *const accuracy_names[];

struct device {
	uint16_t index;
	const char *name;
	bool is_named; /* by the trace, and not only after its driver */
	enum accuracy accuracy;
	uint32_t doubts; /* that hold for all its requests */
	bool has_jobs;
	bool is_profiled; /* its requests have starts and ends, but no times of being ready */
	bool shows_ports; /* and so preemptions, coalescing and context saves */
	bool shows_adds, shows_wait_begins, shows_wait_ends;
	bool shows_submits; /* which tell a blocked request from a ready one */
};

/* What to record, in the words of an engine's driver. Each is NULL where it does not apply. */
struct hints {
	const char *loose;    /* when most ends come late */
	const char *unplaced; /* when jobs are not placed on an engine */
	const char *frequency;
	const char *completed_at_dispatch; /* why jobs may be reported done at once */
};

struct engine {
	uint16_t index;		     /* among the overview's engines */
	const struct device *device; /* NULL until the trace names the engine */
	const char *name;	     /* gains its device when a second GPU turns up */
	const char *first_name;	     /* as it was when the engine was first used */
	const char *short_name;	     /* never with its device */
	char *full_name;	     /* always with it */
	const char *class_name;	     /* "vcs" for vcs1 */
	const char *ring;	     /* as the trace spells it */
	const char *class_instance;  /* "2:1", or empty */
	struct hints hints;
	bool is_virtual;  /* it stands for any of several */
	bool outside_gpu; /* its work runs on the CPU, or on an accelerator */
	bool used, ignored, selected;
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
	const struct thread *thread; /* NULL for requests of unknown origin */
	const struct engine *engine;
	uint32_t index; /* among the overview's clients */
	bool selected;
};

/* Which request a record is about. It is the same in all the records of one request. */
struct request_id {
	uint64_t number; /* from 1, in order of appearance */
	uint64_t ctx;	 /* the trace's own number, or an ordinal in place of an address */
	const struct thread *thread;
	const char *name; /* NULL unless the trace gives one; equal names have one address */
	int64_t first_ns, add_ns;
	uint32_t seqno;
	uint32_t slot;	 /* small, and unique among the requests that exist at one time */
	uint16_t device; /* the index of the device within which `ctx` is unique */
	bool selected;	 /* by --comm */
	bool forgotten;	 /* named again long after its record was given, so it gets no other */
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
	const struct device *device;
	const char *engine;
	int64_t busy_ns;
	int64_t unread_ns;  /* in which the engine may have been busy, and that no reading covers */
	int64_t guessed_ns; /* how far off it may be, where readings are cut or missing */
};

/* What reading the input has shown. The texts are lent by whoever read it. */
struct input {
	ARRAY(struct event_total) events;
	ARRAY(struct malformed_line) examples;
	uint64_t malformed_lines, lost_events, cut_offset;
	bool overwritten;    /* ftrace's ring buffers wrapped */
	bool has_wrong_time; /* among the malformed lines */
	bool cut_short;
	const char *kernel;	 /* its release, or NULL */
	const char *unseen_work; /* a sentence on GPU work that no event shows, or NULL */
	struct strbuf add_events, wait_events, end_events; /* that go with those it has */
};

struct event_total {
	const char *name;
	uint64_t count;
};

struct malformed_line {
	uint64_t number;
	const char *text;
};

struct named_time {
	const char *name; /* may be NULL */
	int64_t ns;
};

/* The producer's answer to what a thread was doing. The callback may be NULL, or give NULL. */
struct annotation_source {
	/* The innermost annotation or operator that the thread was in for most of the stretch. */
	const char *(*during)(void *self, const struct thread *thread, struct stretch stretch);
	void *self;
};

/* The trace as a whole. It is final once the last record has been given. */
struct overview {
	const struct selection *selection;
	const struct threads *threads;
	struct window window;
	uint64_t requests;
	struct gpu_usage gpu;
	bool several_gpus, has_frequency, has_switches, has_wakings, has_stacks;
	const char *missing_symbols; /* why some code of late frames has no names; or NULL */
	ARRAY(const struct client *) clients;
	ARRAY(struct counted) counted;
	bool lists_counters; /* also those that stay at 0 */

	bool is_profile; /* of one program, by its own profiler, and no trace of the kernel */
	uint64_t most_requests_in_frame; /* if the producer knows that before any request; or 0 */
	struct annotation_source annotations;
	struct named_time idle_during; /* what the GPU waited for most, in the launching threads */

	struct input input;
	struct loss loss;
	struct losses losses;
	struct disorder disorder;
	uint64_t late_completions; /* that came from beyond the look-ahead */
	uint64_t presumed_busy; /* jobs that observers were shown running, and that never ended */
	struct stuck hung, never_ran;
	uint64_t reset_count;
	struct reset resets[32]; /* the first ones */

	size_t engine_count;
	struct engine engines[MAX_ENGINES];
	struct device devices[MAX_ENGINES];
};

/* Whether the user's name for an engine means this one. */
bool engine_is_called(const struct engine *engine, const char *name);

bool overview_shows_adds(const struct overview *overview);

/* Fills `sorted` with the listed engines, in the order of their names. Returns how many. */
size_t overview_list_engines(const struct overview *overview,
			     const struct engine *sorted[MAX_ENGINES]);

bool overview_is_damaged(const struct overview *overview);

/*
 * People publish the outputs of a run with --comm or --pid, so these tell nothing of other
 * processes, unless as culprits. Returns the thread, or NULL if it must not be named.
 */
static inline const struct thread *overview_disclose(const struct overview *overview,
						     const struct thread *thread)
{
	return !selection_limits_clients(overview->selection) ||
			       (thread && thread->process->has_selected_thread)
		       ? thread
		       : NULL;
}

static inline bool loss_is_widely_suspected(const struct loss *loss)
{
	return loss->suspected_in_window > loss->requests_in_window / 100;
}

/* CPUs' events are out of order by far less. */
static inline bool disorder_has_jump(const struct disorder *disorder)
{
	return disorder->furthest_back_ns > NS_PER_S;
}

static inline bool engine_is_in_gpu(const struct engine *engine)
{
	return !engine->outside_gpu;
}

static inline bool device_shows_ready_times(const struct device *device)
{
	return device->shows_submits && !device->is_profiled;
}

#endif
