#include "account/track/lookup.h"

#include <stdlib.h>

#define MAX_REQUESTS 300000
#define CHAINS 65536

/* An event that is recorded twice has its second time this soon. No name is used again so soon. */
#define DOUBLED_WITHIN_NS NS_PER_MS

/* No event says that a context is gone. An idle one is kept to tell whether its seqnos skip. */
#define MAX_IDLE_CONTEXTS 10240

/* A fence's event gives only the low half of its context. Consecutive seqnos lie together. */
static inline struct request_ahead **chain_of(const struct lookup *lookup, uint64_t ctx,
					      uint32_t seqno)
{
	uint64_t hash = (uint32_t)ctx * UINT64_C(0x9e3779b97f4a7c15) >> 40;

	return &lookup->chains[(hash + (seqno ^ seqno >> 16)) % CHAINS];
}

void lookup_init(struct lookup *lookup, struct error *error)
{
	lookup->error = error;
	TAILQ_INIT(&lookup->idle);
	lookup->chains = memory_resident(CHAINS * sizeof(struct request_ahead *));
}

static uint64_t namespace_of(const struct device_info *device, bool by_handle)
{
	return (uint64_t)device->index << 1 | by_handle;
}

static struct context_ahead *hold_context(struct lookup *lookup, const struct event *event,
					  const struct device_info *device)
{
	bool by_handle = event->flags & EVENT_BY_HANDLE;
	struct context_ahead *context =
		map_get(&lookup->contexts, event->ctx, namespace_of(device, by_handle));

	if (!context) {
		context = pool_take(&lookup->context_pool, sizeof(*context));
		*context = (struct context_ahead){
			.ctx = event->ctx,
			.number = by_handle ? ++lookup->last_ordinal : event->ctx,
			.device = device,
			.by_handle = by_handle,
		};
		map_put(&lookup->contexts, event->ctx, namespace_of(device, by_handle), context);
	} else if (!context->requests) {
		TAILQ_REMOVE(&lookup->idle, context, idle_link);
		lookup->idle_contexts--;
	}
	context->requests++;
	return context;
}

FLATTEN static struct request_ahead *create(struct lookup *lookup, const struct event *event,
					    struct engine_ahead *engine)
{
	if (lookup->requests++ == MAX_REQUESTS)
		error_no_answer(
			lookup->error, "limit",
			"the trace passes the limit of %d requests in flight\n"
			"hint: their ends are missing; record the events that trace2stats --events lists",
			MAX_REQUESTS);

	struct context_ahead *context = hold_context(lookup, event, engine->info->device);
	struct request_ahead *request = pool_take(&lookup->request_pool, sizeof(*request));

	memory_clear(request, sizeof(*request));
	request->context = context;
	request->engine =
		engine->info->kind == ENGINE_UNPLACED && context->engine ? context->engine : engine;
	request->seqno = event->seqno;
	request->job = event->flags & EVENT_JOB;
	request->number = ++lookup->last_number;
	request->handle = event->handle;
	request->first_ns = event->time_ns;
	if (context->by_handle) {
		map_put(&lookup->by_handle, event->handle, 0, request);
	} else {
		struct request_ahead **chain = chain_of(lookup, event->ctx, event->seqno);

		request->next_in_chain = *chain;
		*chain = request;
	}
	return request;
}

static void drop_name(struct lookup *lookup, const struct request_ahead *request)
{
	if (request->context->by_handle) {
		if (!request->ends && map_get(&lookup->by_handle, request->handle, 0) == request)
			map_remove(&lookup->by_handle, request->handle, 0);
		return;
	}

	struct request_ahead **link = chain_of(lookup, request->context->ctx, request->seqno);

	while (*link && *link != request)
		link = &(*link)->next_in_chain;
	if (*link)
		*link = request->next_in_chain;
}

static inline struct request_ahead *find(const struct lookup *lookup, const struct event *event,
					 const struct engine_ahead *engine)
{
	struct request_ahead *request;

	if (event->flags & EVENT_BY_HANDLE) {
		request = map_get(&lookup->by_handle, event->handle, 0);
		return request && request->seqno == event->seqno &&
				       request->context->ctx == event->ctx
			       ? request
			       : NULL;
	}
	request = *chain_of(lookup, event->ctx, event->seqno);
	while (request && (request->seqno != event->seqno || request->context->ctx != event->ctx ||
			   request->context->device != engine->info->device))
		request = request->next_in_chain;
	return request;
}

struct request_ahead *lookup_request(struct lookup *lookup, const struct event *event,
				     struct engine_ahead *engine)
{
	struct request_ahead *request = find(lookup, event, engine);

	/* An add starts a new request, unless it merely comes second among lines of one time. */
	if (request && event->kind == EVENT_ADD &&
	    (request->added || request->first_ns != event->time_ns)) {
		if (request->added &&
		    event->time_ns - request->first_ns <= (request->ends ? 0 : DOUBLED_WITHIN_NS))
			return NULL;
		drop_name(lookup, request);
		request = NULL;
	}
	return request ? request : create(lookup, event, engine);
}

struct request_ahead *lookup_signalled(struct lookup *lookup, const struct event *event)
{
	struct request_ahead *request, *oldest = NULL;

	if (event->flags & EVENT_BY_HANDLE) {
		request = map_get(&lookup->by_handle, event->handle, 0);
		map_remove(&lookup->by_handle, event->handle, 0);
		return request;
	}
	for (request = *chain_of(lookup, event->ctx, event->seqno); request;
	     request = request->next_in_chain)
		if (request->seqno == event->seqno &&
		    (uint32_t)request->context->ctx == (uint32_t)event->ctx && !request->ends)
			oldest = request;
	return oldest;
}

void lookup_forget_request(struct lookup *lookup, const struct request_ahead *finished)
{
	struct context_ahead *context = finished->context;

	drop_name(lookup, finished);
	if (context->last_in == finished)
		context->last_in = NULL;
	if (!--context->requests) {
		TAILQ_INSERT_TAIL(&lookup->idle, context, idle_link);
		lookup->idle_contexts++;
	}
	lookup->requests--;
	pool_give(&lookup->request_pool, (void *)finished);
}

struct context_ahead *lookup_stale_context(const struct lookup *lookup)
{
	return lookup->idle_contexts > MAX_IDLE_CONTEXTS ? TAILQ_FIRST(&lookup->idle) : NULL;
}

void lookup_forget_context(struct lookup *lookup, struct context_ahead *context)
{
	TAILQ_REMOVE(&lookup->idle, context, idle_link);
	lookup->idle_contexts--;
	map_remove(&lookup->contexts, context->ctx,
		   namespace_of(context->device, context->by_handle));
	pool_give(&lookup->context_pool, context);
}

void lookup_release(struct lookup *lookup)
{
	free(lookup->chains);
	map_release(&lookup->by_handle, NULL);
	map_release(&lookup->contexts, NULL);
	pool_release(&lookup->request_pool);
	pool_release(&lookup->context_pool);
}
