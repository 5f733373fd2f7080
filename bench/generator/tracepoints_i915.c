/* i915's tracepoints in four eras. */
#include "bench/generator/kernel.h"

/* clang-format off */
#define DEVICE { "dev=", "dev", TYPE_U32, CONSTANT(0) }
#define RING { ", ring=", "ring", TYPE_U32, VALUE(FROM_RING_NUMBER) }
#define CLASS { ", engine=", "class", TYPE_U16, VALUE(FROM_CLASS) }
#define INSTANCE { ":", "instance", TYPE_U16, VALUE(FROM_INSTANCE) }
#define HW_ID { ", hw_id=", "hw_id", TYPE_U32, VALUE(FROM_SHORT_ID) }
#define CTX(type) { ", ctx=", "ctx", type, VALUE(FROM_CTX) }
#define SEQNO { ", seqno=", "seqno", TYPE_U32, VALUE(FROM_SEQNO) }
#define GLOBAL(name) { ", global=", name, TYPE_U32, VALUE(FROM_GLOBAL) }
#define PORT { ", port=", "port", TYPE_U32, VALUE(FROM_DETAIL) }
#define BLOCKING { ", blocking=", "blocking", TYPE_U32, CONSTANT(0) }
#define FLAGS(value) { ", flags=", "flags", TYPE_HEX, CONSTANT(value) }
/* clang-format on */

static const struct field name_4_12[] = { DEVICE, RING, CTX(TYPE_U32), SEQNO, { 0 } };
static const struct field name_4_18[] = { DEVICE, HW_ID, RING, CTX(TYPE_U32), SEQNO, { 0 } };
static const struct field name_5_2[] = {
	DEVICE, CLASS, INSTANCE, HW_ID, CTX(TYPE_U64), SEQNO, { 0 }
};
static const struct field name_6_1[] = { DEVICE, CLASS, INSTANCE, CTX(TYPE_U64), SEQNO, { 0 } };

static const struct field queue[] = { FLAGS(0), { 0 } };
static const struct field global[] = { GLOBAL("global"), { 0 } };
static const struct field global_in[] = { GLOBAL("global_seqno"), PORT, { 0 } };
static const struct field global_wait[] = { GLOBAL("global"), BLOCKING, FLAGS(1), { 0 } };
static const struct field wait[] = { FLAGS(1), { 0 } };
static const struct field tail[] = { { ", tail=", "tail", TYPE_U32, VALUE(FROM_TAIL) }, { 0 } };
static const struct field in[] = { { ", prio=", "prio", TYPE_INT, VALUE(FROM_PRIORITY) },
				   PORT,
				   { 0 } };
static const struct field out[] = { { ", completed?=", "completed", TYPE_U32, VALUE(FROM_DETAIL) },
				    { 0 } };
static const struct field frequency[] = { { "new_freq=", "freq", TYPE_U32, VALUE(FROM_DETAIL) },
					  { 0 } };

static const struct field notify[] = {
	DEVICE,
	RING,
	{ ", seqno=", "seqno", TYPE_U32, VALUE(FROM_GLOBAL) },
	{ ", waiters=", "waiters", TYPE_U8, VALUE(FROM_DETAIL) },
	{ 0 },
};

static const struct field driver_by_name[] = { { "driver=", "driver", TYPE_STRING, TEXT("i915") },
					       { 0 } };
static const struct field driver_by_address[] = {
	{ "driver=", "driver", TYPE_STRING, TEXT("0000:00:02.0") }, { 0 }
};

static const struct field pending_fence[] = {
	{ " timeline=", "timeline", TYPE_STRING, VALUE(FROM_TIMELINE) },
	{ " context=", "context", TYPE_U32, VALUE(FROM_CTX) },
	{ " seqno=", "seqno", TYPE_U32, VALUE(FROM_SEQNO) },
	{ 0 },
};

static const struct field signaled_fence[] = {
	{ " timeline=", "timeline", TYPE_STRING, TEXT("signaled") },
	{ " context=", "context", TYPE_U32, VALUE(FROM_CTX) },
	{ " seqno=", "seqno", TYPE_U32, VALUE(FROM_SEQNO) },
	{ 0 },
};

const struct tracepoint i915_4_12_tracepoints[] = {
	{ STEP_QUEUE, "i915", "i915_gem_request_queue", name_4_12, queue, "" },
	{ STEP_ADD, "i915", "i915_gem_request_add", name_4_12, global, "" },
	{ STEP_SUBMIT, "i915", "i915_gem_request_submit", name_4_12, global, "" },
	{ STEP_EXECUTE, "i915", "i915_gem_request_execute", name_4_12, global, "" },
	{ STEP_IN, "i915", "i915_gem_request_in", name_4_12, global_in, "" },
	{ STEP_OUT, "i915", "i915_gem_request_out", name_4_12, global, "" },
	{ STEP_DONE, "i915", "intel_engine_notify", notify, NULL, "" },
	{ STEP_RETIRE, "i915", "i915_gem_request_retire", name_4_12, global, "" },
	{ STEP_WAIT_BEGIN, "i915", "i915_gem_request_wait_begin", name_4_12, global_wait, "" },
	{ STEP_WAIT_END, "i915", "i915_gem_request_wait_end", name_4_12, global, "" },
	{ STEP_FREQUENCY, "i915", "intel_gpu_freq_change", frequency, NULL, "" },
	{ 0 },
};

/* Only those that a distribution's kernel has. */
const struct tracepoint i915_4_18_tracepoints[] = {
	{ STEP_QUEUE, "i915", "i915_request_queue", name_4_18, queue, "" },
	{ STEP_ADD, "i915", "i915_request_add", name_4_18, global, "" },
	{ STEP_DONE, "i915", "intel_engine_notify", notify, NULL, "" },
	{ STEP_RETIRE, "i915", "i915_request_retire", name_4_18, global, "" },
	{ STEP_WAIT_BEGIN, "i915", "i915_request_wait_begin", name_4_18, global_wait, "" },
	{ STEP_WAIT_END, "i915", "i915_request_wait_end", name_4_18, global, "" },
	{ STEP_FREQUENCY, "i915", "intel_gpu_freq_change", frequency, NULL, "" },
	{ 0 },
};

const struct tracepoint i915_5_2_tracepoints[] = {
	{ STEP_QUEUE, "i915", "i915_request_queue", name_5_2, queue, "" },
	{ STEP_ADD, "i915", "i915_request_add", name_5_2, NULL, "" },
	{ STEP_ENABLE_SIGNAL, "dma_fence", "dma_fence_enable_signal", driver_by_name, pending_fence,
	  "" },
	{ STEP_SUBMIT, "i915", "i915_request_submit", name_5_2, NULL, "" },
	{ STEP_EXECUTE, "i915", "i915_request_execute", name_5_2, NULL, "" },
	{ STEP_IN, "i915", "i915_request_in", name_5_2, in, "" },
	{ STEP_OUT, "i915", "i915_request_out", name_5_2, out, "" },
	{ STEP_DONE, "dma_fence", "dma_fence_signaled", driver_by_name, signaled_fence, "" },
	{ STEP_RETIRE, "i915", "i915_request_retire", name_5_2, NULL, "" },
	{ STEP_WAIT_BEGIN, "i915", "i915_request_wait_begin", name_5_2, wait, "" },
	{ STEP_WAIT_END, "i915", "i915_request_wait_end", name_5_2, NULL, "" },
	{ STEP_FREQUENCY, "i915", "intel_gpu_freq_change", frequency, NULL, "" },
	{ 0 },
};

const struct tracepoint i915_6_1_tracepoints[] = {
	{ STEP_QUEUE, "i915", "i915_request_queue", name_6_1, queue, "" },
	{ STEP_ADD, "i915", "i915_request_add", name_6_1, tail, "" },
	{ STEP_ENABLE_SIGNAL, "dma_fence", "dma_fence_enable_signal", driver_by_address,
	  pending_fence, "" },
	{ STEP_SUBMIT, "i915", "i915_request_submit", name_6_1, tail, "" },
	{ STEP_EXECUTE, "i915", "i915_request_execute", name_6_1, tail, "" },
	{ STEP_IN, "i915", "i915_request_in", name_6_1, in, "" },
	{ STEP_TELL_FIRMWARE, "i915", "i915_request_guc_submit", name_6_1, tail, "" },
	{ STEP_OUT, "i915", "i915_request_out", name_6_1, out, "" },
	{ STEP_DONE, "dma_fence", "dma_fence_signaled", driver_by_address, signaled_fence, "" },
	{ STEP_RETIRE, "i915", "i915_request_retire", name_6_1, tail, "" },
	{ STEP_WAIT_BEGIN, "i915", "i915_request_wait_begin", name_6_1, wait, "" },
	{ STEP_WAIT_END, "i915", "i915_request_wait_end", name_6_1, tail, "" },
	{ 0 },
};

static const struct field probed[] = {
	{ "(ffffffffc0a01230) dev=", "dev", TYPE_U32, CONSTANT(0) },
	{ " class=", "class", TYPE_U16, VALUE(FROM_CLASS) },
	{ " instance=", "instance", TYPE_U16, VALUE(FROM_INSTANCE) },
	{ " ctx=", "ctx", TYPE_U64, VALUE(FROM_CTX) },
	{ " seqno=", "seqno", TYPE_U64, VALUE(FROM_SEQNO) },
	{ 0 },
};

/* A distribution's kernel. */
const struct tracepoint i915_probes[] = {
	{ STEP_ADD, "i915", "i915_request_add", name_6_1, tail, "" },
	{ STEP_SUBMIT, "trace2stats_700", "i915_request_submit", probed, NULL, "" },
	{ STEP_EXECUTE, "trace2stats_700", "i915_request_execute", probed, NULL, "" },
	{ STEP_UNSUBMIT, "trace2stats_700", "i915_request_unsubmit", probed, NULL, "" },
	{ STEP_DONE, "dma_fence", "dma_fence_signaled", driver_by_address, signaled_fence, "" },
	{ STEP_RETIRE, "i915", "i915_request_retire", name_6_1, tail, "" },
	{ STEP_WAIT_BEGIN, "i915", "i915_request_wait_begin", name_6_1, wait, "" },
	{ STEP_WAIT_END, "i915", "i915_request_wait_end", name_6_1, tail, "" },
	{ 0 },
};
