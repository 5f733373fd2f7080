#include "account/frame/frames.h"

#include "account/frame/details.h"
#include "account/frame/late.h"

/* A recorder stops its events one by one, and may itself take a CPU to do so. */
#define SHORTEST_FREEZE_NS (50 * NS_PER_MS)

/* The page shows the paths of at least so many late frames of a stream. */
#define LEAST_KEPT_PATHS 100

/* For profiles, each stream keeps so many paths, but fewer where there are many streams. */
#define PROFILED_PATHS 1024
#define ALL_PROFILED_PATHS 8192

/* A live frame waits no longer for a request, as one that ends later has hardly held it up. */
#define LIVE_WAIT_NS (100 * NS_PER_MS)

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

static void take_frame(struct frames *frames, struct frame_stream *stream,
		       const struct split_frame *split, size_t next)
{
	stream->split++;
	if (RECORDS_WANTED(frames->records, frame))
		log_frame(frames, stream, split);
	if (RECORDS_WANTED(frames->records, live_frame))
		live_frames_give(&frames->live, stream, split, next);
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

static void add_open_frames(struct frames *frames)
{
	const struct window *window = &frames->history->overview->window;

	FOR_EACH(struct frame_stream *, each, frames->streams.all) {
		struct frame_stream *stream = *each;
		struct split_frame frame = { { stream->last.time_ns, window->recorded.end_ns },
					     .flags = FRAME_IS_OPEN };

		/* A step has its own end, so none is left open. */
		if (stream->split && stream->last.source != SOURCE_STEP &&
		    stretch_length(frame.when) > SHORTEST_FREEZE_NS &&
		    window_holds_frame(window, frame.when) &&
		    !stream_table_has_successor(&frames->streams, stream) &&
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
	if (splitter->links.wants_profile && frames->streams.all.count)
		count = max_ns(count,
			       min_ns(PROFILED_PATHS,
				      ALL_PROFILED_PATHS / (int64_t)frames->streams.all.count));
	frames->kept_paths = frames->top > (uint64_t)count ? frames->top : (uint64_t)count;
}

static void finish(struct frames *frames)
{
	add_open_frames(frames);
	FOR_EACH(struct frame_stream *, stream, frames->streams.all)
		late_see_end(*stream);

	struct streams chosen = choice_make(&frames->choice, &frames->streams.all,
					    window_duration(&frames->history->overview->window));

	if (RECORDS_WANTED(frames->records, frame))
		late_give_frames(&chosen, frames->options, frames->kept_paths, frames->records);
	free(chosen.items);
}

static void see_boundary(void *self, const struct boundary *boundary)
{
	stream_table_see_boundary(&((struct frames *)self)->streams, boundary);
}

static void see_progress(void *self, int64_t time_ns)
{
	struct frames *frames = self;
	int64_t settled_ns = time_ns == INT64_MAX ? time_ns : history_settled_ns(frames->history);

	if (frames->options->is_live)
		settled_ns = max_ns(settled_ns, time_ns - LIVE_WAIT_NS);
	choose_kept_paths(frames);
	if (RECORDS_WANTED(frames->records, live_frame))
		live_frames_choose_streams(&frames->live, max_ns(settled_ns, 0));
	frames->records->live_frames.end_ns = INT64_MAX;
	FOR_EACH(struct frame_stream *, stream, frames->streams.all)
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
	frames->live = (struct live_frames){ records, options, &frames->splitter, &frames->streams,
					     .choice = &frames->choice };
	choice_follow(&frames->choice, records);
	records_observe(records, &observer, frames);
}

void frames_release(struct frames *frames)
{
	stream_table_release(&frames->streams);
	live_frames_release(&frames->live);
	choice_release(&frames->choice);
	splitter_release(&frames->splitter);
}
