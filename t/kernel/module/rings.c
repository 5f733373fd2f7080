// SPDX-License-Identifier: MIT
/* Each ring holds two jobs and runs them in order. A timer ends them. */
#include "gpu.h"

#define DEPTH 2

static struct ring {
	struct drm_gpu_scheduler scheduler;
	struct list_head jobs; /* the first is running */
	struct hrtimer timer;
	spinlock_t lock, fence_lock;
	u64 context, seqno, busy, since;
} rings[RINGS];

const char *const ring_names[RINGS] = { "gfx_0.0.0", "comp_1.0.0", "sdma0" };

static const char *fence_name(struct dma_fence *fence)
{
	return "pretend_gpu";
}

static const struct dma_fence_ops fence_ops = { .get_driver_name = fence_name,
						.get_timeline_name = fence_name };

static void start_first(struct ring *ring, u64 now)
{
	struct job *job = list_first_entry(&ring->jobs, struct job, link);

	ring->since = truth_of(job->number)->start = now;
	hrtimer_start(&ring->timer, now + (u64)job->duration_us * NSEC_PER_USEC, HRTIMER_MODE_ABS);
}

static enum hrtimer_restart end_first(struct hrtimer *timer)
{
	struct ring *ring = container_of(timer, struct ring, timer);
	struct dma_fence *fence;
	unsigned long flags;
	struct job *job;
	u64 now;

	spin_lock_irqsave(&ring->lock, flags);
	now = ktime_get_ns();
	job = list_first_entry(&ring->jobs, struct job, link);
	list_del(&job->link);
	truth_of(job->number)->end = now;
	ring->busy += now - ring->since;
	fence = job->hardware;
	if (!list_empty(&ring->jobs))
		start_first(ring, now);
	spin_unlock_irqrestore(&ring->lock, flags);
	dma_fence_signal(fence);
	dma_fence_put(fence);
	return HRTIMER_NORESTART;
}

static struct dma_fence *run_job(struct drm_sched_job *base)
{
	struct ring *ring = container_of(base->sched, struct ring, scheduler);
	struct dma_fence *fence = kzalloc(sizeof(*fence), GFP_KERNEL | __GFP_NOFAIL);
	struct job *job = container_of(base, struct job, base);

	dma_fence_init(fence, &fence_ops, &ring->fence_lock, ring->context, ++ring->seqno);
	job->hardware = dma_fence_get(fence);
	spin_lock_irq(&ring->lock);
	truth_of(job->number)->run = ktime_get_ns();
	list_add_tail(&job->link, &ring->jobs);
	if (list_is_singular(&ring->jobs))
		start_first(ring, truth_of(job->number)->run);
	spin_unlock_irq(&ring->lock);
	return fence;
}

static void free_job(struct drm_sched_job *base)
{
	struct job *job = container_of(base, struct job, base);

	truth_drop_fence(job->number);
	drm_sched_job_cleanup(base);
	kfree(job);
}

static enum drm_gpu_sched_stat timedout_job(struct drm_sched_job *base)
{
	return DRM_GPU_SCHED_STAT_NOMINAL;
}

static const struct drm_sched_backend_ops scheduler_ops = { .run_job = run_job,
							    .free_job = free_job,
							    .timedout_job = timedout_job };

static int start_scheduler(struct drm_gpu_scheduler *scheduler, const char *name,
			   struct device *device)
{
#if defined(HAVE_INIT_ARGS)
	struct drm_sched_init_args arguments = { .ops = &scheduler_ops,
						 .credit_limit = DEPTH,
						 .timeout = MAX_SCHEDULE_TIMEOUT,
						 .name = name,
						 .dev = device };

#if defined(HAVE_NUM_RQS)
	arguments.num_rqs = DRM_SCHED_PRIORITY_COUNT;
#endif
	return drm_sched_init(scheduler, &arguments);
#elif defined(HAVE_CREDITS)
	return drm_sched_init(scheduler, &scheduler_ops, NULL, DRM_SCHED_PRIORITY_COUNT, DEPTH, 0,
			      MAX_SCHEDULE_TIMEOUT, NULL, NULL, name, device);
#else
	return drm_sched_init(scheduler, &scheduler_ops, DEPTH, 0, MAX_SCHEDULE_TIMEOUT, NULL, NULL,
			      name, device);
#endif
}

int rings_start(struct device *device)
{
	int error = 0;

	for (int i = 0; i < RINGS && !error; i++) {
		struct ring *ring = &rings[i];

		INIT_LIST_HEAD(&ring->jobs);
		spin_lock_init(&ring->lock);
		spin_lock_init(&ring->fence_lock);
		hrtimer_init(&ring->timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
		ring->timer.function = end_first;
		ring->context = dma_fence_context_alloc(1);
		error = start_scheduler(&ring->scheduler, ring_names[i], device);
	}
	return error;
}

struct drm_gpu_scheduler *ring_scheduler(u32 index)
{
	return &rings[index].scheduler;
}

u64 ring_busy_ns(u32 index)
{
	struct ring *ring = &rings[index];
	unsigned long flags;
	u64 busy;

	spin_lock_irqsave(&ring->lock, flags);
	busy = ring->busy + (list_empty(&ring->jobs) ? 0 : ktime_get_ns() - ring->since);
	spin_unlock_irqrestore(&ring->lock, flags);
	return busy;
}
