#include "account/frame/frames.h"

#include <stdlib.h>

#include "account/frame/late.h"

/* A thread that is woken onto another CPU, which is idle, gets it within this. */
#define PLACING_NS NS_PER_MS

/* Beyond this, the sleeps of a frame are kept as one, so that memory stays flat. */
#define MAX_PENDING_SLEEPS 131072

static struct frame_stream *add_stream(struct frames *frames, enum frame_source source,
				       int64_t time_ns)
{
	frames->has_more_streams |= frames->streams.count == MAX_STREAMS;
	if (frames->has_more_streams)
		return NULL;

	struct frame_stream *stream = ARRAY_PUSH(frames->streams) = memory_zeroed(sizeof(*stream));

	stream->source = source;
	stream->open.when.start_ns = time_ns;
	stream->competitors = memory_zeroed(sizeof(*stream->competitors));
	stream->usual = memory_zeroed(sizeof(*stream->usual));
	return stream;
}

static void close_frame(struct frame_stream *stream, int64_t time_ns)
{
	if (time_ns <= stream->open.when.start_ns)
		return;
	stream->open.when.end_ns = time_ns;
	stream->open.competitor = breakdown_blame(stream->competitors, CAUSE_CPU_CONTENTION, NULL);
	ARRAY_PUSH(stream->pending) = stream->open;
	stream->open = (struct pending_frame){ .when.start_ns = time_ns };
	breakdown_clear(stream->competitors);
}

/* The idle task is one on each CPU, so no switch is of its thread. */
static struct frame_stream *streams_of(const struct frames *frames, const struct thread *thread)
{
	return map_get(&frames->by_tid, (uint32_t)thread->tid, thread->tid <= 0);
}

static void see_in_thread(struct frames *frames, const struct boundary *boundary)
{
	const struct thread *thread = boundary->thread;
	struct frame_stream *stream = streams_of(frames, thread);

	while (stream && stream->source != boundary->source)
		stream = stream->next_of_thread;
	if (!stream && (stream = add_stream(frames, boundary->source, boundary->time_ns))) {
		stream->call = boundary->call;
		stream->next_of_thread =
			map_put(&frames->by_tid, (uint32_t)thread->tid, thread->tid <= 0, stream);
	}
	/* One present call may make another. */
	if (!stream || stream->call != boundary->call)
		return;
	stream->record.thread = thread;
	stream->open.has_cpu_side = frames->records->overview.has_switches && thread->tid > 0;
	close_frame(stream, boundary->time_ns);
}

static void see_flip(struct frames *frames, const struct boundary *flip)
{
	struct frame_stream *stream = NULL;

	FOR_EACH(struct frame_stream *, other, frames->streams)
		if ((*other)->source == SOURCE_FLIP && (*other)->crtc == flip->crtc)
			stream = *other;
	if (!stream && !(stream = add_stream(frames, SOURCE_FLIP, flip->time_ns)))
		return;
	stream->crtc = flip->crtc;
	stream->open.refreshes = flip->vblank - stream->vblank;
	stream->vblank = flip->vblank;
	close_frame(stream, flip->time_ns);
}

static void see_boundary(void *self, const struct boundary *boundary)
{
	if (boundary->thread)
		see_in_thread(self, boundary);
	else
		see_flip(self, boundary);
}

static void add_sleep(struct frames *frames, struct frame_stream *stream, struct stretch when)
{
	if (stream->open.sleeps && frames->pending_sleeps >= MAX_PENDING_SLEEPS) {
		struct sleep *last = &stream->sleeps.items[stream->sleeps.count - 1];

		last->when.end_ns = when.end_ns;
		last->slept_ns += stretch_length(when);
		return;
	}
	ARRAY_PUSH(stream->sleeps) = (struct sleep){ when, stretch_length(when) };
	stream->open.sleeps++;
	frames->pending_sleeps++;
}

static void add_competitor(void *competitors, const struct culprit *occupant, int64_t ns)
{
	breakdown_add(competitors, CAUSE_CPU_CONTENTION, occupant->thread ? occupant : NULL, ns);
}

/* A thread that was woken has a CPU only once it has got one. */
static void add_runnable(const struct frames *frames, struct frame_stream *stream,
			 const struct thread_change *change, struct stretch when)
{
	bool was_woken = change->from.activity == THREAD_WOKEN;

	stream->open.runnable_ns += stretch_length(when);
	stream->open.has_migrated |= was_woken && change->from.cpu != MAX_CPUS &&
				     change->from.cpu != change->to.cpu &&
				     stretch_length(when) > PLACING_NS;
	history_visit_cpu(frames->history, was_woken ? change->to.cpu : change->from.cpu, when,
			  add_competitor, stream->competitors);
}

static void see_thread_change(void *self, const struct thread_change *change)
{
	struct frames *frames = self;
	struct stretch when = { change->from.start_ns, change->to.start_ns };

	if (change->from.activity == THREAD_UNKNOWN || !stretch_length(when))
		return;
	for (struct frame_stream *stream = streams_of(frames, change->thread); stream;
	     stream = stream->next_of_thread) {
		if (change->from.activity == THREAD_RUNNING)
			stream->open.cpu_ns += stretch_length(when);
		else if (change->from.activity == THREAD_SLEEPING)
			add_sleep(frames, stream, when);
		else
			add_runnable(frames, stream, change, when);
	}
}

/* The first and the last request do not cut frames off. */
static bool is_in_window(const struct window *window, struct stretch frame)
{
	return frame.start_ns >= window->from_ns &&
	       (!window->selection->to.kind || frame.end_ns <= window->to_ns);
}

static void split_settled(struct frames *frames, struct frame_stream *stream, int64_t settled_ns)
{
	size_t done = 0, sleeps = 0;

	for (; done < stream->pending.count && stream->pending.items[done].when.end_ns < settled_ns;
	     done++) {
		const struct pending_frame *pending = &stream->pending.items[done];

		if (is_in_window(&frames->history->overview->window, pending->when)) {
			struct split_frame frame = splitter_split(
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
	frames->pending_sleeps -= sleeps;
}

static void free_stream(struct frame_stream *stream)
{
	frame_log_release(&stream->log);
	map_release(&stream->flips_by_client, free);
	free(stream->pending.items);
	free(stream->sleeps.items);
	free(stream->overlapping.items);
	free(stream->competitors);
	free(stream->usual);
	free(stream->record.name);
	free(stream);
}

static void keep_best_source(struct frames *frames)
{
	struct frame_stream **streams = frames->streams.items;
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
	if (time_ns < INT64_MAX)
		return;
	keep_best_source(frames);
	late_give_frames(frames->streams.items, frames->streams.count, frames->options,
			 frames->records);
}

void frames_follow(struct frames *frames, const struct frame_options *options,
		   struct history *history, struct records *records)
{
	static const struct observer observer = { .boundary = see_boundary,
						  .thread_change = see_thread_change,
						  .progress = see_progress };

	frames->options = options;
	frames->splitter.history = frames->history = history;
	frames->records = records;
	records_observe(records, &observer, frames);
}

void frames_release(struct frames *frames)
{
	for (size_t i = 0; i < frames->streams.count; i++)
		free_stream(frames->streams.items[i]);
	free(frames->streams.items);
	map_release(&frames->by_tid, NULL);
	splitter_release(&frames->splitter);
}
