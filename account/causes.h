/* What the time of a frame or a request is spent on, and who is to blame for it. */
#ifndef ACCOUNT_CAUSES_H
#define ACCOUNT_CAUSES_H

#include "account/threads.h"
#include "base/stack.h"

enum culprit_kind {
	NO_CULPRIT,
	A_REQUEST, /* or a fence */
	A_THREAD,
};

/*
 * Each has its name, its kind of culprit, its place in a sentence, and its meaning. The page is
 * given the same table. The order is that of the columns of --frames-csv.
 */
/* clang-format off */
#define CAUSES(X) \
	X(GPU, "gpu", A_REQUEST, "its own GPU work", "Its own client's work executes") \
	X(GPU_CONTENTION, "gpu_contention", A_REQUEST, "the GPU work of others", \
	  "It is ready, and another client holds the engine") \
	X(DEPENDENCY, "dependency", A_REQUEST, "waiting for the results of others", \
	  "It waits for another client's result, or for a foreign fence") \
	X(CPU_CONTENTION, "cpu_contention", A_THREAD, "waiting for a CPU", \
	  "A thread on the critical path is runnable, but on no CPU") \
	X(DRIVER, "driver", A_THREAD, "the driver's delays", "It is ready, and the engine is idle") \
	X(CPU, "cpu", A_THREAD, "work or spinning on a CPU", "A thread on the critical path is on a CPU") \
	X(SLEEP, "sleep", A_THREAD, "sleep, with no GPU work pending", \
	  "A thread on the critical path sleeps, with no GPU work pending") \
	X(OUTSIDE_GPU, "outside_gpu", NO_CULPRIT, "time outside the GPU", \
	  "No GPU work is pending, and the trace does not show the CPU") \
	X(UNKNOWN, "unknown", NO_CULPRIT, "what the trace cannot tell", "The trace cannot tell") \
	X(KERNEL_WAIT, "kernel_wait", A_THREAD, "waiting in the kernel", \
	  "A thread on the critical path sleeps uninterruptibly, as for a disk") \
	X(STOPPED, "stopped", A_THREAD, "being stopped", \
	  "A thread on the critical path is stopped by a signal or a debugger") \
	X(DISPLAY, "display", NO_CULPRIT, "waiting for the display", \
	  "The work is done, and its vblank or its flip has not come")

#define CAUSE_ID(id, ...) CAUSE_##id,
enum cause { CAUSES(CAUSE_ID) CAUSE_COUNT };
/* clang-format on */

extern const enum culprit_kind cause_culprits[];
extern const char *const cause_names[], *const cause_phrases[], *const cause_meanings[];

struct engine;

/* A request, a foreign fence, or a thread on a CPU. */
struct culprit {
	const struct thread *thread; /* NULL for a fence, or if it is unknown */
	const char *timeline;	     /* of a fence; may be NULL */
	const struct engine *engine; /* NULL unless it is a request */
	uint64_t ctx;		     /* of a request or a fence */
	uint32_t seqno, cpu;
};

/* A client's part in a cause, with the request that had most of it. */
struct blame {
	struct culprit culprit;
	int64_t ns, request_ns; /* 0 if there is none */
};

/* Some time of a thread in one cause and with one stack. */
struct stack_time {
	enum cause cause;
	const struct thread *thread; /* may be NULL */
	struct stack *stack;	     /* NULL if it is unknown */
	int64_t ns;
	int64_t unsampled_ns; /* of the time without a stack, what no sample stands for */
	uint32_t samples;     /* 0 for a sleep */
};

struct profile {
	struct stack_time *items;
	size_t count, capacity;
};

/* Where a thread spent `whole_ns`. Each name is NULL unless it has much of that time. */
struct code {
	const char *function, *library;
	const char *callee; /* of the C library, in which it slept somewhere below that function */
	const char *kernel_activity;
	int64_t ns;	   /* in the function, or without one in the library */
	int64_t kernel_ns; /* in that activity */
	int64_t whole_ns;
	const struct location *hottest; /* within the function */
	bool is_estimate;		/* as there are few samples */
};

#define MAX_WAITERS 6
#define MAX_PATH_LINKS 12

/* Some time on a frame's critical path, which other links may have interrupted. */
struct path_link {
	int64_t start_ns, ns;
	enum cause cause;
	struct culprit culprit;
	struct culprit delayed; /* for the driver, the request that it held back */
	/* From the frame's thread on, each waited for the next. A long chain lacks its middle. */
	const struct thread *waiters[MAX_WAITERS];
	size_t waiter_count;
	const char *function, *library; /* of its thread, in all of the frame; may be NULL */
};

/* The request or the fence that the link is about, or NULL. */
static inline const struct culprit *path_link_request(const struct path_link *link)
{
	if (cause_culprits[link->cause] == A_REQUEST)
		return &link->culprit;
	return link->delayed.engine ? &link->delayed : NULL;
}

/* The main links of a frame, in the order of time, and what else the trace shows of it. */
struct critical_path {
	struct path_link links[MAX_PATH_LINKS];
	size_t count;
	uint32_t mhz, usual_mhz;     /* while its GPU work ran; 0 unless the first is far lower */
	uint64_t moves, moved_bytes; /* of its client's buffers; 0 unless that is unusual */
	uint32_t idle_cpu;
	int64_t idle_cpu_ns;	/* in which a thread waited for that CPU; 0 unless it is long */
	struct profile profile; /* empty unless the trace has stacks, or an output wants it */
	struct code code;	/* of the frame's culprit */
	char *source_line;	/* of that code's hottest frame, or NULL */
};

/* A client's or a thread's name, or a timeline. May be NULL. */
const char *culprit_name(enum cause cause, const struct culprit *culprit);

#endif
