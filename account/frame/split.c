#include "account/frame/split.h"

#include "account/frame/display.h"

struct own_slice {
	struct stretch when;
	struct culprit request;
};

/* A display keeps the requests of all, as its client may be another in each frame. */
static void update_overlapping(struct frame_stream *stream, const struct history *history,
			       struct stretch frame)
{
	size_t kept = 0;

	if (stream->next_request + HISTORY_REQUESTS <= history->last_number)
		stream->next_request = history->last_number - (HISTORY_REQUESTS - 1);
	for (; stream->next_request <= history->last_number; stream->next_request++) {
		const struct past_request *request = history_request(history, stream->next_request);

		if (request && request->add_ns >= frame.end_ns)
			break;
		if (request && (!stream->record.thread ||
				threads_are_one_client(request->thread, stream->record.thread)))
			ARRAY_PUSH(stream->overlapping) = request->number;
	}
	for (size_t i = 0; i < stream->overlapping.count; i++) {
		const struct past_request *request =
			history_request(history, stream->overlapping.items[i]);

		if (request && request->end_ns > frame.start_ns)
			stream->overlapping.items[kept++] = request->number;
	}
	stream->overlapping.count = kept;
}

/* Returns whether the client added any within the frame. */
static bool gather_requests(struct splitter *splitter, const struct frame_stream *stream,
			    const struct thread *client, struct stretch frame)
{
	bool added = false;

	splitter->requests.count = splitter->next_request = 0;
	for (size_t i = 0; i < stream->overlapping.count; i++) {
		const struct past_request *request =
			history_request(splitter->history, stream->overlapping.items[i]);

		if (threads_are_one_client(request->thread, client)) {
			ARRAY_PUSH(splitter->requests) = request;
			added |= request->add_ns >= frame.start_ns;
		}
	}
	return added;
}

static int compare_starts(const void *a, const void *b)
{
	int64_t left = ((const struct own_slice *)a)->when.start_ns,
		right = ((const struct own_slice *)b)->when.start_ns;

	return (left > right) - (left < right);
}

static void gather_slices_of(struct splitter *splitter, const struct occupant *occupant,
			     struct stretch frame)
{
	splitter->breakdown.is_estimate |= doubts_touch_causes(occupant->engine->doubts);
	for (const struct past_slice *slice = occupant_slice_after(occupant, frame.start_ns);
	     slice < occupant_end(occupant) && slice->start_ns < frame.end_ns; slice++)
		ARRAY_PUSH(splitter->slices) =
			(struct own_slice){ { max_ns(slice->start_ns, frame.start_ns),
					      min_ns(slice->end_ns, frame.end_ns) },
					    { .thread = occupant->thread,
					      .engine = occupant->engine,
					      .ctx = slice->ctx,
					      .seqno = slice->seqno } };
}

/* Returns the time in which any of the client's work executed. */
static int64_t gather_slices(struct splitter *splitter, struct frame_stream *stream,
			     const struct thread *client, struct stretch frame)
{
	const struct history *history = splitter->history;
	const struct occupant *occupant;
	int64_t gpu_ns = 0, covered_ns = 0;

	splitter->slices.count = splitter->next_slice = 0;
	for (size_t i = 0; i < history->overview->engine_count; i++) {
		FOR_OCCUPANTS_SINCE(occupant, history, i, frame.start_ns) {
			if (!threads_are_one_client(occupant->thread, client))
				continue;
			if (occupant->engine->device->accuracy == ACCURACY_UPPER_BOUND)
				stream->has_bounds = true;
			else
				gather_slices_of(splitter, occupant, frame);
		}
	}
	if (splitter->slices.count > 1)
		qsort(splitter->slices.items, splitter->slices.count, sizeof(struct own_slice),
		      compare_starts);
	for (size_t i = 0; i < splitter->slices.count; i++) {
		struct stretch when = splitter->slices.items[i].when;

		gpu_ns += max_ns(when.end_ns - max_ns(when.start_ns, covered_ns), 0);
		covered_ns = max_ns(covered_ns, when.end_ns);
	}
	return gpu_ns;
}

/* Explains from the stretch's start for as long as the same holds. Returns when that ends. */
static int64_t explain_next(struct splitter *splitter, struct stretch stretch,
			    enum cause idle_cause)
{
	while (splitter->next_slice < splitter->slices.count &&
	       splitter->slices.items[splitter->next_slice].when.end_ns <= stretch.start_ns)
		splitter->next_slice++;
	while (splitter->next_request < splitter->requests.count &&
	       splitter->requests.items[splitter->next_request]->end_ns <= stretch.start_ns)
		splitter->next_request++;

	const struct own_slice *slice = splitter->next_slice < splitter->slices.count
						? &splitter->slices.items[splitter->next_slice]
						: NULL;
	const struct past_request *oldest =
		splitter->next_request < splitter->requests.count
			? splitter->requests.items[splitter->next_request]
			: NULL;

	if (slice && slice->when.start_ns <= stretch.start_ns) {
		stretch.end_ns = min_ns(stretch.end_ns, slice->when.end_ns);
		breakdown_add(&splitter->breakdown, CAUSE_GPU, &slice->request,
			      stretch.end_ns - stretch.start_ns);
		return stretch.end_ns;
	}
	stretch.end_ns = min_ns(stretch.end_ns, slice ? slice->when.start_ns : INT64_MAX);
	if (oldest && oldest->add_ns <= stretch.start_ns) {
		stretch.end_ns = min_ns(stretch.end_ns, oldest->end_ns);
		explain_stretch(
			&(struct explainer){ splitter->history, &splitter->breakdown, true },
			oldest, stretch);
		return stretch.end_ns;
	}
	stretch.end_ns = min_ns(stretch.end_ns, oldest ? oldest->add_ns : INT64_MAX);
	breakdown_add(&splitter->breakdown, idle_cause, NULL, stretch.end_ns - stretch.start_ns);
	return stretch.end_ns;
}

/* Sleeps that were joined share out what the GPU did from the first to the last. */
static void explain_sleep(struct splitter *splitter, const struct sleep *sleep,
			  enum cause idle_cause)
{
	struct breakdown *breakdown = &splitter->breakdown;
	int64_t length_ns = sleep->when.end_ns - sleep->when.start_ns, before_ns[CAUSE_COUNT];

	memcpy(before_ns, breakdown->ns, sizeof(before_ns));
	for (struct stretch rest = sleep->when; rest.start_ns < rest.end_ns;)
		rest.start_ns = explain_next(splitter, rest, idle_cause);
	if (sleep->slept_ns == length_ns)
		return;
	breakdown->is_estimate = true;
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		breakdown->ns[cause] = before_ns[cause] +
				       (int64_t)((double)(breakdown->ns[cause] - before_ns[cause]) *
						 (double)sleep->slept_ns / (double)length_ns);
}

static void explain_frame(struct splitter *splitter, const struct pending_frame *pending,
			  const struct sleep *sleeps, bool sees_all_work)
{
	struct sleep whole = { pending->when, pending->when.end_ns - pending->when.start_ns };

	if (!pending->has_cpu_side) {
		explain_sleep(splitter, &whole, sees_all_work ? CAUSE_OUTSIDE_GPU : CAUSE_UNKNOWN);
		return;
	}
	breakdown_add(&splitter->breakdown, CAUSE_CPU, NULL, pending->cpu_ns);
	breakdown_add(&splitter->breakdown, CAUSE_CPU_CONTENTION, NULL, pending->runnable_ns);
	for (size_t i = 0; i < pending->sleeps; i++)
		explain_sleep(splitter, &sleeps[i], sees_all_work ? CAUSE_SLEEP : CAUSE_UNKNOWN);
}

struct split_frame splitter_split(struct splitter *splitter, struct frame_stream *stream,
				  const struct pending_frame *pending, const struct sleep *sleeps)
{
	const struct history *history = splitter->history;
	struct breakdown *breakdown = &splitter->breakdown;
	struct split_frame frame = { .when = pending->when,
				     .crosses_loss = losses_overlap(&history->overview->losses,
								    pending->when) };

	update_overlapping(stream, history, frame.when);

	const struct thread *client =
		stream->record.thread ? stream->record.thread
				      : display_find_client(stream, history, pending, &frame);
	int64_t left_ns = frame.when.end_ns - frame.when.start_ns;

	breakdown_clear(breakdown);

	/* Without pids, the thread that submits for it may be any other. */
	bool sees_all_work = gather_requests(splitter, stream, client, frame.when) ||
			     !stream->record.thread || thread_pid(stream->record.thread) > 0;

	frame.gpu_ns = gather_slices(splitter, stream, client, frame.when);
	stream->has_work |= frame.gpu_ns > 0;
	if (frame.when.start_ns >= history->start_ns && !frame.crosses_loss)
		explain_frame(splitter, pending, sleeps, sees_all_work);
	for (size_t cause = 0; cause < CAUSE_UNKNOWN; cause++)
		left_ns -= frame.ns[cause] = min_ns(breakdown->ns[cause], left_ns);
	frame.ns[CAUSE_UNKNOWN] = left_ns;
	for (enum cause cause = 0; cause < CAUSE_CPU_CONTENTION; cause++)
		frame.blamed[cause] = breakdown_blame(breakdown, cause, stream->usual);
	frame.blamed[CAUSE_CPU_CONTENTION] = pending->competitor;
	breakdown_follow(stream->usual, breakdown);
	frame.is_estimate =
		breakdown->is_estimate || !stream->record.thread || pending->has_migrated;
	return frame;
}

void splitter_release(struct splitter *splitter)
{
	free(splitter->requests.items);
	free(splitter->slices.items);
}
