#include "account/frame/frames.h"

/* What programs write at each frame, without being told to. */
#define USUAL_MARK "^(?:(?i:frame)(?: \\d+)?$|\\[Compositor\\] NewFrame )"

static bool wants(const struct frames *frames, enum frame_source source)
{
	return frames->options->source == source || !frames->options->source;
}

static struct stream *add_stream(struct frames *frames, enum frame_source source, int64_t time_ns)
{
	frames->has_more_streams |= frames->streams.count == MAX_STREAMS;
	if (frames->has_more_streams)
		return NULL;

	struct stream *stream = ARRAY_PUSH(frames->streams) = memory_zeroed(sizeof(*stream));

	stream->source = source;
	stream->open.when.start_ns = time_ns;
	stream->rivals = memory_zeroed(sizeof(*stream->rivals));
	stream->usual = memory_zeroed(sizeof(*stream->usual));
	return stream;
}

static void close_frame(struct stream *stream, int64_t time_ns)
{
	if (time_ns <= stream->open.when.start_ns)
		return;
	stream->open.when.end_ns = time_ns;
	stream->open.rival = tally_blame(stream->rivals, CAUSE_CPU_CONTENTION, NULL);
	ARRAY_PUSH(stream->pending) = stream->open;
	stream->open = (struct pending_frame){ .when.start_ns = time_ns };
	tally_clear(stream->rivals);
}

static void see_boundary(struct frames *frames, enum frame_source source, const struct event *event)
{
	static const struct task unknown = { -1, -1, NULL, NULL };
	const struct overview *overview = frames->history->overview;
	const struct task *task = event->task ? event->task : &unknown;
	const struct event_type *call = source == SOURCE_PRESENT ? event->type : NULL;

	if (!selection_takes_pid(overview->selection, task) ||
	    (!selection_takes_comm(overview->selection, task->comm) &&
	     !selection_takes_comm(overview->selection, overview_client_name(overview, task))))
		return;
	if (frames->has_more_streams &&
	    !map_get(&frames->cpus.threads, (uint32_t)task->tid, task->tid <= 0))
		return;

	struct frame_thread *thread = cpus_see_thread(&frames->cpus, task->tid, event->time_ns);
	struct stream *stream = thread->streams;

	while (stream && stream->source != source)
		stream = stream->next_of_thread;
	if (!stream && (stream = add_stream(frames, source, thread->since_ns))) {
		stream->call = call;
		stream->next_of_thread = thread->streams;
		thread->streams = stream;
	}
	/* One present call may make another. */
	if (!stream || stream->call != call)
		return;
	stream->task = task;
	stream->open.has_cpu_side = frames->cpus.has_switches && task->tid > 0;
	close_frame(stream, thread->since_ns);
}

static bool take_queued(struct frames *frames, const struct event *delivered)
{
	for (struct event *queued = frames->queued; queued < frames->queued + frames->queued_count;
	     queued++) {
		if (queued->handle == delivered->handle && queued->crtc == delivered->crtc &&
		    seqno_reached(delivered->seqno, queued->seqno)) {
			*queued = frames->queued[--frames->queued_count];
			return true;
		}
	}
	return false;
}

static void see_queued(struct frames *frames, const struct event *event)
{
	/* One whose client has gone is never delivered. */
	if (frames->queued_count == COUNT_OF(frames->queued))
		memory_drop(frames->queued, &frames->queued_count, 1, sizeof(*event));
	frames->queued[frames->queued_count++] = *event;
}

static void see_flip(struct frames *frames, const struct event *event)
{
	struct stream *stream = NULL;

	for (size_t i = 0; i < frames->streams.count; i++)
		if (frames->streams.items[i]->source == SOURCE_FLIP &&
		    frames->streams.items[i]->crtc == event->crtc)
			stream = frames->streams.items[i];
	if (!stream && !(stream = add_stream(frames, SOURCE_FLIP, event->time_ns)))
		return;
	stream->crtc = event->crtc;
	stream->open.refreshes = event->seqno - stream->vblank;
	stream->vblank = event->seqno;
	close_frame(stream, event->time_ns);
}

static bool is_frame_mark(const struct frames *frames, const struct event *mark)
{
	return wants(frames, SOURCE_MARK) &&
	       pattern_match(frames->options->mark ? frames->options->mark : frames->usual_mark,
			     span_of(mark->text));
}

static void see_input(void *self, const struct event *events, size_t count)
{
	struct frames *frames = self;

	for (const struct event *event = events; event < events + count; event++) {
		if (event->flags & EVENT_BOUNDS_FRAME)
			see_boundary(frames, SOURCE_EVENT, event);
		if (event->kind == EVENT_SWITCH)
			cpus_see_switch(&frames->cpus, event);
		else if (event->kind < EVENT_MARK) /* those of requests come first */
			continue;
		else if (event->kind == EVENT_WAKING)
			cpus_see_waking(&frames->cpus, event);
		else if (event->kind == EVENT_MARK && is_frame_mark(frames, event))
			see_boundary(frames, SOURCE_MARK, event);
		else if (event->kind == EVENT_CALL && wants(frames, SOURCE_PRESENT))
			see_boundary(frames, SOURCE_PRESENT, event);
		else if (event->kind == EVENT_VBLANK_QUEUED)
			see_queued(frames, event);
		else if (event->kind == EVENT_VBLANK_DELIVERED && wants(frames, SOURCE_FLIP) &&
			 !take_queued(frames, event))
			see_flip(frames, event);
	}
}

/* The first and the last request do not cut frames off. */
static bool is_in_window(const struct window *window, struct stretch frame)
{
	return frame.start_ns >= window->from_ns &&
	       (!window->selection->to.kind || frame.end_ns <= window->to_ns);
}

static void split_settled(struct frames *frames, struct stream *stream, int64_t settled_ns)
{
	size_t done = 0, sleeps = 0;

	for (; done < stream->pending.count && stream->pending.items[done].when.end_ns < settled_ns;
	     done++) {
		const struct pending_frame *pending = &stream->pending.items[done];

		if (is_in_window(&frames->history->overview->window, pending->when)) {
			struct frame frame = splitter_split(
				&frames->splitter, stream, pending,
				pending->sleeps ? stream->sleeps.items + sleeps : NULL);

			frame_log_add(&stream->log, &frame);
		}
		sleeps += pending->sleeps;
	}
	if (done)
		ARRAY_DROP(stream->pending, done);
	if (sleeps)
		ARRAY_DROP(stream->sleeps, sleeps);
	frames->cpus.pending_sleeps -= sleeps;
}

static void free_stream(struct stream *stream)
{
	frame_log_release(&stream->log);
	map_release(&stream->flips_by_client, free);
	free(stream->pending.items);
	free(stream->sleeps.items);
	free(stream->reaching.items);
	free(stream->rivals);
	free(stream->usual);
	free(stream->name);
	free(stream);
}

static void keep_best_source(struct frames *frames)
{
	struct stream **streams = frames->streams.items;
	enum frame_source best = SOURCE_NONE;
	size_t kept = 0;

	for (size_t i = 0; i < frames->streams.count; i++)
		best = streams[i]->log.count && streams[i]->source > best ? streams[i]->source
									  : best;
	for (size_t i = 0; i < frames->streams.count; i++) {
		if (streams[i]->source == best && streams[i]->log.count)
			streams[kept++] = streams[i];
		else
			free_stream(streams[i]);
	}
	frames->streams.count = kept;
}

static void see_progress(void *self, int64_t time_ns)
{
	struct frames *frames = self;
	int64_t settled_ns = time_ns == INT64_MAX ? time_ns : history_settled_ns(frames->history);

	for (size_t i = 0; i < frames->streams.count; i++)
		split_settled(frames, frames->streams.items[i], settled_ns);
	if (time_ns == INT64_MAX)
		keep_best_source(frames);
}

void frames_follow(struct frames *frames, const struct frame_options *options,
		   struct history *history, struct account *account)
{
	static const struct observer observer = { .input = see_input, .progress = see_progress };

	frames->options = options;
	frames->splitter.history = frames->history = history;
	frames->usual_mark = pattern_new(USUAL_MARK);
	account_observe(account, &observer, frames);
}

void frames_release(struct frames *frames)
{
	for (size_t i = 0; i < frames->streams.count; i++)
		free_stream(frames->streams.items[i]);
	free(frames->streams.items);
	pattern_free(frames->usual_mark);
	cpus_release(&frames->cpus);
	splitter_release(&frames->splitter);
}
