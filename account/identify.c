#include "account/identify.h"

#include <stdlib.h>

#include "account/account.h"
#include "account/foresight.h"
#include "account/waits.h"

#define MAX_REQUESTS 300000
#define MAX_CONTEXTS 500000
#define BLOCK_REQUESTS 256

#define FIRST_NAME_CHAINS 16384

/* A fence's event gives only the low half of its context. Seqnos that follow each other lie
 * together. */
static inline struct request **chain_of(const struct identities *identities, uint64_t ctx,
					uint32_t seqno)
{
	return &identities->by_name[(((uint32_t)ctx * UINT64_C(0x9e3779b97f4a7c15) >> 40) +
				     (seqno ^ seqno >> 14)) &
				    (identities->name_chains - 1)];
}

static void grow_chains(struct identities *identities)
{
	struct request **old = identities->by_name;
	size_t old_count = identities->name_chains,
	       count = old_count ? old_count * 4 : FIRST_NAME_CHAINS;

	identities->by_name = memory_zeroed(count * sizeof(struct request *));
	identities->name_chains = count;
	for (size_t i = 0; i < old_count; i++) {
		for (struct request *request = old[i], *next; request; request = next) {
			struct request **end = chain_of(identities, request->ctx, request->seqno);

			while (*end)
				end = &(*end)->next_name;
			next = request->next_name;
			request->next_name = NULL;
			*end = request;
		}
	}
	free(old);
}

void identities_init(struct identities *identities)
{
	grow_chains(identities);
}

struct request *identify_slot(const struct identities *identities, uint32_t slot)
{
	return &identities->blocks.items[slot / BLOCK_REQUESTS][slot % BLOCK_REQUESTS];
}

static struct request *take_spare(struct account *account)
{
	struct identities *identities = &account->identities;
	struct request *request = identities->spare;

	if (request) {
		identities->spare = request->next_name;
		return request;
	}
	if (identities->slots == MAX_REQUESTS)
		error_no_answer(
			account->error, "limit",
			"the trace passes the limit of %d requests in flight\n"
			"hint: their ends are missing; record the events that trace2stats --events lists",
			MAX_REQUESTS);
	if (identities->slots > identities->name_chains / 2)
		grow_chains(identities);
	if (identities->slots % BLOCK_REQUESTS == 0)
		ARRAY_PUSH(identities->blocks) = memory_alloc(BLOCK_REQUESTS * sizeof(*request));
	request = identify_slot(identities, identities->slots);
	request->slot = identities->slots++;
	return request;
}

static struct context *obtain_context(struct account *account, const struct event *event,
				      const struct device_info *device)
{
	struct identities *identities = &account->identities;
	bool opaque = event->flags & EVENT_BY_HANDLE;
	struct context *context =
		map_obtain(&identities->contexts, event->ctx, (uint64_t)device->index << 1 | opaque,
			   sizeof(*context));

	if (context->device)
		return context;
	if (identities->contexts.count > MAX_CONTEXTS)
		error_no_answer(account->error, "limit",
				"the trace passes the limit of %d contexts\n"
				"hint: record for a shorter time, or split the trace",
				MAX_CONTEXTS);
	context->number = opaque ? ++identities->ordinals : event->ctx;
	context->device = device;
	TAILQ_INIT(&context->requests);
	return context;
}

static void drop_name(struct identities *identities, struct request *request)
{
	struct request **link = chain_of(identities, request->ctx, request->seqno);

	while (*link && *link != request)
		link = &(*link)->next_name;
	if (*link)
		*link = request->next_name;
}

void identify_forget(struct identities *identities, struct request *request)
{
	if (!request->by_handle)
		drop_name(identities, request);
	else if (!request->ahead.ended &&
		 map_get(&identities->by_handle, request->handle, 0) == request)
		map_remove(&identities->by_handle, request->handle, 0);
	if (request->context->ahead.last_in == request)
		request->context->ahead.last_in = NULL;
	request->next_name = identities->spare;
	identities->spare = request;
}

static struct request *create(struct account *account, const struct event *event,
			      struct engine *engine)
{
	struct identities *identities = &account->identities;
	struct request *request = take_spare(account);
	struct context *context = obtain_context(account, event, engine->info->device);

	*request = (struct request){
		.number = ++identities->numbers,
		.slot = request->slot,
		.seqno = event->seqno,
		.ctx = event->ctx,
		.device = engine->device,
		.context = context,
		.engine = engine->info->kind == ENGINE_UNPLACED && context->ahead.engine
				  ? context->ahead.engine
				  : engine,
		.first_ns = event->time_ns,
		.add_ns = UNKNOWN,
		.submit_ns = UNKNOWN,
		.start_ns = UNKNOWN,
		.ready_ns = UNKNOWN,
		.result.done_ns = UNKNOWN,
		.job = event->flags & EVENT_JOB,
		.by_handle = event->flags & EVENT_BY_HANDLE,
		.handle = event->handle,
		.ahead.next_in_ns = UNKNOWN,
	};
	if (identities->newest)
		identities->newest->next_added = request;
	identities->newest = request;
	if (request->by_handle) {
		map_put(&identities->by_handle, event->handle, 0, request);
	} else {
		struct request **chain = chain_of(identities, event->ctx, event->seqno);

		request->next_name = *chain;
		*chain = request;
	}
	return request;
}

static inline struct request *find(const struct identities *identities, const struct event *event,
				   const struct engine *engine)
{
	struct request *request;

	if (event->flags & EVENT_BY_HANDLE) {
		request = map_get(&identities->by_handle, event->handle, 0);
		return request && request->seqno == event->seqno && request->ctx == event->ctx
			       ? request
			       : NULL;
	}
	request = *chain_of(identities, event->ctx, event->seqno);
	while (request && (request->seqno != event->seqno || request->ctx != event->ctx ||
			   request->device != engine->device))
		request = request->next_name;
	return request;
}

static inline struct request *find_or_create(struct account *account, const struct event *event)
{
	struct engine *engine = &account->engines.all[event->engine];
	struct request *request = find(&account->identities, event, engine);

	/* An add starts a new request, unless it merely comes second among lines of one time. */
	if (request && event->kind == EVENT_ADD &&
	    (request->add_ns != UNKNOWN || request->first_ns != event->time_ns)) {
		if (!request->by_handle)
			drop_name(&account->identities, request);
		request = NULL;
	}
	return request ? request : create(account, event, engine);
}

/* Only the first sign of a request's end is of use. */
static struct request *find_signalled(struct identities *identities, const struct event *event)
{
	struct request *request, *oldest = NULL;

	if (event->flags & EVENT_BY_HANDLE) {
		request = map_get(&identities->by_handle, event->handle, 0);
		map_remove(&identities->by_handle, event->handle, 0);
		return request;
	}
	for (request = *chain_of(identities, event->ctx, event->seqno); request;
	     request = request->next_name)
		if (request->seqno == event->seqno &&
		    (uint32_t)request->ctx == (uint32_t)event->ctx && !request->ahead.ended)
			oldest = request;
	return oldest;
}

/* Where two layers report each job, the scheduler's is used if it shows the runs. */
static bool is_other_layer(const struct engines *engines, const struct event *event)
{
	if (event->flags & EVENT_DUPLICATE)
		return engines->has_scheduler_runs;
	return engines->has_echoes && !engines->has_scheduler_runs;
}

struct request *identify_event(struct account *account, const struct event *event)
{
	struct request *request = NULL;

	if ((event->flags & EVENT_JOB) && is_other_layer(&account->engines, event))
		return NULL;
	if (event_names_request(event->kind))
		request = find_or_create(account, event);
	else if (event->kind == EVENT_SIGNAL)
		request = find_signalled(&account->identities, event);
	else if (event->kind == EVENT_NOTIFY)
		foresee_notify(&account->engines.all[event->engine], event->value);
	if (!request || (event->kind == EVENT_RETIRE && request->ahead.ended &&
			 request->ahead.handed && !account->observers.want_events))
		return NULL; /* most retires come long after the end, and tell nothing */
	request->references++;
	foresee_event(account, event, request);
	return request;
}

void identify_place(struct account *account, const struct event *place, struct request *job)
{
	if (job)
		foresee_engine(job, &account->engines.all[place->engine]);
}

void identities_release(struct identities *identities)
{
	for (uint32_t slot = 0; slot < identities->slots; slot++)
		waits_release(identify_slot(identities, slot)->waits);
	for (size_t i = 0; i < identities->blocks.count; i++)
		free(identities->blocks.items[i]);
	free(identities->blocks.items);
	free(identities->by_name);
	map_release(&identities->by_handle, NULL);
	map_release(&identities->contexts, free);
}
