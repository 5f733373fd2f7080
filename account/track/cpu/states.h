/* Follows each thread through the CPU scheduler's events, and gives its states as records. */
#ifndef ACCOUNT_TRACK_CPU_STATES_H
#define ACCOUNT_TRACK_CPU_STATES_H

#include "account/track/threads.h"

/* Zero it to start, and set `records`. */
struct thread_states {
	struct records *records;
	struct map by_tid, by_name;
	ARRAY(struct followed_cpu) cpus;
	uint64_t exits;	      /* since threads were last forgotten */
	bool has_kernel_tids; /* its tasks do, so it is from no pid namespace */
};

void thread_states_see_switch(struct thread_states *states, const struct event *event);
void thread_states_see_waking(struct thread_states *states, const struct event *event);
void thread_states_see_stack(struct thread_states *states, const struct event *event);

/* For a fence's signal or a vblank, to which the next wake-ups on its CPU may be due. */
void thread_states_see_signal(struct thread_states *states, const struct event *event);

/* For an event that the thread fired. Returns its time, or a later one that the thread is at. */
int64_t thread_states_see_running(struct thread_states *states, const struct thread *thread,
				  int64_t time_ns);

/* Stops following the threads that had exited by then, and marks them so. */
void thread_states_forget(struct thread_states *states, int64_t before_ns);

void thread_states_release(struct thread_states *states);

#endif
