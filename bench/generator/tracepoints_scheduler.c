/* The tracepoints of the DRM scheduler, and those of amdgpu and Xe, which sit on top of it. */
#include "bench/generator/kernel.h"

/* clang-format off */
#define SCHEDULER_FENCE { "driver=", "driver", TYPE_STRING, TEXT("drm_sched") }
#define FENCE_CONTEXT(from) { " context=", "context", TYPE_U32, VALUE(from) }
#define FENCE_SEQNO { " seqno=", "seqno", TYPE_U32, VALUE(FROM_SEQNO) }
#define ENTITY { "entity=", "entity", TYPE_POINTER, VALUE(FROM_ENTITY) }
#define FENCE(label) { label, "fence", TYPE_POINTER, VALUE(FROM_FENCE) }
#define JOB_COUNT { ", job count:", "job_count", TYPE_U32, CONSTANT(0) }
#define HW_JOB_COUNT { ", hw job count:", "hw_job_count", TYPE_INT, VALUE(FROM_RING_LOAD) }
#define XE_DEVICE { "dev=", "dev", TYPE_STRING, TEXT("0000:00:02.0") }
/* clang-format on */

static const struct field ring_fence[] = {
	SCHEDULER_FENCE, { " timeline=", "timeline", TYPE_STRING, VALUE(FROM_RING_NAME) }, { 0 }
};
static const struct field queue_fence[] = {
	SCHEDULER_FENCE, { " timeline=", "timeline", TYPE_STRING, VALUE(FROM_XE_QUEUE) }, { 0 }
};
static const struct field scheduled[] = { FENCE_CONTEXT(FROM_SCHEDULED_CTX), FENCE_SEQNO, { 0 } };
static const struct field finished[] = { FENCE_CONTEXT(FROM_CTX), FENCE_SEQNO, { 0 } };
static const struct field fence_address[] = { FENCE("fence="), { 0 } };

static const struct field amdgpu_job[] = {
	{ "sched_job=", "sched_job_id", TYPE_U64, VALUE(FROM_JOB_ID) },
	{ ", timeline=", "timeline", TYPE_STRING, VALUE(FROM_RING_NAME) },
	{ ", context=", "context", TYPE_U32, VALUE(FROM_CTX) },
	{ ", seqno=", "seqno", TYPE_U32, VALUE(FROM_SEQNO) },
	{ ", ring_name=", "ring", TYPE_STRING, VALUE(FROM_RING_NAME) },
	{ ", num_ibs=", "num_ibs", TYPE_U32, CONSTANT(1) },
	{ 0 },
};

static const struct field ring_job[] = {
	ENTITY,
	{ ", id=", "id", TYPE_U64, VALUE(FROM_JOB_ID) },
	FENCE(", fence="),
	{ ", ring=", "name", TYPE_STRING, VALUE(FROM_RING_NAME) },
	JOB_COUNT,
	HW_JOB_COUNT,
	{ 0 },
};

static const struct field old_ring_job[] = {
	ENTITY,
	{ ", id=", "id", TYPE_U64, VALUE(FROM_JOB_ID) },
	FENCE(", fence="),
	{ ", ring=", "name", TYPE_POINTER, VALUE(FROM_RING_ADDRESS) },
	JOB_COUNT,
	HW_JOB_COUNT,
	{ 0 },
};

/* Each queue has its own scheduler, so a job's id counts the jobs of its queue. */
static const struct field queue_job[] = {
	ENTITY,
	{ ", id=", "id", TYPE_U64, VALUE(FROM_SEQNO) },
	FENCE(", fence="),
	{ ", ring=", "name", TYPE_STRING, VALUE(FROM_XE_QUEUE) },
	JOB_COUNT,
	HW_JOB_COUNT,
	{ 0 },
};

static const struct field named_job[] = {
	{ "dev=", "dev", TYPE_STRING, TEXT("0000:03:00.0") },
	{ ", fence=", "fence_context", TYPE_U64, VALUE(FROM_CTX) },
	{ ":", "fence_seqno", TYPE_U64, VALUE(FROM_SEQNO) },
	{ ", ring=", "name", TYPE_STRING, VALUE(FROM_RING_NAME) },
	JOB_COUNT,
	HW_JOB_COUNT,
	{ ", client_id:", "client_id", TYPE_U64, VALUE(FROM_CLIENT_ID) },
	{ 0 },
};

static const struct field fence_name[] = {
	{ "fence=", "fence_context", TYPE_U64, VALUE(FROM_CTX) },
	{ ":", "fence_seqno", TYPE_U64, VALUE(FROM_SEQNO) },
	{ 0 },
};

static const struct field ring_waiter[] = {
	{ "job ring=", "name", TYPE_STRING, VALUE(FROM_RING_NAME) },
	{ ", id=", "id", TYPE_U64, VALUE(FROM_JOB_ID) },
	{ 0 },
};

static const struct field queue_waiter[] = {
	{ "job ring=", "name", TYPE_STRING, VALUE(FROM_XE_QUEUE) },
	{ ", id=", "id", TYPE_U64, VALUE(FROM_SEQNO) },
	{ 0 },
};

static const struct field blocker[] = {
	{ ", depends fence=", "fence", TYPE_POINTER, VALUE(FROM_BLOCKER_FENCE) },
	{ ", context=", "ctx", TYPE_U64, VALUE(FROM_BLOCKER_CTX) },
	{ ", seq=", "seqno", TYPE_U32, VALUE(FROM_BLOCKER_SEQNO) },
	{ 0 },
};

static const struct field named_blocker[] = {
	{ " depends on fence=", "ctx", TYPE_U64, VALUE(FROM_BLOCKER_CTX) },
	{ ":", "seqno", TYPE_U64, VALUE(FROM_BLOCKER_SEQNO) },
	{ 0 },
};

static const struct field xe_job[] = {
	XE_DEVICE,
	{ ", fence=", "fence", TYPE_POINTER, VALUE(FROM_HARDWARE_FENCE) },
	{ ", seqno=", "seqno", TYPE_U32, VALUE(FROM_HARDWARE_SEQNO) },
	{ ", lrc_seqno=", "lrc_seqno", TYPE_U32, VALUE(FROM_HARDWARE_SEQNO) },
	{ ", guc_id=", "guc_id", TYPE_U16, VALUE(FROM_SHORT_ID) },
	{ ", batch_addr=", "batch_addr", TYPE_WIDE_HEX, CONSTANT(0x1a0000) },
	{ ", guc_state=", "guc_state", TYPE_HEX, CONSTANT(3) },
	{ ", flags=", "flags", TYPE_HEX, CONSTANT(0) },
	{ ", error=", "error", TYPE_INT, CONSTANT(0) },
	{ 0 },
};

static const struct field xe_queue[] = {
	XE_DEVICE,
	{ ", ", "class", TYPE_INT, VALUE(FROM_XE_CLASS) },
	{ ":", "logical_mask", TYPE_HEX, VALUE(FROM_XE_MASK) },
	{ ", gt=", "gt_id", TYPE_U8, CONSTANT(0) },
	{ ", width=", "width", TYPE_U16, CONSTANT(1) },
	{ ", guc_id=", "guc_id", TYPE_U16, VALUE(FROM_SHORT_ID) },
	{ ", guc_state=", "guc_state", TYPE_HEX, CONSTANT(3) },
	{ ", flags=", "flags", TYPE_HEX, CONSTANT(0) },
	{ 0 },
};

static const struct field xe_fence[] = {
	XE_DEVICE,
	{ ", ctx=", "ctx", TYPE_WIDE_HEX, VALUE(FROM_HARDWARE_CTX) },
	{ ", fence=", "fence", TYPE_POINTER, VALUE(FROM_HARDWARE_FENCE) },
	{ ", seqno=", "seqno", TYPE_U32, VALUE(FROM_HARDWARE_SEQNO) },
	{ 0 },
};

const struct tracepoint amdgpu_tracepoints[] = {
	{ STEP_QUEUE, "amdgpu", "amdgpu_cs_ioctl", amdgpu_job, NULL, "" },
	{ STEP_START_QUEUE, "amdgpu", "amdgpu_sched_run_job", amdgpu_job, NULL, "" },
	{ STEP_FEED_QUEUE, "amdgpu", "amdgpu_sched_run_job", amdgpu_job, NULL, "" },
	{ STEP_SCHEDULED, "dma_fence", "dma_fence_signaled", ring_fence, scheduled, "" },
	{ STEP_DONE, "dma_fence", "dma_fence_signaled", ring_fence, finished, "" },
	{ STEP_CANCEL, "dma_fence", "dma_fence_signaled", ring_fence, finished, "" },
	{ STEP_WAIT_BEGIN, "dma_fence", "dma_fence_wait_start", ring_fence, finished, "" },
	{ STEP_WAIT_END, "dma_fence", "dma_fence_wait_end", ring_fence, finished, "" },
	{ 0 },
};

const struct tracepoint scheduler_5_10_tracepoints[] = {
	{ STEP_ADD, "gpu_scheduler", "drm_sched_job", old_ring_job, NULL, "" },
	{ STEP_RUN, "gpu_scheduler", "drm_run_job", old_ring_job, NULL, "" },
	{ STEP_DONE, "gpu_scheduler", "drm_sched_process_job", fence_address, NULL, " signaled" },
	{ 0 },
};

const struct tracepoint scheduler_6_12_tracepoints[] = {
	{ STEP_ADD, "gpu_scheduler", "drm_sched_job", ring_job, NULL, "" },
	{ STEP_MEET_DEPENDENCY, "gpu_scheduler", "drm_sched_job_wait_dep", ring_waiter, blocker,
	  "" },
	{ STEP_RUN, "gpu_scheduler", "drm_run_job", ring_job, NULL, "" },
	{ STEP_DONE, "gpu_scheduler", "drm_sched_process_job", fence_address, NULL, " signaled" },
	{ 0 },
};

const struct tracepoint scheduler_6_17_tracepoints[] = {
	{ STEP_ADD, "gpu_scheduler", "drm_sched_job_queue", named_job, NULL, "" },
	{ STEP_DECLARE_DEPENDENCY, "gpu_scheduler", "drm_sched_job_add_dep", fence_name,
	  named_blocker, "" },
	{ STEP_RUN, "gpu_scheduler", "drm_sched_job_run", named_job, NULL, "" },
	{ STEP_SCHEDULED, "dma_fence", "dma_fence_signaled", ring_fence, scheduled, "" },
	{ STEP_DONE, "gpu_scheduler", "drm_sched_job_done", fence_name, NULL, " signaled" },
	{ STEP_DONE, "dma_fence", "dma_fence_signaled", ring_fence, finished, "" },
	{ STEP_CANCEL, "dma_fence", "dma_fence_signaled", ring_fence, finished, "" },
	{ STEP_WAIT_BEGIN, "dma_fence", "dma_fence_wait_start", ring_fence, finished, "" },
	{ STEP_WAIT_END, "dma_fence", "dma_fence_wait_end", ring_fence, finished, "" },
	{ 0 },
};

const struct tracepoint xe_tracepoints[] = {
	{ STEP_QUEUE, "dma_fence", "dma_fence_init", queue_fence, scheduled, "" },
	{ STEP_QUEUE, "dma_fence", "dma_fence_init", queue_fence, finished, "" },
	{ STEP_ADD, "xe", "xe_sched_job_exec", xe_job, NULL, "" },
	{ STEP_ADD, "gpu_scheduler", "drm_sched_job", queue_job, NULL, "" },
	{ STEP_MEET_DEPENDENCY, "gpu_scheduler", "drm_sched_job_wait_dep", queue_waiter, blocker,
	  "" },
	{ STEP_RUN, "gpu_scheduler", "drm_run_job", queue_job, NULL, "" },
	{ STEP_RUN, "xe", "xe_sched_job_run", xe_job, NULL, "" },
	{ STEP_START_QUEUE, "xe", "xe_exec_queue_scheduling_enable", xe_queue, NULL, "" },
	{ STEP_FEED_QUEUE, "xe", "xe_exec_queue_submit", xe_queue, NULL, "" },
	{ STEP_SCHEDULED, "dma_fence", "dma_fence_signaled", queue_fence, scheduled, "" },
	{ STEP_DONE, "gpu_scheduler", "drm_sched_process_job", fence_address, NULL, " signaled" },
	{ STEP_DONE, "dma_fence", "dma_fence_signaled", queue_fence, finished, "" },
	{ STEP_DONE, "xe", "xe_hw_fence_signal", xe_fence, NULL, "" },
	{ STEP_CANCEL, "dma_fence", "dma_fence_signaled", queue_fence, finished, "" },
	{ STEP_WAIT_BEGIN, "dma_fence", "dma_fence_wait_start", queue_fence, finished, "" },
	{ STEP_WAIT_END, "dma_fence", "dma_fence_wait_end", queue_fence, finished, "" },
	{ 0 },
};
