#include "parse/perfetto/threads.h"

#include <sched.h>

#include "parse/perfetto/payloads.h"

/* ProcessTree, and the processes and threads in it. */
enum {
	TREE_PROCESS = 1,
	TREE_THREAD = 2,
	PROCESS_PID = 1,
	PROCESS_COMMAND_LINE = 3,
	THREAD_TID = 1,
	THREAD_NAME = 2,
	THREAD_PID = 3,
};

/* The payloads of sched_switch, task_newtask and task_rename. */
enum {
	SWITCH_PREVIOUS_COMM = 1,
	SWITCH_PREVIOUS_TID = 2,
	SWITCH_NEXT_COMM = 5,
	SWITCH_NEXT_TID = 6,
	TASK_TID = 1,
	TASK_COMM = 2,
	NEW_TASK_CLONE_FLAGS = 3,
	RENAME_NEW_COMM = 3,
};

static int32_t id_in(struct wire message, uint32_t number)
{
	return (int32_t)wire_find(message, number).value;
}

/* A thread that has been used already is made again, so that its earlier work gets the news. */
static void set_pid(struct tasks *tasks, int32_t tid, int32_t pid)
{
	if (tid <= 0 || pid <= 0)
		return;

	struct known_thread *thread = tasks_thread(tasks, tid);
	bool was_used_without = thread->task && thread->pid < 0;

	thread->pid = pid;
	if (was_used_without)
		tasks_find(tasks, tid, pid);
}

static void set_first_name(struct tasks *tasks, int32_t tid, struct span comm,
			   enum naming_state state)
{
	struct known_thread *thread = tasks_thread(tasks, tid);
	bool was_used_without = thread->task && !thread->naming;

	if (!comm.length || thread->naming > NAME_GUESSED)
		return;
	tasks_set_name(thread, comm);
	thread->naming = state;
	if (was_used_without)
		tasks_find(tasks, tid, -1);
}

/* The kernel names a program after its file. The name of a kernel thread may hold a slash too. */
static struct span name_of_program(struct span path)
{
	const char *slash = memrchr(path.at, '/', path.length);

	return slash && (path.at[0] == '/' || path.at[0] == '.')
		       ? span_between(slash + 1, span_end(path))
		       : path;
}

/* The tree is not read at the time of the events, so its names only stand in for theirs. */
void perfetto_threads_read_tree(struct tasks *tasks, struct wire tree)
{
	for (struct wire_field field; wire_next(&tree, &field);) {
		if (field.number == TREE_PROCESS) {
			int32_t pid = id_in(field.bytes, PROCESS_PID);
			struct span command = wire_find_text(field.bytes, PROCESS_COMMAND_LINE);

			if (!tasks_thread(tasks, pid)->naming)
				set_first_name(tasks, pid, name_of_program(command), NAME_GUESSED);
			set_pid(tasks, pid, pid);
		} else if (field.number == TREE_THREAD) {
			int32_t tid = id_in(field.bytes, THREAD_TID);

			set_first_name(tasks, tid, wire_find_text(field.bytes, THREAD_NAME),
				       NAME_GUESSED);
			set_pid(tasks, tid, id_in(field.bytes, THREAD_PID));
		}
	}
}

/*
 * The first name also serves for the events before it. Any change must wait for its turn, since the
 * CPUs come one after the other.
 */
static void see_name(struct rounds *rounds, int64_t time_ns, int32_t tid, struct span comm)
{
	if (tid <= 0 || !comm.length)
		return;

	struct known_thread *thread = tasks_thread(&rounds->tasks, tid);

	comm = span_clip(comm, COMM_BYTES - 1);

	bool is_same = !memcmp(thread->comm, comm.at, comm.length) && !thread->comm[comm.length];

	if (is_same && thread->naming == NAME_KNOWN)
		return;
	set_first_name(&rounds->tasks, tid, comm, NAME_CHANGING);
	thread->naming = NAME_CHANGING;
	rounds_add_naming(rounds, (struct naming){ time_ns, tid, .parent_tid = -1 }, comm);
}

void perfetto_threads_see_switch(struct rounds *rounds, struct running *running, int64_t time_ns,
				 int32_t next_tid, struct span next_comm)
{
	running->tid = next_tid;
	span_copy_to(running->comm, sizeof(running->comm), next_comm);
	see_name(rounds, time_ns, next_tid, next_comm);
}

static OUT_OF_LINE void see_new_task(struct rounds *rounds, int64_t time_ns, int32_t parent,
				     struct wire event)
{
	int32_t tid = id_in(event, TASK_TID);
	bool is_thread = wire_find(event, NEW_TASK_CLONE_FLAGS).value & CLONE_THREAD;
	const struct known_thread *sibling = tasks_thread(&rounds->tasks, parent);

	if (sibling->pid < 0 && sibling->sibling)
		sibling = sibling->sibling;
	see_name(rounds, time_ns, tid, wire_find_text(event, TASK_COMM));
	set_pid(&rounds->tasks, tid, is_thread ? sibling->pid : tid);
	/* A short-lived thread is in no process tree, but its parent may be in a later one. */
	if (is_thread && tid > 0)
		tasks_thread(&rounds->tasks, tid)->sibling = sibling;
}

static OUT_OF_LINE void see_rename(struct rounds *rounds, struct running *running, int64_t time_ns,
				   int32_t own_tid, struct wire event)
{
	struct wire_field given = wire_find(event, TASK_TID);
	/* Some kernels leave the thread out. It is nearly always the one that fires the event. */
	int32_t tid = given.number ? (int32_t)given.value : own_tid;
	struct span comm = wire_find_text(event, RENAME_NEW_COMM);

	see_name(rounds, time_ns, tid, wire_find_text(event, TASK_COMM));
	see_name(rounds, time_ns, tid, comm);
	if (tid == running->tid)
		span_copy_to(running->comm, sizeof(running->comm), comm);
}

void perfetto_threads_see_event(struct rounds *rounds, struct running *running, int64_t time_ns,
				int32_t tid, const struct wire_field *payload)
{
	if (payload->number == PAYLOAD_SWITCH) {
		struct wire event = payload->bytes;

		see_name(rounds, time_ns, id_in(event, SWITCH_PREVIOUS_TID),
			 wire_find_text(event, SWITCH_PREVIOUS_COMM));
		perfetto_threads_see_switch(rounds, running, time_ns, id_in(event, SWITCH_NEXT_TID),
					    wire_find_text(event, SWITCH_NEXT_COMM));
	} else if (payload->number == PAYLOAD_NEW_TASK) {
		see_new_task(rounds, time_ns, tid, payload->bytes);
	} else if (payload->number == PAYLOAD_RENAME) {
		see_rename(rounds, running, time_ns, tid, payload->bytes);
	}
}
