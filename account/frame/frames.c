#include "account/frame/frames.h"

#include "account/cause/profile.h"
#include "account/frame/details.h"
#include "account/frame/freeze.h"
#include "account/frame/late.h"
#include "account/frame/recent.h"

/* No display flips twice within this, but one interrupt may be delivered twice. */
#define SHORTEST_FLIP_NS (500 * NS_PER_US)

/* One present may call the window system several times, all within this. */
#define ONE_PRESENT_NS (4 * NS_PER_MS)

/* A recorder stops its events one by one, and may itself take a CPU to do so. */
#define SHORTEST_FREEZE_NS (50 * NS_PER_MS)

/* The page shows the paths of at least so many late frames of a stream. */
#define LEAST_KEPT_PATHS 100

/* For profiles, each stream keeps so many paths, but fewer where there are many streams. */
#define PROFILED_PATHS 1024
#define ALL_PROFILED_PATHS 8192

/* A live frame waits no longer for a request, as one that ends later has hardly held it up. */
#define LIVE_WAIT_NS (100 * NS_PER_MS)
#define LIVE_CHOICE_NS (250 * NS_PER_MS)

/* A live stream is forgotten after so long without a frame: if its thread has exited, or anyway. */
#define EXITED_STREAM_NS (3 * NS_PER_S)
#define SILENT_STREAM_NS (600 * NS_PER_S)

/* A tid that is used again has another process or, where the trace has no pids, another name. */
static bool is_same_thread(const struct thread *a, const struct thread *b)
{
	return a == b ||
	       (a->process == b->process && a->comm && b->comm && !strcmp(a->comm, b->comm));
}

static void release_path(struct critical_path *path)
{
	profile_release(&path->profile);
	free(path->source_line);
}

static void release_ranked(void *self)
{
	release_path(&((struct ranked_path *)self)->path);
}

static void free_stream(struct frame_stream *stream)
{
	frame_log_release(&stream->log);
	map_release(&stream->flips_by_client, free);
	free(stream->pending.items);
	for (size_t i = 0; i < stream->paths.count; i++)
		release_ranked((struct ranked_path *)stream->paths.items + i);
	free(stream->paths.items);
	free(stream->recent);
	free(stream->usual);
	free(stream->record.name);
	free(stream);
}

static uint64_t owner_of(const struct boundary *boundary)
{
	return boundary->thread ? (uint32_t)boundary->thread->tid : boundary->file;
}

static uint64_t kind_of(const struct boundary *boundary)
{
	return (uint64_t)boundary->crtc << 8 | boundary->source;
}

/* NULL if the boundary is the first of its stream, or if there are too many streams. */
static struct frame_stream *stream_of(struct frames *frames, const struct boundary *boundary)
{
	uint64_t owner = owner_of(boundary), kind = kind_of(boundary);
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
			   .first_ns = boundary->time_ns, .paths.release = release_ranked);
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
	if (boundary->only_starts) {
		stream->last = *boundary;
		return;
	}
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

static void log_frame(struct frames *frames, struct frame_stream *stream,
		      const struct split_frame *split)
{
	struct ranked_path *ranked =
		split->flags & (FRAME_WAS_IDLE | FRAME_MAY_BE_IDLE)
			? NULL
			: ranking_offer(&stream->paths, stretch_length(split->when),
					sizeof(*ranked), frames->kept_paths);

	frame_log_add(&stream->log, split);
	if (!ranked)
		return;
	ranked->start_ns = split->when.start_ns;
	splitter_find_path(&frames->splitter, stream, split->when, &ranked->path);
}

/* Lost events may hide the ends of frames, so a frame across a loss is never told as late. */
static void give_live(struct frames *frames, struct frame_stream *stream,
		      const struct split_frame *split, size_t next)
{
	struct records *records = frames->records;
	struct critical_path path = { 0 };
	struct frame frame = recent_judge(stream, split, stream->pending.items + next,
					  stream->pending.count - next, frames->options);

	records->live_frames.start_ns = max_ns(records->live_frames.start_ns, frame.when.end_ns);
	if (!stream->is_chosen || (frame.is_open && !frame.is_late) ||
	    !window_holds_frame(&records->overview.window, frame.when))
		return;
	if (!stream->record.name)
		late_name_stream(stream, &frames->name_uses);
	if (frame.is_late && frames->options->is_live) {
		splitter_find_path(&frames->splitter, stream, split->when, &path);
		late_set_path(&frame, &path, &records->symbols);
	}
	if (frame.is_late &&
	    (frame.crosses_loss || (!frames->options->target_ns && recent_may_be_idle(&frame)))) {
		frame.is_late = false;
		frame.may_be_late = true;
	}
	RECORDS_GIVE(records, live_frame, &frame);
	release_path(&path);
}

/* `next` is the place of the pending frame that follows. */
static void take_frame(struct frames *frames, struct frame_stream *stream,
		       const struct split_frame *split, size_t next)
{
	stream->split++;
	if (RECORDS_WANTED(frames->records, frame))
		log_frame(frames, stream, split);
	if (RECORDS_WANTED(frames->records, live_frame))
		give_live(frames, stream, split, next);
	details_follow(stream, &frames->history->threads, frames->splitter.client, split->when);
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
		if (!may_be_in_window(&history->overview->window, when))
			continue;

		struct split_frame frame = splitter_split(&frames->splitter, stream, when);

		take_frame(frames, stream, &frame, done + 1);
	}
	if (done)
		ARRAY_DROP(stream->pending, done);
	if (stream->pending.count && RECORDS_WANTED(frames->records, live_frame))
		frames->records->live_frames.end_ns = min_ns(frames->records->live_frames.end_ns,
							     stream->pending.items[0].end_ns);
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
		struct split_frame frame = { { stream->last.time_ns, window->recorded.end_ns },
					     .flags = FRAME_IS_OPEN };

		/* A step has its own end, so none is left open. */
		if (stream->split && stream->last.source != SOURCE_STEP &&
		    stretch_length(frame.when) > SHORTEST_FREEZE_NS &&
		    window_holds_frame(window, frame.when) && !has_handed_over(frames, stream) &&
		    splitter_split_open(&frames->splitter, stream, &frame))
			take_frame(frames, stream, &frame, 0);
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
	frames->kept_paths = frames->top > (uint64_t)count ? frames->top : (uint64_t)count;
}

/* One that is stuck stays, as its open frame may yet be the worst. */
static bool has_gone(struct frames *frames, struct frame_stream *stream, int64_t now_ns)
{
	struct split_frame silence = { .when = { stream->last.time_ns, now_ns } };

	if (stream->pending.count || stretch_length(silence.when) <= EXITED_STREAM_NS)
		return false;
	if (stream->record.thread &&
	    freeze_has_exited(frames->history, stream->record.thread, silence.when))
		return true;
	if (now_ns - max_ns(stream->last.time_ns, stream->stuck_ns) <= SILENT_STREAM_NS)
		return false;
	stream->stuck_ns = now_ns;

	bool is_stuck =
		splitter_split_open(&frames->splitter, stream, &silence) || stream->may_be_stuck_ns;

	stream->may_be_stuck_ns = 0;
	return !is_stuck;
}

static void forget_streams(struct frames *frames, int64_t now_ns)
{
	size_t kept = 0;

	FOR_EACH(struct frame_stream *, each, frames->streams) {
		struct frame_stream *stream = *each;
		uint64_t owner = owner_of(&stream->last), kind = kind_of(&stream->last);

		if (!has_gone(frames, stream, now_ns)) {
			frames->streams.items[kept++] = stream;
			continue;
		}
		RECORDS_GIVE(frames->records, stream_end, &stream->record);
		if (map_get(&frames->by_owner, owner, kind) == stream)
			map_remove(&frames->by_owner, owner, kind);
		free_stream(stream);
	}
	frames->streams.count = kept;
}

static void choose_live_streams(struct frames *frames, int64_t now_ns)
{
	const struct stretch *recorded = &frames->history->overview->window.recorded;

	if (frames->streams.count == frames->choice_streams &&
	    now_ns - frames->choice_ns < LIVE_CHOICE_NS)
		return;
	if (!RECORDS_WANTED(frames->records, frame) && now_ns < INT64_MAX)
		forget_streams(frames, now_ns);

	struct streams chosen = choice_make(&frames->choice, &frames->streams,
					    min_ns(now_ns, recorded->end_ns) - recorded->start_ns);

	FOR_EACH(struct frame_stream *, stream, frames->streams)
		(*stream)->is_chosen = false;
	FOR_EACH(struct frame_stream *, stream, chosen)
		(*stream)->is_chosen = true;
	free(chosen.items);
	frames->choice_streams = frames->streams.count;
	frames->choice_ns = now_ns;
}

static void finish(struct frames *frames)
{
	add_open_frames(frames);
	FOR_EACH(struct frame_stream *, stream, frames->streams)
		late_see_end(*stream);

	struct streams chosen = choice_make(&frames->choice, &frames->streams,
					    window_duration(&frames->history->overview->window));

	if (RECORDS_WANTED(frames->records, frame))
		late_give_frames(&chosen, frames->options, frames->kept_paths, frames->records);
	free(chosen.items);
}

static void see_progress(void *self, int64_t time_ns)
{
	struct frames *frames = self;
	int64_t settled_ns = time_ns == INT64_MAX ? time_ns : history_settled_ns(frames->history);

	if (frames->options->is_live)
		settled_ns = max_ns(settled_ns, time_ns - LIVE_WAIT_NS);
	choose_kept_paths(frames);
	if (RECORDS_WANTED(frames->records, live_frame))
		choose_live_streams(frames, max_ns(settled_ns, 0));
	frames->records->live_frames.end_ns = INT64_MAX;
	FOR_EACH(struct frame_stream *, stream, frames->streams)
		split_settled(frames, *stream, settled_ns);
	if (time_ns == INT64_MAX)
		finish(frames);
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
	FOR_EACH(struct frame_stream *, stream, frames->streams)
		free_stream(*stream);
	map_release(&frames->name_uses, free);
	free(frames->streams.items);
	map_release(&frames->by_owner, NULL);
	choice_release(&frames->choice);
	splitter_release(&frames->splitter);
}
