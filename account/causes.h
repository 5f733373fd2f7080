/* What the time of a frame or a request is spent on, and who is to blame for it. */
#ifndef ACCOUNT_CAUSES_H
#define ACCOUNT_CAUSES_H

#include "account/threads.h"

/* Each has its name, its place in a sentence, and its meaning. The page is given the same table. */
/* clang-format off */
#define CAUSES(X) \
	X(GPU, "gpu", "its own GPU work", "Its own client's work executes") \
	X(GPU_CONTENTION, "gpu_contention", "the GPU work of others", \
	  "It is ready, and another client holds the engine") \
	X(DEPENDENCY, "dependency", "waiting for the results of others", \
	  "It waits for another client's result, or for a foreign fence") \
	X(CPU_CONTENTION, "cpu_contention", "waiting for a CPU", "The thread is runnable, but on no CPU") \
	X(DRIVER, "driver", "the driver's delays", "It is ready, and the engine is idle") \
	X(CPU, "cpu", "its own work or spinning on a CPU", "The thread is on a CPU") \
	X(SLEEP, "sleep", "sleep, with no GPU work pending", "The thread sleeps, with no GPU work pending") \
	X(OUTSIDE_GPU, "outside_gpu", "time outside the GPU", \
	  "No GPU work is pending, and the trace does not show the CPU") \
	X(UNKNOWN, "unknown", "what the trace cannot tell", "The trace cannot tell")

#define CAUSE_ID(id, ...) CAUSE_##id,
enum cause { CAUSES(CAUSE_ID) CAUSE_COUNT };
/* clang-format on */

/* The causes before this one have a culprit. */
#define CAUSES_WITH_CULPRIT CAUSE_DRIVER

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

/* A client's or a thread's name, or a timeline. May be NULL. */
const char *culprit_name(enum cause cause, const struct culprit *culprit);

#endif
