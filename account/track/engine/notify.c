#include "account/track/engine/notify.h"

void notify_expect(struct tracked_request *request, uint32_t global_seqno)
{
	struct request_list *list = &request->engine->by_global_seqno;

	if (global_seqno == request->global_seqno)
		return;
	if (request->global_seqno)
		TAILQ_REMOVE(list, request, notify_link);
	request->global_seqno = global_seqno;
	if (!global_seqno)
		return;

	struct tracked_request *before = TAILQ_LAST(list, request_list);

	if (before && !seqno_reached(global_seqno, TAILQ_FIRST(list)->global_seqno))
		before = NULL;
	for (uint32_t left = MAX_LIST_STEPS;
	     left && before && !seqno_reached(global_seqno, before->global_seqno); left--)
		before = TAILQ_PREV(before, request_list, notify_link);
	if (before)
		TAILQ_INSERT_AFTER(list, before, request, notify_link);
	else
		TAILQ_INSERT_HEAD(list, request, notify_link);
}

void notify_renumber(struct tracked_request *request, uint32_t global_seqno)
{
	struct request_list *list = &request->engine->by_global_seqno;
	struct tracked_request *occupant = TAILQ_LAST(list, request_list);

	if (global_seqno == request->global_seqno)
		return;
	/* Lines of one time may come in any order, so only a number's reuse proves a preemption. */
	for (uint32_t left = MAX_LIST_STEPS;
	     left && occupant && !seqno_reached(global_seqno, occupant->global_seqno); left--)
		occupant = TAILQ_PREV(occupant, request_list, notify_link);
	if (occupant && occupant->global_seqno == global_seqno)
		while (occupant->global_seqno)
			notify_expect(TAILQ_LAST(list, request_list), 0);
	notify_expect(request, global_seqno);
}

struct tracked_request *notify_next_reached(struct tracked_engine *engine,
					    const struct event *notify)
{
	struct tracked_request *last = NULL;

	engine->notified_ns = notify->time_ns;
	engine->notified = notify->gpu.global_seqno;
	for (struct tracked_request *next = TAILQ_FIRST(&engine->by_global_seqno);
	     next && seqno_reached(notify->gpu.global_seqno, next->global_seqno) &&
	     (!last ||
	      (next->context == last->context && seqno_reached(next->id.seqno, last->id.seqno)));
	     next = TAILQ_NEXT(next, notify_link))
		last = next;
	return last;
}

bool notify_was_missed(const struct tracked_request *request, uint32_t global_seqno)
{
	const struct tracked_engine *engine = request->engine;

	return global_seqno && request->ahead->added && engine->notified_ns > request->id.add_ns &&
	       seqno_reached(engine->notified, global_seqno);
}
