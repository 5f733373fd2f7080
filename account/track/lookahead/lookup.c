#include "account/track/lookahead/lookup.h"

#include <stdlib.h>

#define MAX_REQUESTS 300000
#define CHAINS CAPACITY(65536)

/* An event that is recorded twice has its second time this soon. No name is used again so soon. */
#define DOUBLED_WITHIN_NS NS_PER_MS

/* No event says that a context is gone. An idle one is kept to tell whether its seqnos skip. */
#define MAX_IDLE_CONTEXTS 10240

/* A fence's event gives only the low half of its context. Consecutive seqnos lie together. */
static inline struct request_ahead **chain_of(const struct lookup *lookup, uint64_t ctx,
					      uint32_t seqno)
{
	uint32_t hash = (uint32_t)ctx * UINT32_C(0x9e3779b1) >> 16;

	return &lookup->chains[(hash + (seqno ^ seqno >> 16)) % CHAINS];
}

void lookup_prefetch(const struct lookup *lookup, const struct event *event)
{
	__builtin_prefetch(chain_of(lookup, event->gpu.ctx, event->gpu.seqno));
}

void lookup_init(struct lookup *lookup, struct error *error)
{
	lookup->error = error;
	TAILQ_INIT(&lookup->idle);
	lookup->chains = memory_resident(CHAINS * sizeof(struct request_ahead *));
}

/* A context's `ctx` is unique within its space: a device's index, and some of these. */
enum {
	SPACE_OF_HANDLES = MAX_ENGINES,
	SPACE_OF_AWAITED = MAX_ENGINES << 1,
	SPACE_OF_REPLACED = MAX_ENGINES << 2,
	SPACE_OF_SIBLINGS = MAX_ENGINES << 3, /* times the sibling's place */
};

static uint64_t space_of(const struct event *event, const struct engine_ahead *engine)
{
	return engine->info->device->index |
	       (event->flags & EVENT_BY_HANDLE ? SPACE_OF_HANDLES : 0);
}

/* The key of an entity whose address another has taken over is its number. */
static uint64_t key_of(const struct context_ahead *context)
{
	return context->space & SPACE_OF_REPLACED ? context->number : context->ctx;
}

static struct context_ahead *hold_context(struct lookup *lookup, uint64_t ctx, uint64_t space,
					  struct engine_ahead *engine)
{
	struct context_ahead *context = map_get(&lookup->contexts, ctx, space);
	const struct device_info *device = engine->info->device;

	if (!context) {
		context = pool_take(&lookup->context_pool, sizeof(*context));
		*context = (struct context_ahead){
			.ctx = ctx,
			.space = space,
			.number = space & SPACE_OF_HANDLES ? ++lookup->last_ordinal : ctx,
			.device = device,
			.engine = engine->info->kind == ENGINE_UNPLACED ? NULL : engine,
			.by_handle = space & SPACE_OF_HANDLES,
		};
		map_put(&lookup->contexts, ctx, space, context);
		if (lookup->device_count <= device->index)
			lookup->device_count = device->index + 1U;
	} else if (!context->requests) {
		TAILQ_REMOVE(&lookup->idle, context, idle_link);
		lookup->idle_contexts--;
	}
	context->requests++;
	return context;
}

static inline struct request_ahead *create(struct lookup *lookup, const struct event *event,
					   struct context_ahead *context, bool job)
{
	size_t size = job ? sizeof(struct job_ahead) : sizeof(struct request_ahead);
	struct request_ahead *request =
		pool_take(job ? &lookup->job_pool : &lookup->request_pool, size);

	if (lookup->requests++ == MAX_REQUESTS)
		error_no_answer(
			lookup->error, "limit",
			"the trace passes the limit of %d requests in flight\n"
			"hint: their ends are missing; record the events that trace2stats --events lists",
			MAX_REQUESTS);
	if (job && !context->entity) {
		context->entity = pool_take(&lookup->entity_pool, sizeof(*context->entity));
		*context->entity = (struct entity_ahead){ 0 };
	}
	memory_clear(request, size);
	request->context = context;
	request->seqno = event->gpu.seqno;
	request->job = job;
	request->number = ++lookup->last_number;
	request->first_ns = event->time_ns;
	return request;
}

static inline void add_name(struct lookup *lookup, struct request_ahead *request)
{
	struct request_ahead **chain = chain_of(lookup, request->context->ctx, request->seqno);

	request->next_in_chain = *chain;
	*chain = request;
}

static inline void drop_name(struct lookup *lookup, const struct request_ahead *request)
{
	struct request_ahead **link = chain_of(lookup, request->context->ctx, request->seqno);

	while (*link && *link != request)
		link = &(*link)->next_in_chain;
	if (*link)
		*link = request->next_in_chain;
}

static inline struct request_ahead *find_by_name(const struct lookup *lookup,
						 const struct event *event,
						 const struct engine_ahead *engine)
{
	struct request_ahead *request = *chain_of(lookup, event->gpu.ctx, event->gpu.seqno);

	while (request &&
	       (request->seqno != event->gpu.seqno || request->context->ctx != event->gpu.ctx ||
		request->context->device != engine->info->device))
		request = request->next_in_chain;
	return request;
}

/* An add starts a new request, unless it merely comes second among lines of one time. */
static inline bool starts_anew(const struct request_ahead *request, const struct event *event)
{
	return event->kind == EVENT_ADD && (request->added || request->first_ns != event->time_ns);
}

static inline bool is_doubled(const struct request_ahead *request, const struct event *add)
{
	return request->added &&
	       add->time_ns - request->first_ns <= (request->ends ? 0 : DOUBLED_WITHIN_NS);
}

struct request_ahead *lookup_request(struct lookup *lookup, const struct event *event,
				     struct engine_ahead *engine)
{
	struct request_ahead *request = find_by_name(lookup, event, engine);

	if (request && !starts_anew(request, event))
		return request;
	if (request && is_doubled(request, event))
		return NULL;
	if (request)
		drop_name(lookup, request);
	request = create(lookup, event,
			 hold_context(lookup, event->gpu.ctx, engine->info->device->index, engine),
			 false);
	request->engine = engine;
	add_name(lookup, request);
	return request;
}

static bool is_other_process(const struct thread *a, const struct thread *b)
{
	if (!a || !b || threads_are_one(a, b))
		return false;
	if (thread_pid(a) >= 0 && thread_pid(b) >= 0)
		return a->process != b->process;
	return a->comm && b->comm && strcmp(a->comm, b->comm) != 0;
}

/* An entity's address is used again once it is freed. The old entity keeps the jobs that it has. */
static void check_for_new_entity(struct lookup *lookup, const struct event *push, uint64_t space,
				 uint32_t fence_context)
{
	struct context_ahead *old = map_get(&lookup->contexts, push->gpu.ctx, space);

	if (!old || !(fence_context && old->entity->fence_context
			      ? fence_context != old->entity->fence_context
			      : is_other_process(old->entity->pusher, event_thread(push))))
		return;
	map_remove(&lookup->contexts, push->gpu.ctx, space);
	old->space |= SPACE_OF_REPLACED;
	map_put(&lookup->contexts, key_of(old), old->space, old);
}

static struct job_ahead *create_job(struct lookup *lookup, const struct event *event,
				    struct engine_ahead *engine)
{
	struct context_ahead *context =
		hold_context(lookup, event->gpu.ctx, space_of(event, engine), engine);
	struct job_ahead *job = job_of(create(lookup, event, context, true));

	job->request.engine =
		engine->info->kind == ENGINE_UNPLACED && context->engine ? context->engine : engine;
	job->handle = event->gpu.handle;
	job->ring = engine->info;
	job->queue = event->flags & EVENT_HARDWARE_CLOCK ? 0 : event->gpu.queue;
	job->ready_ns = UNKNOWN;
	if (context->by_handle)
		map_put(&lookup->by_handle, event->gpu.handle, 0, job);
	else
		add_name(lookup, &job->request);
	return job;
}

static struct request_ahead *find_by_handle(const struct lookup *lookup, const struct event *event)
{
	struct request_ahead *request = map_get(&lookup->by_handle, event->gpu.handle, 0);

	return request && request->seqno == event->gpu.seqno &&
			       request->context->ctx == event->gpu.ctx
		       ? request
		       : NULL;
}

struct job_ahead *lookup_job(struct lookup *lookup, const struct event *event,
			     struct engine_ahead *engine, uint32_t fence_context)
{
	bool by_handle = event->flags & EVENT_BY_HANDLE;
	struct request_ahead *found =
		by_handle ? find_by_handle(lookup, event) : find_by_name(lookup, event, engine);

	if (found && (!found->job || starts_anew(found, event))) {
		if (event->kind == EVENT_ADD && is_doubled(found, event))
			return NULL;
		drop_name(lookup, found);
		found = NULL;
	}
	if (!found && by_handle && event->kind == EVENT_ADD)
		check_for_new_entity(lookup, event, space_of(event, engine), fence_context);

	struct job_ahead *job = found ? job_of(found) : create_job(lookup, event, engine);

	if (event->kind == EVENT_ADD)
		entity_of(job)->pusher = event_thread(event);
	job->losses = lookup->losses;
	return job;
}

void lookup_name_job(struct lookup *lookup, struct job_ahead *job, struct fence_name fence)
{
	job->fence = fence;
	entity_of(job)->fence_context = fence.context;
	map_put(&lookup->by_fence, fence.context, fence.seqno, job);
}

struct job_ahead *lookup_add_sibling(struct lookup *lookup, struct job_ahead *previous,
				     uint32_t place)
{
	const struct request_ahead *first = &previous->request;
	struct context_ahead *context = hold_context(
		lookup, first->context->number,
		first->context->device->index + (uint64_t)SPACE_OF_SIBLINGS * place, first->engine);
	struct job_ahead *job = job_of(create(
		lookup, &(struct event){ .time_ns = first->first_ns, .gpu.seqno = first->seqno },
		context, true));

	job->request.added = first->added;
	job->request.thread = first->thread;
	job->request.dispatched = true;
	job->request.dispatch = first->dispatch;
	job->ring = previous->ring;
	job->losses = previous->losses;
	job->ready_ns = previous->ready_ns;
	job->doubts = previous->doubts;
	job->previous_sibling = previous;
	return previous->next_sibling = job;
}

struct request_ahead *lookup_add_awaited(struct lookup *lookup, const struct event *wait,
					 struct engine_ahead *engine)
{
	struct request_ahead *request = create(
		lookup, wait,
		hold_context(lookup, (uint32_t)wait->gpu.ctx, SPACE_OF_AWAITED, engine), false);

	request->engine = engine;
	request->only_waited = request->ends = true;
	map_put(&lookup->by_fence, (uint32_t)wait->gpu.ctx, wait->gpu.seqno, request);
	return request;
}

static inline bool has_fence(const struct request_ahead *request, struct fence_name fence)
{
	return request->seqno == fence.seqno && (uint32_t)request->context->ctx == fence.context;
}

struct request_ahead *lookup_signalled(const struct lookup *lookup, const struct event *event)
{
	struct request_ahead *request, *oldest = NULL;

	for (request = *chain_of(lookup, event->gpu.ctx, event->gpu.seqno); request;
	     request = request->next_in_chain)
		if (has_fence(request, fence_of(event)) && !request->ends)
			oldest = request;
	if (oldest)
		return oldest;
	request = map_get(&lookup->by_fence, (uint32_t)event->gpu.ctx, event->gpu.seqno);
	return request && !request->ends ? request : NULL;
}

static struct request_ahead *find_by_fence(const struct lookup *lookup, struct fence_name fence)
{
	struct request_ahead *request = *chain_of(lookup, fence.context, fence.seqno);

	while (request && !has_fence(request, fence))
		request = request->next_in_chain;
	return request ? request : map_get(&lookup->by_fence, fence.context, fence.seqno);
}

/*
 * A wait may begin on a stand-in, before its request turns up. The stand-in then gets the wait's
 * end too, unless the request has had waits of its own.
 */
struct request_ahead *lookup_awaited(const struct lookup *lookup, const struct event *wait)
{
	struct request_ahead *request = find_by_fence(lookup, fence_of(wait)),
			     *stand_in = map_get(&lookup->by_fence, (uint32_t)wait->gpu.ctx,
						 wait->gpu.seqno);

	return stand_in && !request->wait_ends ? stand_in : request;
}

struct job_ahead *lookup_job_of_fence(const struct lookup *lookup, struct fence_name fence)
{
	struct request_ahead *request = find_by_fence(lookup, fence);

	return request && request->job ? job_of(request) : NULL;
}

struct job_ahead *lookup_job_of_handle(const struct lookup *lookup, uint64_t handle)
{
	return map_get(&lookup->by_handle, handle, 0);
}

struct job_ahead *lookup_take_handle(struct lookup *lookup, uint64_t handle)
{
	struct job_ahead *job = lookup_job_of_handle(lookup, handle);

	map_remove(&lookup->by_handle, handle, 0);
	return job;
}

const struct context_ahead *lookup_context_of_fence(const struct lookup *lookup,
						    const struct event *event)
{
	const struct context_ahead *context = NULL;

	for (size_t device = 0; !context && device < lookup->device_count; device++)
		context = map_get(&lookup->contexts, event->gpu.ctx, device);
	return context;
}

const struct entity_ahead *lookup_entity(const struct lookup *lookup, const struct event *event,
					 const struct engine_ahead *engine)
{
	const struct context_ahead *context =
		map_get(&lookup->contexts, event->gpu.ctx, space_of(event, engine));

	return context ? context->entity : NULL;
}

static void unmap(struct map *map, uint64_t a, uint64_t b, const void *value)
{
	if (map_get(map, a, b) == value)
		map_remove(map, a, b);
}

static void forget_job(struct lookup *lookup, const struct job_ahead *job)
{
	unmap(&lookup->by_handle, job->handle, 0, job);
	unmap(&lookup->by_fence, job->fence.context, job->fence.seqno, job);
	if (job->previous_sibling)
		job->previous_sibling->next_sibling = job->next_sibling;
	if (job->next_sibling)
		job->next_sibling->previous_sibling = job->previous_sibling;
}

void lookup_forget_request(struct lookup *lookup, const struct request_ahead *finished)
{
	struct context_ahead *context = finished->context;

	if (finished->job)
		forget_job(lookup, job_of(finished));
	else if (finished->only_waited)
		unmap(&lookup->by_fence, context->ctx, finished->seqno, finished);
	if (!context->by_handle)
		drop_name(lookup, finished);
	if (context->last_in == finished)
		context->last_in = NULL;
	if (!--context->requests) {
		TAILQ_INSERT_TAIL(&lookup->idle, context, idle_link);
		lookup->idle_contexts++;
	}
	lookup->requests--;
	pool_give(finished->job ? &lookup->job_pool : &lookup->request_pool, (void *)finished);
}

struct context_ahead *lookup_stale_context(const struct lookup *lookup)
{
	return lookup->idle_contexts > MAX_IDLE_CONTEXTS ? TAILQ_FIRST(&lookup->idle) : NULL;
}

void lookup_forget_context(struct lookup *lookup, struct context_ahead *context)
{
	TAILQ_REMOVE(&lookup->idle, context, idle_link);
	lookup->idle_contexts--;
	map_remove(&lookup->contexts, key_of(context), context->space);
	if (context->entity)
		pool_give(&lookup->entity_pool, context->entity);
	pool_give(&lookup->context_pool, context);
}

void lookup_release(struct lookup *lookup)
{
	free(lookup->chains);
	map_release(&lookup->by_handle, NULL);
	map_release(&lookup->by_fence, NULL);
	map_release(&lookup->contexts, NULL);
	pool_release(&lookup->request_pool);
	pool_release(&lookup->job_pool);
	pool_release(&lookup->context_pool);
	pool_release(&lookup->entity_pool);
}
