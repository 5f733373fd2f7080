#include "account/notify.h"

void notify_expect(struct request *request, uint32_t global)
{
	struct request_list *list = &request->engine->numbered;

	if (global == request->global)
		return;
	if (request->global)
		TAILQ_REMOVE(list, request, number_link);
	request->global = global;
	if (!global)
		return;

	struct request *before = TAILQ_LAST(list, request_list);

	if (before && !seqno_reached(global, TAILQ_FIRST(list)->global))
		before = NULL;
	for (uint32_t left = MAX_LIST_STEPS;
	     left && before && !seqno_reached(global, before->global); left--)
		before = TAILQ_PREV(before, request_list, number_link);
	if (before)
		TAILQ_INSERT_AFTER(list, before, request, number_link);
	else
		TAILQ_INSERT_HEAD(list, request, number_link);
}

void notify_renumber(struct request *request, uint32_t global)
{
	struct request_list *list = &request->engine->numbered;
	struct request *holder = TAILQ_LAST(list, request_list);

	if (global == request->global)
		return;
	/* Lines of one time may come in any order, so only a number's reuse proves a preemption. */
	for (uint32_t left = MAX_LIST_STEPS;
	     left && holder && !seqno_reached(global, holder->global); left--)
		holder = TAILQ_PREV(holder, request_list, number_link);
	if (holder && holder->global == global)
		while (holder->global)
			notify_expect(TAILQ_LAST(list, request_list), 0);
	notify_expect(request, global);
}

struct request *notify_next_reached(struct engine *engine, const struct event *notify)
{
	struct request *first = TAILQ_FIRST(&engine->numbered);

	engine->notified.time_ns = notify->time_ns;
	engine->notified.global = notify->value;
	return first && seqno_reached(notify->value, first->global) ? first : NULL;
}

bool notify_was_missed(const struct request *request, uint32_t global)
{
	const struct engine *engine = request->engine;

	return global && request->add_ns != UNKNOWN && engine->notified.time_ns > request->add_ns &&
	       seqno_reached(engine->notified.global, global);
}
