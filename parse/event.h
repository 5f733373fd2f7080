/* What every driver and every input format is turned into. */
#ifndef PARSE_EVENT_H
#define PARSE_EVENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/stack.h"
#include "parse/coverage.h"

struct counter_info;
struct driver;
struct event_type;
struct mapping;
struct task;

/* The kinds of a family stand together. Each comment names the member of the event that is set. */
enum event_kind {
	/* The GPU's work, in `gpu`. These name a request and an engine. */
	EVENT_ADD,
	EVENT_SUBMIT,
	EVENT_EXECUTE,	/* dispatched to the engine */
	EVENT_UNSUBMIT, /* taken back from it, to be dispatched again */
	EVENT_IN,
	EVENT_OUT,
	EVENT_RETIRE,
	EVENT_WAIT_BEGIN,
	EVENT_WAIT_END,
	EVENT_RUN, /* a job's submit and dispatch in one */

	EVENT_ACTIVITY, /* part of a request's life that only widens the window */
	EVENT_SIGNAL,	/* the request with this name or handle is done, on whichever device */
	EVENT_NOTIFY,	/* the engine has reached a global seqno */

	/* These name a fence, which may be that of a request. */
	EVENT_FENCE_INIT,
	EVENT_FENCE_WAIT_BEGIN,
	EVENT_FENCE_WAIT_END,

	/* These name a job, and a fence that it must wait for. */
	EVENT_DEPENDENCY, /* which may be signalled already */
	EVENT_BLOCKED,	  /* which is not */

	/* The GPU itself. */
	EVENT_PLACE,	   /* `placement` */
	EVENT_RESET,	   /* `reset` */
	EVENT_UNSEEN_WORK, /* the GPU is being used in a way that no event shows */
	EVENT_FREQUENCY,   /* `frequency` */
	EVENT_COUNTER,	   /* `counter` */

	/* Notes in the trace. */
	EVENT_MARK, /* `mark` */
	EVENT_LOST, /* at an UNKNOWN time, the loss may be anywhere */
	EVENT_MALFORMED,
	EVENT_IGNORED, /* its fields show that it is of no interest */

	/* The display, in `vblank`. */
	EVENT_VBLANK,
	EVENT_VBLANK_QUEUED,	/* from here on, only frames need the events */
	EVENT_VBLANK_DELIVERED, /* because it was queued, or else because a flip is done */

	/* The CPUs. */
	EVENT_SWITCH, /* `cpu_switch` */
	EVENT_WAKING, /* `waking` */
	EVENT_CALL,   /* `call` */

	EVENT_BUFFER_MOVE, /* `buffer_move` */
	EVENT_GAP,	   /* `gap`; a CPU starts to lose its events */

	/* Call chains, in `stack`. */
	EVENT_SAMPLE,	   /* of the task, while it ran */
	EVENT_SLEEP_STACK, /* of a thread's latest sleep */
	EVENT_MAPPING,	   /* `mapping`, which never leaves parse/perf/ */

	EVENT_KINDS
};

_Static_assert(EVENT_KINDS <= 64, "a set of kinds is 64 bits");

#define EVENT_BIT(kind) (UINT64_C(1) << (kind))
#define DISPATCH_EVENTS (EVENT_BIT(EVENT_EXECUTE) | EVENT_BIT(EVENT_IN) | EVENT_BIT(EVENT_RUN))
#define WAIT_BEGIN_EVENTS (EVENT_BIT(EVENT_WAIT_BEGIN) | EVENT_BIT(EVENT_FENCE_WAIT_BEGIN))
#define WAIT_END_EVENTS (EVENT_BIT(EVENT_WAIT_END) | EVENT_BIT(EVENT_FENCE_WAIT_END))
#define DEPENDENCY_EVENTS (EVENT_BIT(EVENT_DEPENDENCY) | EVENT_BIT(EVENT_BLOCKED))

enum event_flag {
	EVENT_DUPLICATE = 1 << 0,   /* a driver's own copy of what the scheduler may report too */
	EVENT_JOB = 1 << 1,	    /* only an end of its own ends this request */
	EVENT_BY_HANDLE = 1 << 2,   /* `handle` names it; `ctx` is opaque and seqnos may skip */
	EVENT_SECOND_PORT = 1 << 3, /* an `in` to the port that waits its turn */
	EVENT_UNFINISHED = 1 << 4,  /* an `out` of a request that has more to do */
	EVENT_ON_RING = 1 << 5,	    /* of a fence or a reset: `engine` and `queue` give its ring */
	EVENT_HARDWARE_CLOCK = 1 << 6, /* a run has `hardware_ns`; an end, `hardware` and `mhz` */
	EVENT_USER_QUEUE = 1 << 7,     /* a signal of work that no other event shows */
	EVENT_BOUNDS_FRAME = 1 << 8,   /* --frames names it */
	EVENT_OF_WINDOW_SYSTEM =
		1 << 9, /* a present call that another of a graphics API may have made */
	/* An event with an origin has one of these, unless the trace does not tell. */
	EVENT_IN_TASK = 1 << 10,
	EVENT_IN_INTERRUPT = 1 << 11,
};

/* By the hardware's clock, of which only the low half is kept. */
struct hardware_times {
	uint32_t start_ns, length_ns; /* the length is 0 if it is unknown */
};

/* Names a request, a job or a fence. The kind and the flags say which of each union is set. */
struct gpu_event {
	union {
		uint64_t ctx;
		uint64_t blocker_handle; /* of a dependency whose job has only a ring and a seqno */
		struct hardware_times hardware;
		uint64_t job_number; /* which account/ notes in a run that it does not use */
	};
	union {
		uint64_t handle;
		struct fence_name blocker; /* of a dependency */
		const char *timeline;	   /* of a fence's signal, if that was asked for; or NULL */
	};
	uint32_t seqno;
	union {
		uint32_t global_seqno; /* of a notify, or of a request that is no job; or 0 */
		uint32_t queue;	       /* of a job, or of a fence on a ring */
		uint32_t hardware_ns;
		uint32_t mhz;
	};
};

#define MAX_WIDTH 8

/* The job that the task has just run from the queue is on these engines. */
struct placement_event {
	uint32_t queue, width;
	uint8_t engines[MAX_WIDTH];
};

struct reset_event {
	const struct event_type *type;
	uint32_t queue;
	bool is_routine; /* it is only the clean-up after a client */
};

struct frequency_event {
	const struct driver *driver; /* whose GPU has the frequency; NULL for no GPU */
	uint32_t mhz;
};

/* A reading of a PMU. */
struct counter_event {
	const struct counter_info *info;
	uint64_t increase; /* since it was last read */
};

struct mark_event {
	char *text; /* in UTF-8; whoever takes the event releases it */
};

#define UNKNOWN_FILE 1

struct vblank_event {
	uint64_t file; /* of the client that is to be told; 0 for the kernel itself */
	uint32_t crtc, sequence;
};

enum task_state {
	TASK_RUNNABLE,
	TASK_SLEEPING,
	TASK_UNINTERRUPTIBLE,
	TASK_STOPPED,
	TASK_EXITED,
};

/* Its tids are the kernel's own, which differ from its task's within a pid namespace. */
struct switch_event {
	const char *previous_comm, *next_comm; /* from catalog_comm() */
	uint32_t previous_tid : 24;	       /* Linux hands out none above 2^22 */
	uint32_t previous_state : 8;	       /* an enum task_state */
	uint32_t next_tid;
};

struct waking_event {
	uint32_t tid;
	uint16_t target_cpu;
};

/* A present call, or any other event that bounds frames. */
struct call_event {
	const struct event_type *type;
};

/* The driver moves a buffer between the memories of the GPU and of the system. */
struct buffer_move_event {
	uint64_t bytes;
};

struct stack_event {
	struct stack *stack; /* may be NULL; whoever takes the event releases it */
	uint32_t tid;	     /* the kernel's own, of the thread that slept */
};

/* Without `added`, the process starts afresh: with its parent's mappings, or with none. */
struct mapping_event {
	struct mapping *added;
	uint32_t pid, parent_pid;
};

struct gap_event {
	int64_t until_ns;
};

struct event {
	int64_t time_ns;
	const struct task *task; /* in which it fired; NULL where that is unknown or says nothing */
	union {
		struct gpu_event gpu;
		struct placement_event placement;
		struct reset_event reset;
		struct frequency_event frequency;
		struct counter_event counter;
		struct mark_event mark;
		struct vblank_event vblank;
		struct switch_event cpu_switch;
		struct waking_event waking;
		struct call_event call;
		struct buffer_move_event buffer_move;
		struct gap_event gap;
		struct stack_event stack;
		struct mapping_event mapping;
	};
	uint32_t flags;
	uint16_t cpu;	/* of an event with an origin; MAX_CPUS if it is unknown */
	uint8_t engine; /* an index into the catalog; 0 if the event names none */
	uint8_t kind;
};

_Static_assert(MAX_ENGINES <= 256, "an engine's index is one byte");
_Static_assert(sizeof(struct event) <= 48, "every event is copied, and thousands are held");

/* Of sched_switch's prev_state. Before Linux 4.14, an idle worker had 0x402. */
static inline enum task_state task_state_of(uint64_t bits)
{
	if (!(bits & 0xff))
		return TASK_RUNNABLE;
	if ((bits & 0x402) == 0x2)
		return TASK_UNINTERRUPTIBLE;
	if (bits & 0xc)
		return TASK_STOPPED;
	return bits & 0x30 ? TASK_EXITED : TASK_SLEEPING;
}

static inline uint16_t cpu_or_unknown(uint32_t cpu)
{
	return (uint16_t)(cpu < MAX_CPUS ? cpu : MAX_CPUS);
}

static inline bool event_has_stack(enum event_kind kind)
{
	return kind == EVENT_SAMPLE || kind == EVENT_SLEEP_STACK;
}

static inline void event_release(const struct event *event)
{
	if (event->kind < EVENT_MARK)
		return;
	if (event->kind == EVENT_MARK)
		free(event->mark.text);
	else if (event_has_stack(event->kind))
		stack_release(event->stack.stack);
	else if (event->kind == EVENT_MAPPING)
		free(event->mapping.added);
}

static inline bool event_is_sleep(const struct event *event)
{
	return event->kind == EVENT_SWITCH && event->cpu_switch.previous_state != TASK_RUNNABLE &&
	       event->cpu_switch.previous_state != TASK_EXITED;
}

/* The event that gives the call chain of a sample or of a sleep. */
static inline struct event event_of_stack(const struct event *owner, struct stack *stack)
{
	bool is_sleep = owner->kind == EVENT_SWITCH;

	return (struct event){ owner->time_ns, owner->task,
			       .stack = { stack, is_sleep ? owner->cpu_switch.previous_tid : 0 },
			       .kind = is_sleep ? EVENT_SLEEP_STACK : EVENT_SAMPLE };
}

static inline bool event_names_request(enum event_kind kind)
{
	return kind <= EVENT_RUN;
}

static inline bool event_names_engine(enum event_kind kind)
{
	return kind <= EVENT_ACTIVITY || kind == EVENT_NOTIFY || kind == EVENT_PLACE;
}

static inline bool event_is_of_gpu(enum event_kind kind)
{
	return kind < EVENT_MARK;
}

static inline bool event_is_of_cpu_scheduler(enum event_kind kind)
{
	return kind == EVENT_SWITCH || kind == EVENT_WAKING;
}

/* For frames, these say on which CPU they fired, and whether in an interrupt. */
static inline bool event_has_origin(enum event_kind kind)
{
	return event_is_of_cpu_scheduler(kind) || kind == EVENT_SIGNAL || kind == EVENT_NOTIFY ||
	       kind == EVENT_VBLANK || kind == EVENT_VBLANK_DELIVERED;
}

/* The look-ahead does not hold these. */
static inline bool event_is_for_frames(enum event_kind kind)
{
	return kind >= EVENT_VBLANK_QUEUED;
}

/* Seqnos wrap at 2^32. */
static inline bool seqno_reached(uint32_t seqno, uint32_t mark)
{
	return seqno - mark < UINT32_C(1) << 31;
}

#define BATCH_EVENTS CAPACITY(2048)

struct batch {
	size_t count;
	bool last;
	bool live;	   /* the input is being written slower than it is read */
	int64_t silent_ns; /* how long ago its last bytes came */
	uint64_t bytes_read;
	/* These are of all the input so far. */
	bool cut_short;
	uint64_t listed_kinds;
	struct coverage coverage;
	struct task *newest_task;
	struct event events[BATCH_EVENTS];
};

#endif
