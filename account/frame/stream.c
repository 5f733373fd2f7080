#include "account/frame/stream.h"

#include "account/cause/walk.h"

/* No display flips twice within this, but one interrupt may be delivered twice. */
#define SHORTEST_FLIP_NS (500 * NS_PER_US)

/* One present may call the window system several times, all within this. */
#define ONE_PRESENT_NS (4 * NS_PER_MS)

/* A tid that is used again has another process or, where the trace has no pids, another name. */
static bool is_same_thread(const struct thread *a, const struct thread *b)
{
	return a == b ||
	       (a->process == b->process && a->comm && b->comm && !strcmp(a->comm, b->comm));
}

static void release_ranked(void *self)
{
	critical_path_release(&((struct ranked_path *)self)->path);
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
static struct frame_stream *stream_of(struct stream_table *table, const struct boundary *boundary)
{
	uint64_t owner = owner_of(boundary), kind = kind_of(boundary);
	struct frame_stream *stream = map_get(&table->by_owner, owner, kind);

	if (stream &&
	    (!boundary->thread || is_same_thread(stream->record.thread, boundary->thread)))
		return stream;
	if (table->all.count == MAX_STREAMS) {
		table->has_more = true;
		return NULL;
	}
	stream = ARRAY_PUSH(table->all) =
		MEMORY_NEW(struct frame_stream, .record.thread = boundary->thread,
			   .drawers = { boundary->thread }, .last = *boundary,
			   .first_ns = boundary->time_ns, .paths.release = release_ranked);
	map_put(&table->by_owner, owner, kind, stream);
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
void stream_table_see_boundary(struct stream_table *table, const struct boundary *boundary)
{
	struct frame_stream *stream = stream_of(table, boundary);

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

/*
 * One thread may present a splash screen, and then leave the frames to another. A tid may be used
 * again, and another program may take a display over.
 */
bool stream_table_has_successor(const struct stream_table *table, const struct frame_stream *stream)
{
	const struct thread *thread = stream->record.thread;

	FOR_EACH(struct frame_stream *const, each, table->all) {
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

void stream_table_forget(struct stream_table *table, size_t index)
{
	struct frame_stream **place = &table->all.items[index], *stream = *place;
	uint64_t owner = owner_of(&stream->last), kind = kind_of(&stream->last);

	if (map_get(&table->by_owner, owner, kind) == stream)
		map_remove(&table->by_owner, owner, kind);
	free_stream(stream);
	memmove(place, place + 1, (--table->all.count - index) * sizeof(struct frame_stream *));
}

void stream_table_release(struct stream_table *table)
{
	FOR_EACH(struct frame_stream *, stream, table->all)
		free_stream(*stream);
	free(table->all.items);
	map_release(&table->by_owner, NULL);
}
