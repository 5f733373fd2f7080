#include "account/cause/kernel.h"

#include "base/memory.h"
#include "base/span.h"

#define MAX_STARTS 10
#define POLL "a poll"

/*
 * A function is known by the start of its name, as compilers add suffixes. The first row that fits
 * counts, so a page fault that must first reclaim memory is put down to that.
 */
static const struct activity {
	const char *name;
	const char *within[MAX_STARTS];
	bool needs_disk; /* as read() also serves terminals and input devices */
} activities[] = {
	{ "memory compaction", { "compact_zone", "try_to_compact_pages" }, false },
	{ "memory reclaim",
	  { "try_to_free_pages", "try_to_free_mem_cgroup", "shrink_node" },
	  false },
	{ "a runtime resume", { "rpm_resume", "__pm_runtime_resume" }, false },
	{ "a lock",
	  { "__mutex_lock", "__ww_mutex_lock", "rwsem_down", "percpu_rwsem_wait",
	    "rt_mutex_slowlock", "native_queued_spin_lock", "queued_spin_lock" },
	  false },
	{ "a fence",
	  { "dma_fence_wait", "dma_fence_default_wait", "drm_syncobj_array_wait",
	    "i915_request_wait" },
	  false },
	{ "a page fault on swapped memory", { "do_swap_page" }, false },
	{ "a page fault",
	  { "handle_mm_fault", "exc_page_fault", "do_page_fault", "filemap_fault" },
	  false },
	{ "a pipe", { "pipe_read", "pipe_write", "anon_pipe_" }, false },
	{ "a socket",
	  { "sock_recvmsg", "sock_sendmsg", "sock_read_iter", "unix_stream_", "sk_wait_" },
	  false },
	{ "a lock or a condition (futex)", { "futex_wait", "futex_lock_pi" }, false },
	{ POLL, { "do_sys_poll", "do_select", "do_epoll_wait" }, false },
	{ "a timer", { "do_nanosleep", "hrtimer_nanosleep" }, false },
	{ "a disk write",
	  { "balance_dirty_pages", "do_fsync", "vfs_fsync", "file_write_and_wait",
	    "jbd2_log_wait_commit" },
	  false },
	{ "a disk write", { "vfs_write" }, true },
	{ "a disk read", { "vfs_read", "filemap_read" }, true },
	{ "the disk", { "io_schedule" }, false },
};

static bool starts_with_any(const char *function, const char *const starts[MAX_STARTS])
{
	for (size_t i = 0; function && i < MAX_STARTS && starts[i]; i++)
		if (span_starts_with(span_of(function), starts[i]))
			return true;
	return false;
}

static bool is_within(const struct stack *stack, const char *const starts[MAX_STARTS])
{
	for (size_t i = 0; i < stack->kernel_count; i++)
		if (starts_with_any(stack->frames[i].function, starts))
			return true;
	return false;
}

const struct location *kernel_main_frame(const struct stack *stack)
{
	static const char *const waits[MAX_STARTS] = {
		"__schedule",	     "schedule",	"io_schedule",
		"__wait_for_common", "wait_for_common", "wait_for_completion",
		"perf_trace_",	     "__traceiter_",	"do_perf_trace_",
	};

	for (size_t i = 0; i < stack->kernel_count; i++)
		if (!starts_with_any(stack->frames[i].function, waits))
			return &stack->frames[i];
	return NULL;
}

const char *kernel_activity(const struct stack *stack)
{
	static const char *const disk[MAX_STARTS] = { "io_schedule", "blk_io_schedule" };
	const struct location *frame = kernel_main_frame(stack);

	for (size_t i = 0; frame && i < COUNT_OF(activities); i++)
		if (is_within(stack, activities[i].within) &&
		    (!activities[i].needs_disk || is_within(stack, disk)))
			return activities[i].name;
	return frame ? frame->function : NULL;
}

bool kernel_activity_is_poll(const char *activity)
{
	return activity && !strcmp(activity, POLL);
}
