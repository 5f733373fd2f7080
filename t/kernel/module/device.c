// SPDX-License-Identifier: MIT
/* /dev/pretend_gpu. Each open file is a client, with an entity on each ring. */
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#include "gpu.h"
#include "uapi.h"

struct client {
	struct drm_sched_entity entities[RINGS];
	struct mutex lock;
};

static int init_job(struct drm_sched_job *job, struct drm_sched_entity *entity, void *owner)
{
#if defined(HAVE_CLIENT_ID)
	return drm_sched_job_init(job, entity, 1, owner, current->tgid);
#elif defined(HAVE_CREDITS)
	return drm_sched_job_init(job, entity, 1, owner);
#else
	return drm_sched_job_init(job, entity, owner);
#endif
}

static long submit(struct client *client, struct pretend_submit __user *user)
{
	struct pretend_submit asked;
	struct dma_fence *after;
	struct truth *truth;
	struct job *job;
	int error;

	if (copy_from_user(&asked, user, sizeof(asked)))
		return -EFAULT;
	if (asked.ring >= RINGS)
		return -EINVAL;
	asked.job = truth_add_job();
	if (!asked.job)
		return -ENOSPC;
	job = kzalloc(sizeof(*job), GFP_KERNEL | __GFP_NOFAIL);
	job->number = asked.job;
	job->duration_us = asked.duration_us;
	error = init_job(&job->base, &client->entities[asked.ring], client);
	after = error ? NULL : truth_get_fence(asked.after);
	if (after && (error = drm_sched_job_add_dependency(&job->base, after)))
		drm_sched_job_cleanup(&job->base);
	if (error) {
		kfree(job);
		return error;
	}
	mutex_lock(&client->lock);
	drm_sched_job_arm(&job->base);
	truth = truth_of(asked.job);
	*truth = (struct truth){ .pid = current->tgid,
				 .tid = current->pid,
				 .ring = asked.ring,
				 .after = asked.after,
				 .id = job->base.id,
				 .context = job->base.s_fence->finished.context,
				 .seqno = job->base.s_fence->finished.seqno };
	get_task_comm(truth->comm, current);
	truth_keep_fence(asked.job, &job->base.s_fence->finished);
	truth->push = ktime_get_ns();
	drm_sched_entity_push_job(&job->base);
	mutex_unlock(&client->lock);
	return put_user(asked.job, &user->job);
}

static long wait_for_job(u32 number)
{
	struct dma_fence *fence = truth_get_fence(number);
	long error = 0;

	if (fence && !dma_fence_is_signaled(fence)) {
		truth_of(number)->wait_start = ktime_get_ns();
		error = dma_fence_wait(fence, true);
		truth_of(number)->wait_end = ktime_get_ns();
	}
	dma_fence_put(fence);
	return error;
}

static long pretend_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	if (command == PRETEND_SUBMIT)
		return submit(file->private_data, (void __user *)argument);
	if (command == PRETEND_WAIT)
		return wait_for_job(argument);
	return command == PRETEND_VBLANK ? display_wait_for_vblank() : -ENOTTY;
}

static int pretend_open(struct inode *inode, struct file *file)
{
	struct client *client = kzalloc(sizeof(*client), GFP_KERNEL | __GFP_NOFAIL);

	mutex_init(&client->lock);
	for (int i = 0; i < RINGS; i++) {
		struct drm_gpu_scheduler *scheduler = ring_scheduler(i);

		WARN_ON(drm_sched_entity_init(&client->entities[i], DRM_SCHED_PRIORITY_NORMAL,
					      &scheduler, 1, NULL));
	}
	truth_count_clients(1);
	file->private_data = client;
	return 0;
}

/* As in amdgpu, an exit waits for queued jobs, and a kill drops them. */
static int pretend_flush(struct file *file, fl_owner_t owner)
{
	struct client *client = file->private_data;

	for (int i = 0; i < RINGS; i++)
		drm_sched_entity_flush(&client->entities[i], MAX_WAIT_SCHED_ENTITY_Q_EMPTY);
	return 0;
}

static int pretend_release(struct inode *inode, struct file *file)
{
	struct client *client = file->private_data;

	for (int i = 0; i < RINGS; i++)
		drm_sched_entity_fini(&client->entities[i]);
	kfree(client);
	truth_count_clients(-1);
	return 0;
}

static const struct file_operations pretend_fops = { .owner = THIS_MODULE,
						     .open = pretend_open,
						     .flush = pretend_flush,
						     .release = pretend_release,
						     .unlocked_ioctl = pretend_ioctl };
static struct miscdevice misc = {
	.minor = MISC_DYNAMIC_MINOR, .name = "pretend_gpu", .fops = &pretend_fops, .mode = 0666
};

static int __init pretend_init(void)
{
	struct platform_device *platform =
		platform_device_register_simple("pretend_gpu", 0, NULL, 0);

	if (IS_ERR(platform))
		return PTR_ERR(platform);
	return truth_start() ?: rings_start(&platform->dev) ?: display_start(&platform->dev) ?: counters_start() ?: misc_register(&misc);
}
module_init(pretend_init);

MODULE_DESCRIPTION("A pretend GPU that knows what it did");
MODULE_LICENSE("Dual MIT/GPL");
