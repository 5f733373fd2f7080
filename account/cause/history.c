#include "account/cause/history.h"

#include <stdlib.h>

#define USUAL_CAPACITY CAPACITY(65536)

/* How long a request whose end is lost is taken to have lasted, at most, past its last event. */
#define LOST_END_NS (100 * NS_PER_MS)

static struct past_request *place_of(const struct history *history, uint64_t number)
{
	return &history->requests[number & (history->capacity - 1)];
}

/* An upper bound does not show whose turn it is once an engine has the requests of two clients. */
static void note_sharing(struct history *history, const struct past_request *added)
{
	uint64_t *number = &history->first_in_turn[added->engine->index];
	const struct past_request *first = history_request(history, *number);

	if (first && threads_are_one_client(first->thread, added->thread))
		return;
	for (; first && *number < added->number; ++*number)
		if (place_of(history, *number)->engine == added->engine)
			place_of(history, *number)->alone_until_ns = added->add_ns;
	*number = added->number;
}

/* A step of a profile may have more requests than the usual ring, half of which is dropped at once.
 */
COLD static void make_room_for_frames(struct history *history)
{
	if (history->capacity >= 3 * history->overview->most_requests_in_frame)
		return;
	while (history->capacity < 3 * history->overview->most_requests_in_frame)
		history->capacity *= 2;
	free(history->requests);
	history->requests = memory_zeroed(history->capacity * sizeof(*history->requests));
}

static void see_begin(void *self, const struct request_id *id, const struct engine *engine)
{
	struct history *history = self;

	if (!history->last_number)
		make_room_for_frames(history);

	struct past_request *past = place_of(history, id->number);

	if (past->number > id->number)
		return;
	history->start_ns = max_ns(history->start_ns, past->add_ns);
	memory_clear(past, sizeof(*past));
	past->number = id->number;
	past->ctx = id->ctx;
	past->seqno = id->seqno;
	past->thread = id->thread;
	past->engine = engine;
	past->add_ns = id->first_ns;
	past->end_ns = past->alone_until_ns = INT64_MAX;
	past->is_open = true;
	if (engine->device->accuracy == ACCURACY_UPPER_BOUND)
		note_sharing(history, past);
	if (id->number > history->last_number)
		history->last_number = id->number;
}

static int64_t end_of(const struct request *request)
{
	if (request->outcome == OUTCOME_DONE)
		return request->done_ns;
	return request->outcome == OUTCOME_END_LOST
		       ? min_ns(request->final_ns, request->last_event_ns + LOST_END_NS)
	       : request->outcome == OUTCOME_CANCELLED ? request->final_ns
						       : LATEST_NS;
}

struct past_request past_request_of(const struct request *request)
{
	const struct request_id *id = request->id;
	uint32_t doubts = request_doubts(request);
	bool submitted = request->stage_ns[STAGE_QUEUED] != UNKNOWN;
	int64_t end_ns = max_ns(end_of(request), id->first_ns),
		ready_ns = submitted ? request->submit_ns : request->start_ns;
	bool is_profiled = request->engine->device->is_profiled;

	/* A stream runs in order, so the work ahead held it up whether it was ready or not. */
	if (is_profiled)
		ready_ns = id->first_ns;

	return (struct past_request){
		.number = id->number,
		.ctx = id->ctx,
		.thread = id->thread,
		.runner = request->runner,
		.engine = request->engine,
		.add_ns = id->first_ns,
		.ready_ns = ready_ns == UNKNOWN ? end_ns
						: min_ns(max_ns(ready_ns, id->first_ns), end_ns),
		.end_ns = end_ns,
		.blocker = request->blocker ? *request->blocker : (struct blocker){ 0 },
		.seqno = id->seqno,
		.doubts = (uint16_t)doubts,
		.is_complete =
			request->outcome == OUTCOME_DONE && (!request->partial || is_profiled),
		.shows_submit =
			submitted && !is_profiled && !(doubts & DOUBT_BIT(DOUBT_NO_DEPENDENCIES)),
	};
}

/* A request's record may follow that of one which ended a little later. */
static void add_end(struct history *history, const struct past_request *request)
{
	if (history->ends.count == history->capacity)
		ARRAY_DROP(history->ends, history->capacity / 2);

	size_t place = history->ends.count;

	ARRAY_RESERVE(history->ends, place + 1);
	for (history->ends.count++;
	     place && history->ends.items[place - 1].end_ns > request->end_ns; place--)
		history->ends.items[place] = history->ends.items[place - 1];
	history->ends.items[place] = (struct past_end){ request->end_ns, request->number };
}

static void see_request(void *self, const struct request *request)
{
	struct history *history = self;
	struct past_request *past = place_of(history, request->id->number);
	int64_t alone_until_ns = past->alone_until_ns;

	if (past->number != request->id->number)
		return;
	*past = past_request_of(request);
	past->alone_until_ns = alone_until_ns;
	if (history->threads.threads && request->outcome == OUTCOME_DONE && !request->is_drivers)
		add_end(history, past);
}

static void forget_occupant(void *occupant)
{
	free(((struct occupant *)occupant)->slices.items);
	free(occupant);
}

static uint64_t key_of(const struct engine *engine, uint64_t ctx)
{
	return ctx << 8 | engine->index;
}

/* What lies before the trim before last goes, so that memory stays flat. */
static void trim(struct history *history, int64_t now_ns)
{
	history->start_ns = max_ns(history->start_ns, history->trimmed_ns[1]);
	history->trimmed_ns[1] = history->trimmed_ns[0];
	history->trimmed_ns[0] = now_ns;
	history->slices_since_trim = 0;
	for (size_t i = 0; i < history->overview->engine_count; i++) {
		for (struct occupant *occupant = LIST_FIRST(&history->by_engine[i]), *next;
		     occupant; occupant = next) {
			next = LIST_NEXT(occupant, link);
			ARRAY_DROP(occupant->slices,
				   (size_t)(occupant_slice_after(occupant, history->start_ns) -
					    occupant->slices.items));
			if (occupant->slices.count)
				continue;
			LIST_REMOVE(occupant, link);
			map_remove(&history->occupants, (uintptr_t)occupant->thread,
				   key_of(occupant->engine, occupant->ctx));
			forget_occupant(occupant);
		}
	}
}

static void see_slice(void *self, const struct slice *slice)
{
	struct history *history = self;
	const struct request_id *id = slice->request;
	const struct engine *engine = slice->engine;

	if (slice->ctxsave)
		return;

	uint64_t ctx = engine->doubts & DOUBT_BIT(DOUBT_SIDE_BY_SIDE) ? id->ctx : 0;
	struct occupant *occupant = map_obtain(&history->occupants, (uintptr_t)id->thread,
					       key_of(engine, ctx), sizeof(*occupant));
	struct past_slice past = { slice->start_ns, slice->end_ns, 0, id->ctx, id->seqno };

	if (occupant->slices.count) {
		const struct past_slice *last = occupant_end(occupant) - 1;

		past.start_ns = max_ns(past.start_ns, last->end_ns);
		past.end_ns = max_ns(past.end_ns, past.start_ns);
		past.before_ns = last->before_ns + last->end_ns - last->start_ns;
		LIST_REMOVE(occupant, link);
	} else {
		*occupant = (struct occupant){ .thread = id->thread, .engine = engine, .ctx = ctx };
	}
	ARRAY_PUSH(occupant->slices) = past;
	LIST_INSERT_HEAD(&history->by_engine[engine->index], occupant, link);
	if (++history->slices_since_trim >= history->capacity / 2)
		trim(history, slice->end_ns);
}

static void see_progress(void *self, int64_t time_ns)
{
	struct history *history = self;

	history->now_ns = max_ns(history->now_ns, time_ns);
}

void history_follow(struct history *history, struct records *records, bool has_frames)
{
	static const struct observer observer = { .progress = see_progress,
						  .any_begin = see_begin,
						  .any_slice = see_slice,
						  .any_request = see_request };

	if (has_frames)
		thread_history_follow(&history->threads, records);
	history->overview = &records->overview;
	history->capacity = USUAL_CAPACITY;
	history->requests = memory_large_zeroed(history->capacity * sizeof(*history->requests));
	records_observe(records, &observer, history);
}

int64_t history_settled_ns(struct history *history)
{
	for (; history->oldest_open <= history->last_number; history->oldest_open++) {
		const struct past_request *request = history_request(history, history->oldest_open);

		if (request && request->is_open &&
		    history->last_number - request->number < history->capacity / 2)
			return max_ns(request->add_ns, history->trimmed_ns[1]);
	}
	return history->now_ns;
}

/* What is asked for is mostly recent, so the search widens from the end. */
const struct past_slice *occupant_slice_after(const struct occupant *occupant, int64_t time_ns)
{
	const struct past_slice *slices = occupant->slices.items;
	size_t high = occupant->slices.count, step = 1;

	for (; step <= high && slices[high - step].end_ns > time_ns; step *= 2)
		high -= step;
	for (size_t low = step <= high ? high - step + 1 : 0; low < high;) {
		size_t middle = (low + high) / 2;

		if (slices[middle].end_ns > time_ns)
			high = middle;
		else
			low = middle + 1;
	}
	return slices + high;
}

static int64_t time_before(const struct occupant *occupant, int64_t time_ns)
{
	const struct past_slice *slice = occupant_slice_after(occupant, time_ns);

	slice -= slice == occupant_end(occupant);
	return slice->before_ns + max_ns(min_ns(time_ns, slice->end_ns) - slice->start_ns, 0);
}

void history_visit_engine(const struct history *history, const struct engine *engine,
			  struct stretch stretch, bool by_slice, occupant_fn *visit, void *self)
{
	const struct occupant *occupant;

	FOR_OCCUPANTS_SINCE(occupant, history, engine->index, stretch.start_ns) {
		struct culprit culprit = { .thread = occupant->thread,
					   .engine = engine,
					   .ctx = occupant->ctx };

		if (!by_slice) {
			visit(self, &culprit, stretch.start_ns,
			      time_before(occupant, stretch.end_ns) -
				      time_before(occupant, stretch.start_ns));
			continue;
		}
		for (const struct past_slice *slice =
			     occupant_slice_after(occupant, stretch.start_ns);
		     slice < occupant_end(occupant) && slice->start_ns < stretch.end_ns; slice++) {
			culprit.ctx = slice->ctx;
			culprit.seqno = slice->seqno;
			visit(self, &culprit, max_ns(slice->start_ns, stretch.start_ns),
			      min_ns(slice->end_ns, stretch.end_ns) -
				      max_ns(slice->start_ns, stretch.start_ns));
		}
	}
}

void history_visit_cpu(const struct history *history, uint32_t cpu, struct stretch stretch,
		       occupant_fn *visit, void *self)
{
	if (cpu >= history->threads.cpus.count)
		return;

	const struct cpu_log *turns = &history->threads.cpus.items[cpu];

	for (size_t i = COUNT_BEFORE(*turns, start_ns, stretch.end_ns);
	     i && stretch_length(stretch); i--) {
		struct stretch turn = stretch_take_after(&stretch, turns->items[i - 1].start_ns);

		visit(self, &(struct culprit){ .thread = turns->items[i - 1].thread, .cpu = cpu },
		      turn.start_ns, stretch_length(turn));
	}
}

struct ahead_of {
	const struct request_id *request;
	int64_t own_ns; /* that its thread's time includes; UNKNOWN if the slices come one by one */
	occupant_fn *visit;
	void *self;
};

static void visit_unless_own(void *self, const struct culprit *occupant, int64_t start_ns,
			     int64_t ns)
{
	const struct ahead_of *ahead = self;
	const struct request_id *request = ahead->request;

	if (ahead->own_ns != UNKNOWN && occupant->thread == request->thread)
		ns -= ahead->own_ns;
	else if (ahead->own_ns == UNKNOWN && occupant->ctx == request->ctx &&
		 occupant->seqno == request->seqno)
		return;
	if (ns > 0)
		ahead->visit(ahead->self, occupant, start_ns, ns);
}

void history_visit_ahead_of(const struct history *history, const struct request *request,
			    bool by_slice, occupant_fn *visit, void *self)
{
	/* What runs beside a job does not hold it up. */
	bool ends_at_start = (request_doubts(request) & DOUBT_BIT(DOUBT_SIDE_BY_SIDE)) &&
			     request->start_ns != UNKNOWN;
	struct stretch ready = { request->submit_ns, request->done_ns };
	struct ahead_of ahead = { request->id, max_ns(request->stage_ns[STAGE_EXECUTE], 0), visit,
				  self };

	if (ends_at_start) {
		ready.end_ns = request->start_ns;
		ahead.own_ns = 0;
	} else if (request->done_ns == UNKNOWN) {
		ready.end_ns = request->last_event_ns;
	}
	if (by_slice)
		ahead.own_ns = UNKNOWN;
	if (device_shows_ready_times(request->engine->device) && ready.start_ns != UNKNOWN)
		history_visit_engine(history, request->engine, ready, by_slice, visit_unless_own,
				     &ahead);
}

void history_release(struct history *history)
{
	map_release(&history->occupants, forget_occupant);
	free(history->requests);
	free(history->ends.items);
	thread_history_release(&history->threads);
}
