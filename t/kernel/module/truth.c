// SPDX-License-Identifier: MIT
/* /proc/pretend_gpu_truth has a row for each job. Writing to it empties it. */
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <linux/vmalloc.h>

#include "gpu.h"

#define MAX_JOBS 200000

static struct truth *truths;
static atomic_t job_count, client_count;
/* Only unfreed jobs' fences are held, so that addresses are reused as they are in a real driver. */
static DEFINE_XARRAY(live_fences);

u32 truth_add_job(void)
{
	u32 number = atomic_fetch_add_unless(&job_count, 1, MAX_JOBS) + 1;

	return number > MAX_JOBS ? 0 : number;
}

struct truth *truth_of(u32 number)
{
	return &truths[number - 1];
}

void truth_count_clients(int change)
{
	atomic_add(change, &client_count);
}

void truth_keep_fence(u32 number, struct dma_fence *fence)
{
	xa_store(&live_fences, number, dma_fence_get(fence), GFP_KERNEL);
}

void truth_drop_fence(u32 number)
{
	dma_fence_put(xa_erase(&live_fences, number));
}

struct dma_fence *truth_get_fence(u32 number)
{
	struct dma_fence *fence;

	xa_lock(&live_fences);
	fence = dma_fence_get(xa_load(&live_fences, number));
	xa_unlock(&live_fences);
	return fence;
}

static int show_truth(struct seq_file *out, void *unused)
{
	seq_puts(out, "job,comm,pid,tid,ring,id,fence_context,fence_seqno,after,"
		      "push_ns,run_ns,start_ns,end_ns,wait_start_ns,wait_end_ns\n");
	for (int i = 0; i < atomic_read(&job_count); i++) {
		struct truth *t = &truths[i];

		seq_printf(out, "%d,%s,%u,%u,%s,%llu,%llu,%llu,%u,%llu,%llu,%llu,%llu,%llu,%llu\n",
			   i + 1, t->comm, t->pid, t->tid, ring_names[t->ring], t->id, t->context,
			   t->seqno, t->after, t->push, t->run, t->start, t->end, t->wait_start,
			   t->wait_end);
	}
	return 0;
}

static int open_truth(struct inode *inode, struct file *file)
{
	return single_open_size(file, show_truth, NULL, 4096 + 200 * atomic_read(&job_count));
}

static ssize_t empty_truth(struct file *file, const char __user *text, size_t size, loff_t *at)
{
	if (atomic_read(&client_count) || !xa_empty(&live_fences))
		return -EBUSY;
	atomic_set(&job_count, 0);
	return size;
}

static const struct proc_ops truth_ops = { .proc_open = open_truth,
					   .proc_read = seq_read,
					   .proc_write = empty_truth,
					   .proc_lseek = seq_lseek,
					   .proc_release = single_release };

int truth_start(void)
{
	truths = vzalloc(MAX_JOBS * sizeof(*truths));
	return truths && proc_create("pretend_gpu_truth", 0644, NULL, &truth_ops) ? 0 : -ENOMEM;
}
