#include "account/frame/frames.h"

#include "account/cause/profile.h"
#include "account/frame/late.h"

/* No display flips twice within this, but one interrupt may be delivered twice. */
#define SHORTEST_FLIP_NS (500 * NS_PER_US)

/* One present may call the window system several times, all within this. */
#define ONE_PRESENT_NS (4 * NS_PER_MS)

/* The page shows the paths of at least so many late frames of a stream. */
#define LEAST_KEPT_PATHS 32

/* For profiles, each stream keeps so many paths, but fewer where there are many streams. */
#define PROFILED_PATHS 1024
#define ALL_PROFILED_PATHS 8192

/* A tid that is used again has another process or, where the trace has no pids, another name. */
static bool is_same_thread(const struct thread *a, const struct thread *b)
{
	return a == b ||
	       (a->process == b->process && a->comm && b->comm && !strcmp(a->comm, b->comm));
}

static void release_path(void *self)
{
	struct ranked_path *ranked = self;

	profile_release(&ranked->path.profile);
	free(ranked->path.source_line);
}

/* NULL if the boundary is the first of its stream, or if there are too many streams. */
static struct frame_stream *stream_of(struct frames *frames, const struct boundary *boundary)
{
	uint64_t owner = boundary->thread ? (uint32_t)boundary->thread->tid : boundary->file,
		 kind = (uint64_t)boundary->crtc << 8 | boundary->source;
	struct frame_stream *stream = map_get(&frames->by_owner, owner, kind);

	if (stream &&
	    (!boundary->thread || is_same_thread(stream->record.thread, boundary->thread)))
		return stream;
	if (frames->streams.count == MAX_STREAMS) {
		frames->has_more_streams = true;
		return NULL;
	}
	stream = ARRAY_PUSH(frames->streams) =
		MEMORY_NEW(struct frame_stream, .record.thread = boundary->thread,
			   .drawers = { boundary->thread }, .last = *boundary,
			   .first_ns = boundary->time_ns, .paths.release = release_path);
	map_put(&frames->by_owner, owner, kind, stream);
	return NULL;
}

static void close_frame(struct frame_stream *stream, const struct boundary *boundary)
{
	if (boundary->time_ns <= stream->last.time_ns + (boundary->thread ? 0 : SHORTEST_FLIP_NS))
		return;
	ARRAY_PUSH(stream->pending) = (struct stretch){ stream->last.time_ns, boundary->time_ns };
	stream->frames++;
	stream->of_window_system += boundary->is_of_window_system;
	stream->record.refresh_ns = boundary->refresh_ns;
	stream->last = *boundary;
}

/*
 * One present call may make another, which is no frame of its own. But a call that comes twice
 * without the stream's own has taken over, as when a program changes its API after a splash screen.
 */
static void see_boundary(void *self, const struct boundary *boundary)
{
	struct frame_stream *stream = stream_of(self, boundary);

	if (!stream)
		return;
	if (boundary->call != stream->last.call) {
		if (boundary->call != stream->other_call.call) {
			if (!stream->other_call.call ||
			    stream->other_call.call == stream->nested_call)
				stream->other_call = *boundary;
			return;
		}
		if (boundary->is_of_window_system &&
		    boundary->time_ns - stream->other_call.time_ns < ONE_PRESENT_NS)
			return;
		if (boundary->call != stream->nested_call)
			close_frame(stream, &stream->other_call);
		stream->other_call.call = NULL;
	}
	stream->nested_call = stream->other_call.call;
	stream->other_call.call = NULL;
	close_frame(stream, boundary);
}

/* A relative --from is not known before the first request, which may never come. */
static bool may_be_in_window(const struct window *window, struct stretch frame)
{
	return window_holds_frame(window, frame) ||
	       (window->selection->from.kind == MOMENT_RELATIVE &&
		window->first_event_ns == UNKNOWN);
}

/* A frame waits for the requests that reach into it, but not until its threads' states are gone. */
static void split_settled(struct frames *frames, struct frame_stream *stream, int64_t settled_ns)
{
	const struct history *history = frames->history;
	size_t done = 0;

	for (; done < stream->pending.count; done++) {
		struct stretch when = stream->pending.items[done];

		if (when.end_ns >= (when.start_ns < history->threads.next_trim_ns
					    ? max_ns(history->now_ns, settled_ns)
					    : settled_ns))
			break;
		if (may_be_in_window(&history->overview->window, when))
			splitter_add_frame(&frames->splitter, stream, when);
	}
	if (done)
		ARRAY_DROP(stream->pending, done);
}

/*
 * One thread may present a splash screen, and then leave the frames to another. A tid may be used
 * again, and another program may take a display over.
 */
static bool has_handed_over(const struct frames *frames, const struct frame_stream *stream)
{
	const struct thread *thread = stream->record.thread;

	FOR_EACH(struct frame_stream *const, each, frames->streams) {
		const struct frame_stream *other = *each;

		if (other->first_ns > stream->last.time_ns &&
		    (thread ? threads_are_one(other->record.thread, thread) &&
				      other->last.source == stream->last.source
			    : !other->record.thread && other->last.crtc == stream->last.crtc))
			return true;
		if (other->first_ns > stream->last.time_ns && other->frames &&
		    threads_are_one_client(other->record.thread, thread))
			return true;
	}
	return false;
}

static void add_open_frames(struct frames *frames)
{
	const struct window *window = &frames->history->overview->window;

	FOR_EACH(struct frame_stream *, each, frames->streams) {
		struct frame_stream *stream = *each;
		struct stretch when = { stream->last.time_ns, window->recorded.end_ns };

		if (stream->log.count && stretch_length(when) > 0 &&
		    window_holds_frame(window, when) && !has_handed_over(frames, stream))
			splitter_add_open_frame(&frames->splitter, stream, when);
	}
}

/* The late frames are the longest, whatever the target turns out to be. */
static void choose_kept_paths(struct frames *frames)
{
	struct splitter *splitter = &frames->splitter;
	int64_t count = LEAST_KEPT_PATHS;

	splitter->links.wants_profile |= frames->history->overview->has_stacks;
	if (splitter->links.wants_profile && frames->streams.count)
		count = max_ns(count, min_ns(PROFILED_PATHS,
					     ALL_PROFILED_PATHS / (int64_t)frames->streams.count));
	splitter->kept_paths = frames->top > (uint64_t)count ? frames->top : (uint64_t)count;
}

static void see_progress(void *self, int64_t time_ns)
{
	struct frames *frames = self;
	int64_t settled_ns = time_ns == INT64_MAX ? time_ns : history_settled_ns(frames->history);

	choose_kept_paths(frames);
	FOR_EACH(struct frame_stream *, stream, frames->streams)
		split_settled(frames, *stream, settled_ns);
	if (time_ns < INT64_MAX)
		return;
	add_open_frames(frames);

	struct streams chosen =
		choice_make(&frames->choice, &frames->streams, frames->history->overview);

	late_give_frames(&chosen, frames->options, frames->splitter.kept_paths, frames->records);
	free(chosen.items);
}

void frames_follow(struct frames *frames, const struct frame_options *options, uint64_t top,
		   bool wants_profiles, struct history *history, struct records *records)
{
	static const struct observer observer = { .boundary = see_boundary,
						  .progress = see_progress };

	frames->options = options;
	frames->splitter.history = frames->history = history;
	frames->top = top;
	frames->splitter.links.wants_profile = wants_profiles;
	frames->records = records;
	choice_follow(&frames->choice, records);
	records_observe(records, &observer, frames);
}

void frames_release(struct frames *frames)
{
	FOR_EACH(struct frame_stream *, each, frames->streams) {
		struct frame_stream *stream = *each;

		frame_log_release(&stream->log);
		map_release(&stream->flips_by_client, free);
		free(stream->pending.items);
		for (size_t i = 0; i < stream->paths.count; i++)
			release_path((struct ranked_path *)stream->paths.items + i);
		free(stream->paths.items);
		free(stream->usual);
		free(stream->record.name);
		free(stream);
	}
	free(frames->streams.items);
	map_release(&frames->by_owner, NULL);
	choice_release(&frames->choice);
	splitter_release(&frames->splitter);
}
