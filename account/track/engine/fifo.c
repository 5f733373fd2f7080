#include "account/track/engine/fifo.h"

/* A request is taken to be running until one that was dispatched this much later has ended. */
#define OVERTAKEN_BY_NS (100 * NS_PER_MS)

void fifo_append(struct tracked_request *request)
{
	TAILQ_INSERT_TAIL(&request->engine->fifo, request, fifo_link);
	request->in_fifo = true;
}

static uint64_t order_of(const struct tracked_request *request)
{
	return request->ahead->dispatch.order;
}

void fifo_requeue(struct tracked_request *request)
{
	struct request_list *fifo = &request->engine->fifo;
	struct tracked_request *before = request->engine->last_requeued, *next;

	/* Requests mostly come back in order, so this place is near, however long the FIFO. */
	while (before && order_of(before) > order_of(request))
		before = TAILQ_PREV(before, request_list, fifo_link);
	for (next = before ? TAILQ_NEXT(before, fifo_link) : TAILQ_FIRST(fifo);
	     next && order_of(next) < order_of(request); next = TAILQ_NEXT(next, fifo_link))
		before = next;
	if (before)
		TAILQ_INSERT_AFTER(fifo, before, request, fifo_link);
	else
		TAILQ_INSERT_HEAD(fifo, request, fifo_link);
	request->engine->last_requeued = request;
	request->in_fifo = true;
}

void fifo_remove(struct tracked_request *request)
{
	if (!request->in_fifo)
		return;
	if (request->engine->last_requeued == request)
		request->engine->last_requeued = NULL;
	TAILQ_REMOVE(&request->engine->fifo, request, fifo_link);
	request->in_fifo = false;
}

struct tracked_request *fifo_occupant(const struct tracked_engine *engine)
{
	return TAILQ_FIRST(&engine->fifo);
}

bool fifo_trusts(const struct tracked_request *occupant)
{
	const struct request_ahead *ahead = occupant->ahead;

	return ahead_shows_end(ahead) || occupant->confirmed ||
	       (!ahead->job && occupant->engine->ahead->ended.time_ns - ahead->dispatch.time_ns <=
				       OVERTAKEN_BY_NS);
}

void fifo_complete(struct tracked_request *request)
{
	struct tracked_request *oldest = fifo_occupant(request->engine);

	if (request->in_fifo && oldest != request) {
		request->doubts |= DOUBT_BIT(DOUBT_OUT_OF_ORDER);
		oldest->doubts |= DOUBT_BIT(DOUBT_OUT_OF_ORDER);
	}
}
