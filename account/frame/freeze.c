#include "account/frame/freeze.h"

bool freeze_has_exited(const struct history *history, const struct thread *thread,
		       struct stretch frame)
{
	const struct thread_log *log = thread_history_of(&history->threads, thread);

	for (size_t i = log ? log->states.count : 0; i; i--) {
		if (log->states.items[i - 1].activity == THREAD_EXITED)
			return true;
		if (log->states.items[i - 1].start_ns < frame.start_ns)
			break;
	}
	return false;
}

/* Of a long frame only the end is still known, and a second of that is enough to go by. */
static bool is_most_of(int64_t held_ns, int64_t idle_ns, struct stretch frame)
{
	return held_ns > idle_ns && held_ns > min_ns(stretch_length(frame) / 2, NS_PER_S);
}

/* A request that hangs holds up its client's, and others on its engine. */
static bool holds_up(const struct stuck *stuck, const struct past_request *request)
{
	return stuck->count > 1 ||
	       (stuck->count && (stuck->engine == request->engine ||
				 threads_are_one_client(stuck->request.thread, request->thread)));
}

/* Whether the client has a request that never ends, from the first half of the frame. */
static bool has_hung_request(const struct history *history, const struct thread *thread,
			     struct stretch frame)
{
	const struct past_request *request;

	for (uint64_t number = history->last_number; (request = history_request(history, number));
	     number--)
		if (request->end_ns == LATEST_NS &&
		    request->add_ns < frame.start_ns + stretch_length(frame) / 2 &&
		    threads_are_one_client(request->thread, thread))
			return holds_up(&history->overview->hung, request) ||
			       holds_up(&history->overview->never_ran, request);
	return false;
}

bool freeze_is_shown(const struct history *history, const struct thread *thread,
		     const struct breakdown *breakdown, struct stretch frame)
{
	int64_t idle_ns = breakdown_may_be_idle_ns(breakdown);

	return is_most_of(stretch_length(frame) - idle_ns, idle_ns - breakdown->ns[CAUSE_UNKNOWN],
			  frame) ||
	       has_hung_request(history, thread, frame);
}

static bool is_busy(const struct thread_log *log, struct stretch frame)
{
	int64_t held_ns = 0, idle_ns = 0;
	struct stretch rest = frame;

	for (size_t i = log->states.count; i && stretch_length(rest); i--) {
		const struct thread_state *state = &log->states.items[i - 1];
		int64_t ns = stretch_length(stretch_take_after(&rest, state->start_ns));

		if (state->activity == THREAD_SLEEPING || state->activity == THREAD_EXITED)
			idle_ns += ns;
		else if (state->activity != THREAD_UNKNOWN)
			held_ns += ns;
	}
	return is_most_of(held_ns, idle_ns, frame);
}

bool freeze_is_possible(const struct history *history, const struct thread *thread,
			struct stretch frame)
{
	const struct thread_log *log;

	for (size_t position = 0; (log = map_next(&history->threads.by_tid, &position));)
		if (threads_are_one_client(log->states.items[log->states.count - 1].thread,
					   thread) &&
		    is_busy(log, frame))
			return true;
	return false;
}
