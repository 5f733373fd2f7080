#include "account/frame/split.h"

#include "account/cause/explain.h"
#include "account/cause/wakers.h"
#include "account/frame/details.h"
#include "account/frame/display.h"
#include "account/frame/freeze.h"

/* Links and culprits of less than this part of a frame are left out. */
#define SHORTEST_PART 50

/* From this part of a frame on, a guess makes its causes an estimate, and an idle CPU is told. */
#define NOTABLE_PART 10

static void gather_slices(struct splitter *splitter, struct frame_stream *stream,
			  const struct occupant *occupant, struct stretch frame)
{
	if (occupant->engine->device->accuracy == ACCURACY_UPPER_BOUND) {
		stream->has_bounds = true;
		return;
	}
	splitter->breakdown.is_estimate |= doubts_touch_causes(occupant->engine->doubts);
	for (const struct past_slice *slice = occupant_slice_after(occupant, frame.start_ns);
	     slice < occupant_end(occupant) && slice->start_ns < frame.end_ns; slice++)
		ARRAY_PUSH(splitter->slices) =
			(struct stretch){ slice->start_ns, min_ns(slice->end_ns, frame.end_ns) };
}

/* The time in which any of the client's work executed, whether on the critical path or not. */
static int64_t gpu_time_of(struct splitter *splitter, struct frame_stream *stream,
			   const struct thread *client, struct stretch frame)
{
	const struct history *history = splitter->history;
	const struct occupant *occupant;
	int64_t gpu_ns = 0, covered_ns = frame.start_ns;

	splitter->slices.count = 0;
	for (size_t i = 0; i < history->overview->engine_count; i++)
		FOR_OCCUPANTS_SINCE(occupant, history, i, frame.start_ns)
			if (threads_are_one_client(occupant->thread, client))
				gather_slices(splitter, stream, occupant, frame);
	/* A stretch begins with its start. */
	ARRAY_SORT(splitter->slices, compare_integers_at);
	FOR_EACH(const struct stretch, slice, splitter->slices) {
		gpu_ns += max_ns(slice->end_ns - max_ns(slice->start_ns, covered_ns), 0);
		covered_ns = max_ns(covered_ns, slice->end_ns);
	}
	stream->has_work |= gpu_ns > 0;
	return gpu_ns;
}

/* From the thread's boundary or, for a flip, from the request that it shows. Either may be NULL. */
static struct walk walk_frame(struct splitter *splitter, const struct thread *thread,
			      const struct past_request *shown, struct stretch when,
			      struct links *links)
{
	struct walk walk = { splitter->history,
			     shown ? shown->thread : thread,
			     &splitter->breakdown,
			     links,
			     true,
			     .waiters = splitter->waiters };

	breakdown_clear(walk.breakdown);
	if (!walk.client || losses_overlap(&walk.history->overview->losses, when))
		walk_add_stretch(&walk, CAUSE_UNKNOWN, NULL, when);
	else if (shown)
		wakers_walk_request(&walk, shown, CAUSE_DISPLAY, when);
	else
		wakers_walk_thread(&walk, thread, when);
	return walk;
}

/* A gap between flips was idle only if it was so for every client. Returns the request to go by. */
static const struct past_request *walk_flip(struct splitter *splitter, struct frame_stream *stream,
					    struct split_frame *frame)
{
	const struct past_request *shown[MAX_SHOWN_CLIENTS] = { NULL };
	size_t count = display_find_shown(stream, splitter->history, frame->when, shown);
	int64_t half_ns = stretch_length(frame->when) / 2;
	bool was_idle = count;

	for (size_t i = 0; count && i < MAX_SHOWN_CLIENTS; i++)
		stream->drawers[i] = shown[i] ? shown[i]->thread : NULL;
	for (size_t i = 0; i < count; i++) {
		walk_frame(splitter, NULL, shown[i], frame->when, NULL);
		if (breakdown_may_be_idle_ns(&splitter->breakdown) <= half_ns)
			return shown[i];
		was_idle &= splitter->breakdown.ns[CAUSE_SLEEP] > half_ns;
	}
	frame->flags |= was_idle ? FRAME_WAS_IDLE : FRAME_MAY_BE_IDLE;
	if (count != 1)
		walk_frame(splitter, NULL, shown[0], frame->when, NULL);
	return shown[0];
}

void splitter_find_path(struct splitter *splitter, const struct frame_stream *stream,
			struct stretch when, struct critical_path *path)
{
	int64_t duration_ns = stretch_length(when);

	splitter->links.count = 0;
	splitter->links.near_ns = duration_ns / SHORTEST_PART;

	struct walk walk =
		walk_frame(splitter, splitter->client, splitter->shown, when, &splitter->links);

	links_finish(&splitter->links, duration_ns / SHORTEST_PART, path);
	if (walk.idle_cpu_ns >
	    max_ns(walk.breakdown->ns[CAUSE_CPU_CONTENTION] / 2, duration_ns / NOTABLE_PART)) {
		path->idle_cpu = walk.idle_cpu;
		path->idle_cpu_ns = walk.idle_cpu_ns;
	}
	details_describe(stream, &splitter->history->threads, splitter->client, when, path);
}

/* The frame has been walked. */
static void sum_up(struct splitter *splitter, struct frame_stream *stream,
		   struct split_frame *frame)
{
	struct breakdown *breakdown = &splitter->breakdown;
	const struct thread *thread = stream->record.thread;

	if (!stream->usual)
		stream->usual = memory_zeroed(sizeof(*stream->usual));
	frame->gpu_ns = gpu_time_of(splitter, stream, splitter->client, frame->when);
	stream->has_requests = splitter->history->overview->requests;
	memcpy(frame->ns, breakdown->ns, sizeof(frame->ns));
	for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
		if (cause_culprits[cause] &&
		    frame->ns[cause] > stretch_length(frame->when) / SHORTEST_PART)
			frame->blamed[cause] = breakdown_blame(breakdown, cause, stream->usual);
	breakdown_follow(stream->usual, breakdown);
	/* Without pids, another thread may be adding the requests of this one. */
	if (thread && thread_pid(thread) <= 0 && !frame->gpu_ns && !stream->has_bounds &&
	    stream->has_requests) {
		frame->ns[CAUSE_UNKNOWN] = breakdown_may_be_idle_ns(breakdown);
		frame->ns[CAUSE_SLEEP] = frame->ns[CAUSE_OUTSIDE_GPU] = 0;
		frame->blamed[CAUSE_SLEEP].ns = 0;
	}
	if (breakdown->is_estimate ||
	    breakdown->guessed_ns > stretch_length(frame->when) / NOTABLE_PART || !thread)
		frame->flags |= FRAME_IS_ESTIMATE;
	if (losses_overlap(&splitter->history->overview->losses, frame->when))
		frame->flags |= FRAME_CROSSES_LOSS;
}

struct split_frame splitter_split(struct splitter *splitter, struct frame_stream *stream,
				  struct stretch when)
{
	struct split_frame frame = { .when = when };

	splitter->shown = NULL;
	if (stream->record.thread)
		walk_frame(splitter, stream->record.thread, NULL, when, NULL);
	else
		splitter->shown = walk_flip(splitter, stream, &frame);
	splitter->client = splitter->shown ? splitter->shown->thread : stream->record.thread;
	sum_up(splitter, stream, &frame);
	return frame;
}

bool splitter_split_open(struct splitter *splitter, struct frame_stream *stream,
			 struct split_frame *frame)
{
	const struct history *history = splitter->history;

	splitter->shown = NULL;
	for (size_t i = 0; i < MAX_SHOWN_CLIENTS; i++) {
		const struct thread *thread = splitter->client = stream->drawers[i];

		if (!thread || freeze_has_exited(history, thread, frame->when))
			continue;
		walk_frame(splitter, thread, NULL, frame->when, NULL);
		if (freeze_is_shown(history, thread, &splitter->breakdown, frame->when)) {
			sum_up(splitter, stream, frame);
			stream->may_be_stuck_ns = 0;
			return true;
		}
		if (freeze_is_possible(history, thread, frame->when))
			stream->may_be_stuck_ns = stretch_length(frame->when);
	}
	return false;
}

void splitter_release(struct splitter *splitter)
{
	free(splitter->slices.items);
	free(splitter->links.profile.items);
}
