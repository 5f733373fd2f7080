#include "account/cause/history.h"

#define SLICES_BETWEEN_TRIMS CAPACITY(32768)

/* How long a request whose end is lost is taken to have lasted, at most, past its last event. */
#define LOST_END_NS (100 * NS_PER_MS)

static struct past_request *place_of(const struct history *history, uint64_t number)
{
	return &history->requests[number % HISTORY_REQUESTS];
}

static void see_begin(void *self, const struct request_id *id, const struct engine *engine)
{
	struct history *history = self;
	struct past_request *past = place_of(history, id->number);

	if (past->number > id->number)
		return;
	history->start_ns = max_ns(history->start_ns, past->add_ns);
	*past = (struct past_request){ .number = id->number,
				       .ctx = id->ctx,
				       .task = id->task,
				       .engine = engine,
				       .add_ns = id->first_ns,
				       .end_ns = INT64_MAX,
				       .seqno = id->seqno,
				       .is_open = true };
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

	return (struct past_request){
		.number = id->number,
		.ctx = id->ctx,
		.task = id->task,
		.engine = request->engine,
		.add_ns = id->first_ns,
		.ready_ns = ready_ns == UNKNOWN ? end_ns
						: min_ns(max_ns(ready_ns, id->first_ns), end_ns),
		.end_ns = end_ns,
		.blocker = request->blocker ? *request->blocker : (struct blocker){ 0 },
		.seqno = id->seqno,
		.doubts = (uint16_t)doubts,
		.is_told = request->outcome == OUTCOME_DONE && !request->partial &&
			   request->engine->device->accuracy != ACCURACY_UPPER_BOUND,
		.shows_submit = submitted && !(doubts & DOUBT_BIT(DOUBT_NO_DEPENDENCIES)),
	};
}

static void see_request(void *self, const struct request *request)
{
	struct past_request *past = place_of(self, request->id->number);

	if (past->number == request->id->number)
		*past = past_request_of(request);
}

static void forget_holder(void *holder)
{
	free(((struct holder *)holder)->slices.items);
	free(holder);
}

static uint64_t key_of(const struct engine *engine, uint64_t ctx)
{
	return ctx << 8 | engine->info->index;
}

/* What lies before the trim before last goes, so that memory stays flat. */
static void trim(struct history *history, int64_t now_ns)
{
	size_t old_losses = 0;

	history->start_ns = max_ns(history->start_ns, history->trimmed_ns[1]);
	history->trimmed_ns[1] = history->trimmed_ns[0];
	history->trimmed_ns[0] = now_ns;
	history->slices_since_trim = 0;
	for (size_t i = 0; i < history->overview->engine_count; i++) {
		for (struct holder *holder = LIST_FIRST(&history->by_engine[i]), *next; holder;
		     holder = next) {
			next = LIST_NEXT(holder, link);
			ARRAY_DROP(holder->slices,
				   (size_t)(holder_slice_after(holder, history->start_ns) -
					    holder->slices.items));
			if (holder->slices.count)
				continue;
			LIST_REMOVE(holder, link);
			map_remove(&history->holders, (uintptr_t)holder->task,
				   key_of(holder->engine, holder->ctx));
			forget_holder(holder);
		}
	}
	while (old_losses < history->losses.count &&
	       history->losses.items[old_losses].end_ns < history->start_ns)
		old_losses++;
	if (old_losses)
		ARRAY_DROP(history->losses, old_losses);
}

static void see_slice(void *self, const struct slice *slice)
{
	struct history *history = self;
	const struct request_id *id = slice->request;
	const struct engine *engine = slice->engine;

	if (slice->ctxsave)
		return;

	uint64_t ctx = engine->doubts & DOUBT_BIT(DOUBT_SIDE_BY_SIDE) ? id->ctx : 0;
	struct holder *holder = map_obtain(&history->holders, (uintptr_t)id->task,
					   key_of(engine, ctx), sizeof(*holder));
	struct past_slice past = { slice->start_ns, slice->end_ns, 0, id->ctx, id->seqno };

	if (holder->slices.count) {
		const struct past_slice *last = holder_end(holder) - 1;

		past.start_ns = max_ns(past.start_ns, last->end_ns);
		past.end_ns = max_ns(past.end_ns, past.start_ns);
		past.before_ns = last->before_ns + last->end_ns - last->start_ns;
		LIST_REMOVE(holder, link);
	} else {
		*holder = (struct holder){ .task = id->task, .engine = engine, .ctx = ctx };
	}
	ARRAY_PUSH(holder->slices) = past;
	LIST_INSERT_HEAD(&history->by_engine[engine->info->index], holder, link);
	if (++history->slices_since_trim >= SLICES_BETWEEN_TRIMS)
		trim(history, slice->end_ns);
}

static void see_mark(void *self, const struct mark *mark)
{
	struct history *history = self;
	struct stretch loss = { mark->since_ns, mark->time_ns };

	if (mark->kind < MARK_LOST_EVENTS)
		return;
	/* Those that touch are joined, which keeps the starts in order too. */
	for (; history->losses.count &&
	       history->losses.items[history->losses.count - 1].end_ns >= loss.start_ns;
	     history->losses.count--) {
		struct stretch last = history->losses.items[history->losses.count - 1];

		loss = (struct stretch){ min_ns(last.start_ns, loss.start_ns),
					 max_ns(last.end_ns, loss.end_ns) };
	}
	ARRAY_PUSH(history->losses) = loss;
	if (++history->slices_since_trim >= SLICES_BETWEEN_TRIMS)
		trim(history, loss.end_ns);
}

static void see_progress(void *self, int64_t time_ns)
{
	((struct history *)self)->now_ns = time_ns;
}

void history_follow(struct history *history, struct account *account)
{
	static const struct observer observer = { .progress = see_progress,
						  .any_begin = see_begin,
						  .any_slice = see_slice,
						  .any_request = see_request,
						  .mark = see_mark };

	history->overview = account_overview(account);
	history->requests = memory_large_zeroed(HISTORY_REQUESTS * sizeof(*history->requests));
	account_observe(account, &observer, history);
}

int64_t history_settled_ns(struct history *history)
{
	for (; history->oldest_open <= history->last_number; history->oldest_open++) {
		const struct past_request *request = history_request(history, history->oldest_open);

		if (request && request->is_open &&
		    history->last_number - request->number < HISTORY_REQUESTS / 2)
			return max_ns(request->add_ns, history->trimmed_ns[1]);
	}
	return history->now_ns;
}

bool history_has_loss(const struct history *history, struct stretch stretch)
{
	size_t low = 0, high = history->losses.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (history->losses.items[middle].end_ns < stretch.start_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low < history->losses.count && history->losses.items[low].start_ns < stretch.end_ns;
}

/* What is asked for is mostly recent, so the search widens from the end. */
const struct past_slice *holder_slice_after(const struct holder *holder, int64_t time_ns)
{
	const struct past_slice *slices = holder->slices.items;
	size_t high = holder->slices.count, step = 1;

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

static int64_t time_before(const struct holder *holder, int64_t time_ns)
{
	const struct past_slice *slice = holder_slice_after(holder, time_ns);

	slice -= slice == holder_end(holder);
	return slice->before_ns + max_ns(min_ns(time_ns, slice->end_ns) - slice->start_ns, 0);
}

int64_t holder_time_in(const struct holder *holder, struct stretch stretch)
{
	return time_before(holder, stretch.end_ns) - time_before(holder, stretch.start_ns);
}

void history_release(struct history *history)
{
	map_release(&history->holders, forget_holder);
	free(history->requests);
	free(history->losses.items);
}
