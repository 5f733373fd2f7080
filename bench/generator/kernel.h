/* What sets one simulated kernel apart: how it runs requests, and the tracepoints that show it. */
#ifndef BENCH_GENERATOR_KERNEL_H
#define BENCH_GENERATOR_KERNEL_H

#include "bench/generator/support.h"

/* What happens in the model. A kernel fires any number of tracepoints for each. */
enum step {
	STEP_QUEUE,
	STEP_ADD,
	STEP_ENABLE_SIGNAL,
	STEP_DECLARE_DEPENDENCY,
	STEP_MEET_DEPENDENCY, /* the scheduler's worker comes to it, signalled or not */
	STEP_SUBMIT,
	STEP_EXECUTE,
	STEP_UNSUBMIT,
	STEP_IN,
	STEP_TELL_FIRMWARE,
	STEP_OUT,
	STEP_RUN,
	STEP_START_QUEUE, /* the driver takes the first job of a context */
	STEP_FEED_QUEUE,  /* each later one */
	STEP_SCHEDULED,
	STEP_DONE,
	STEP_CANCEL,
	STEP_RETIRE,
	STEP_WAIT_BEGIN,
	STEP_WAIT_END,
	STEP_FREQUENCY,
	STEP_VBLANK,
	STEP_MARK,
	STEP_SWITCH,
	STEP_WAKING,
	STEP_PRESENT,
	STEP_COUNT,
};

#define STEP_BIT(step) (UINT32_C(1) << (step))

/* Where a field's value comes from. */
enum source {
	FROM_CONSTANT,
	FROM_DETAIL, /* what the step itself adds: a port, a frequency, whether it completed */
	FROM_MARK,
	FROM_OWN_COMM,
	FROM_OWN_TID,
	FROM_OTHER_COMM, /* of the task that is switched to, or woken */
	FROM_OTHER_TID,
	FROM_CLASS,
	FROM_INSTANCE,
	FROM_RING_NUMBER,
	FROM_RING_NAME,
	FROM_RING_ADDRESS,
	FROM_RING_LOAD,
	FROM_CTX,
	FROM_SCHEDULED_CTX,
	FROM_HARDWARE_CTX,
	FROM_SHORT_ID,
	FROM_ENTITY,
	FROM_TIMELINE,
	FROM_PRIORITY,
	FROM_CLIENT_ID,
	FROM_SEQNO,
	FROM_HARDWARE_SEQNO,
	FROM_GLOBAL,
	FROM_JOB_ID,
	FROM_TAIL,
	FROM_FENCE,
	FROM_HARDWARE_FENCE,
	FROM_BLOCKER_CTX,
	FROM_BLOCKER_SEQNO,
	FROM_BLOCKER_FENCE,
	FROM_XE_CLASS,
	FROM_XE_MASK,
	FROM_XE_QUEUE,
};

enum type {
	TYPE_U8,
	TYPE_U16,
	TYPE_U32,
	TYPE_INT,
	TYPE_U64,
	TYPE_HEX,
	TYPE_WIDE_HEX,
	TYPE_POINTER,
	TYPE_TASK_STATE,
	TYPE_STRING
};

union value {
	uint64_t number;
	const char *text;
};

struct field {
	const char *label; /* printed before the value; NULL ends a list */
	const char *name;  /* the member of the kernel's record */
	enum type type;
	enum source source;
	union value constant;
};

/* The last two members of a field. */
#define VALUE(from) .source = (from)
#define CONSTANT(value) .constant.number = (value)
#define TEXT(value) .constant.text = (value)

struct tracepoint {
	enum step step;
	const char *system; /* NULL ends a list */
	const char *name;
	const struct field *fields, *more_fields;
	const char *suffix;
};

enum backend {
	BACKEND_EXECLISTS,
	BACKEND_GUC,
	BACKEND_SCHEDULER,
};

struct kernel {
	const char *name, *summary;
	const struct tracepoint *tracepoints[2];
	uint32_t hidden_steps;
	enum backend backend;
	uint32_t first_ctx; /* differs between drivers, so that their traces can be merged */
	uint32_t seqno_step;
	uint32_t enhance_ring; /* the number of vecs0, where rings have numbers */
	uint32_t ring_depth;   /* jobs that the scheduler gives a ring at once; 0 for any number */
	int64_t longest_retire_ns;
	bool preempts;
	bool rewrites_ports; /* an `in` for each port at every write, rather than for each request
			      */
	bool amd_rings;
	bool numbers_jobs_by_ring;
};

/* Ends with an entry that has no name. The first is the default. */
extern const struct kernel kernels[];

extern const struct tracepoint i915_4_12_tracepoints[], i915_4_18_tracepoints[],
	i915_5_2_tracepoints[], i915_6_1_tracepoints[], i915_probes[], amdgpu_tracepoints[],
	scheduler_5_10_tracepoints[], scheduler_6_12_tracepoints[], scheduler_6_17_tracepoints[],
	xe_tracepoints[];

#endif
