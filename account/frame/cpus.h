/* Follows the threads that have frames through the CPU scheduler's events. */
#ifndef ACCOUNT_FRAME_CPUS_H
#define ACCOUNT_FRAME_CPUS_H

#include "account/frame/stream.h"

struct frame_thread {
	struct stream *streams;
	enum thread_activity activity;
	int64_t since_ns;
	uint32_t cpu;	      /* on which it was preempted; MAX_CPUS after a sleep */
	uint32_t woken_on;    /* the CPU that its wake-up named, or MAX_CPUS */
	bool was_woken_early; /* while it still ran */
};

/* Zero it to start. */
struct cpus {
	struct map threads; /* by tid */
	ARRAY(struct cpu_log *) logs;
	struct map rivals;
	size_t pending_sleeps; /* in all streams */
	bool has_switches, has_wakings;
	/* Optional. It is told what the threads do, long before their frames are known. */
	void (*tell)(void *self, const struct thread_state *state);
	void *self;
};

void cpus_see_switch(struct cpus *cpus, const struct event *event);
void cpus_see_waking(struct cpus *cpus, const struct event *event);

/* Brings the thread's open frames up to a moment at which it is seen to run. */
struct frame_thread *cpus_see_thread(struct cpus *cpus, int32_t tid, int64_t time_ns);

void cpus_release(struct cpus *cpus);

#endif
