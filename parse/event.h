/* What every driver and every input format is turned into. */
#ifndef PARSE_EVENT_H
#define PARSE_EVENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"
#include "parse/coverage.h"

struct counter_info;
struct driver;
struct event_type;
struct task;

enum event_kind {
	/* These name a request and an engine. */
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
	EVENT_PLACE,	/* the job that this task just ran from the queue is on this engine */

	/* These name a fence, which may be that of a request. */
	EVENT_FENCE_INIT,
	EVENT_FENCE_WAIT_BEGIN,
	EVENT_FENCE_WAIT_END,

	/* These name a job, and a fence that it must wait for. */
	EVENT_DEPENDENCY, /* which may be signalled already */
	EVENT_BLOCKED,	  /* which is not */

	/* These belong to no request. */
	EVENT_RESET,
	EVENT_UNSEEN_WORK, /* the GPU is being used in a way that no event shows */
	EVENT_FREQUENCY,
	EVENT_COUNTER, /* a reading of a PMU */
	EVENT_VBLANK,
	EVENT_MARK,
	EVENT_LOST, /* at an UNKNOWN time, the loss may be anywhere */
	EVENT_MALFORMED,

	/* Only frames need these, and the look-ahead does not hold them. */
	EVENT_SWITCH,
	EVENT_WAKING,
	EVENT_CALL, /* a present call, or just any event */
	EVENT_VBLANK_QUEUED,
	EVENT_VBLANK_DELIVERED, /* because it was queued, or else because a flip is done */
};

_Static_assert(EVENT_VBLANK_DELIVERED < 32, "a set of kinds is 32 bits");

#define EVENT_BIT(kind) (UINT32_C(1) << (kind))
#define DISPATCH_EVENTS (EVENT_BIT(EVENT_EXECUTE) | EVENT_BIT(EVENT_IN) | EVENT_BIT(EVENT_RUN))
#define WAIT_BEGIN_EVENTS (EVENT_BIT(EVENT_WAIT_BEGIN) | EVENT_BIT(EVENT_FENCE_WAIT_BEGIN))
#define WAIT_END_EVENTS (EVENT_BIT(EVENT_WAIT_END) | EVENT_BIT(EVENT_FENCE_WAIT_END))
#define DEPENDENCY_EVENTS (EVENT_BIT(EVENT_DEPENDENCY) | EVENT_BIT(EVENT_BLOCKED))

enum event_flag {
	EVENT_SECOND_PORT = 1 << 0,
	EVENT_UNFINISHED = 1 << 1, /* an `out` or a switch of what has more to do */
	EVENT_JOB = 1 << 2,	   /* only an end of its own ends this request */
	EVENT_BY_HANDLE = 1 << 3,  /* `handle` names it; `ctx` is opaque and seqnos may skip */
	EVENT_ON_RING = 1 << 4,	   /* of a fence or a reset: `engine` and `queue` give its ring */
	EVENT_DUPLICATE = 1 << 5,  /* a driver's own copy of what the scheduler may report too */
	EVENT_HARDWARE_CLOCK = 1 << 6, /* a run has `hardware_ns`; an end, `hardware` and `mhz` */
	EVENT_BOUNDS_FRAME = 1 << 7,   /* --frames names it */

	/* Events that name no port use its bit for these. */
	EVENT_ROUTINE = EVENT_SECOND_PORT,    /* a reset that is only the clean-up after a client */
	EVENT_USER_QUEUE = EVENT_SECOND_PORT, /* a signal of work that no other event shows */
};

/* By the hardware's clock, of which only the low half is kept. */
struct hardware_times {
	uint32_t start_ns, length_ns; /* the length is 0 if it is unknown */
};

#define MAX_WIDTH 8

struct event {
	int64_t time_ns;
	union {
		uint64_t ctx;
		uint64_t blocker_handle; /* of a dependency whose job has only a ring and a seqno */
		uint64_t increase;	 /* of a counter, since it was last read */
		struct hardware_times hardware;
		uint64_t job_number; /* which account/ notes in a run that it does not use */
	};
	union {
		uint64_t handle;
		struct fence_name blocker;
		uint8_t engines[MAX_WIDTH];    /* all of a placement, which has `width` of them */
		const struct event_type *type; /* of a reset or a call */
		const struct driver *driver;   /* whose GPU has the frequency; NULL for no GPU */
		const char *timeline; /* of a fence's signal, if that was asked for; or NULL */
		const struct counter_info *counter;
		char *text; /* of a mark, in UTF-8; whoever takes the event releases it */
	};
	const struct task *task; /* NULL where it is unknown or says nothing */
	union {
		uint32_t seqno;
		uint32_t width;
		uint32_t previous_tid; /* of a switch */
	};
	union {
		uint32_t value;	       /* as it is decoded */
		uint32_t global_seqno; /* of a notify, or of a request that is no job; or 0 */
		uint32_t queue;	       /* of a job or a placement */
		uint32_t mhz;
		uint32_t hardware_ns;
		uint32_t tid;  /* that is switched to, or woken */
		uint32_t crtc; /* of a vblank, whose `seqno` is the frame */
	};
	union {
		uint16_t engine; /* an index into the catalog */
		uint16_t cpu;	 /* of a switch or a wake-up; MAX_CPUS if it is unknown */
	};
	uint8_t kind;
	uint8_t flags;
};

/* A task that is switched out with none of these in its state was preempted. */
#define SLEEPING_STATES 0xff

#define COMM_BYTES 16

/* A switch has the name of its next task in the place of `ctx` and `handle`. */
static inline const char *event_comm(const struct event *event)
{
	return (const char *)event + offsetof(struct event, ctx);
}

static inline void event_set_comm(struct event *event, struct span comm)
{
	span_copy_to((char *)event_comm(event), COMM_BYTES, comm);
}

static inline void event_set_cpu(struct event *event, uint32_t cpu)
{
	event->cpu = (uint16_t)(cpu < MAX_CPUS ? cpu : MAX_CPUS);
}

static inline bool event_is_for_frames(enum event_kind kind)
{
	return kind >= EVENT_SWITCH;
}

static inline void event_release(const struct event *event)
{
	if (event->kind == EVENT_MARK)
		free(event->text);
}

static inline bool event_names_request(enum event_kind kind)
{
	return kind <= EVENT_RUN;
}

static inline bool event_names_engine(enum event_kind kind)
{
	return kind <= EVENT_PLACE && kind != EVENT_SIGNAL;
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
	uint32_t listed_kinds;
	struct coverage coverage;
	struct task *newest_task;
	struct event events[BATCH_EVENTS];
};

#endif
