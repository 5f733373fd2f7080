/* SPDX-License-Identifier: MIT */
/*
 * A pretend GPU under the kernel's real DRM scheduler and vblank core. It fires no trace event of
 * its own. It lives as long as the guest does, so nothing is unloaded or cleaned up after a
 * failure.
 */
#ifndef PRETEND_GPU_H
#define PRETEND_GPU_H

#include <drm/gpu_scheduler.h>
#include <linux/hrtimer.h>
#include <linux/slab.h>

#define RINGS 3

/* What really happened to a job, in CLOCK_MONOTONIC. */
struct truth {
	char comm[TASK_COMM_LEN];
	u32 pid, tid, ring, after;
	u64 id, context, seqno, push, run, start, end, wait_start, wait_end;
};

struct job {
	struct drm_sched_job base;
	struct list_head link;
	struct dma_fence *hardware;
	u32 number, duration_us;
};

/* rings.c */
extern const char *const ring_names[RINGS];
int rings_start(struct device *device);
struct drm_gpu_scheduler *ring_scheduler(u32 index);
u64 ring_busy_ns(u32 index);

/* truth.c */
int truth_start(void);
u32 truth_add_job(void); /* the job's number, or 0 if there is no room */
struct truth *truth_of(u32 number);
void truth_count_clients(int change);
void truth_keep_fence(u32 number, struct dma_fence *fence);
void truth_drop_fence(u32 number);
struct dma_fence *truth_get_fence(u32 number); /* a new reference, or NULL once the job is freed */

/* display.c */
int display_start(struct device *device);
long display_wait_for_vblank(void);

/* counters.c */
int counters_start(void);

#endif
