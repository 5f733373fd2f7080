#include "account/frame/live.h"

#include "account/frame/freeze.h"
#include "account/frame/late.h"
#include "account/frame/recent.h"

#define LIVE_CHOICE_NS (250 * NS_PER_MS)

/* A live stream is forgotten after so long without a frame: if its thread has exited, or anyway. */
#define EXITED_STREAM_NS (3 * NS_PER_S)
#define SILENT_STREAM_NS (600 * NS_PER_S)

/* One that is stuck stays, as its open frame may yet be the worst. */
static bool has_gone(struct live_frames *live, struct frame_stream *stream, int64_t now_ns)
{
	struct split_frame silence = { .when = { stream->last.time_ns, now_ns } };

	if (stream->pending.count || stretch_length(silence.when) <= EXITED_STREAM_NS)
		return false;
	if (stream->record.thread &&
	    freeze_has_exited(live->splitter->history, stream->record.thread, silence.when))
		return true;
	if (now_ns - max_ns(stream->last.time_ns, stream->stuck_ns) <= SILENT_STREAM_NS)
		return false;
	stream->stuck_ns = now_ns;

	bool is_stuck =
		splitter_split_open(live->splitter, stream, &silence) || stream->may_be_stuck_ns;

	stream->may_be_stuck_ns = 0;
	return !is_stuck;
}

static void forget_streams(struct live_frames *live, int64_t now_ns)
{
	for (size_t i = 0; i < live->streams->all.count;) {
		if (has_gone(live, live->streams->all.items[i], now_ns)) {
			RECORDS_GIVE(live->records, stream_end,
				     &live->streams->all.items[i]->record);
			stream_table_forget(live->streams, i);
		} else {
			i++;
		}
	}
}

void live_frames_choose_streams(struct live_frames *live, int64_t now_ns)
{
	const struct stretch *recorded = &live->splitter->history->overview->window.recorded;

	if (live->streams->all.count == live->choice_streams &&
	    now_ns - live->choice_ns < LIVE_CHOICE_NS)
		return;
	if (!RECORDS_WANTED(live->records, frame) && now_ns < INT64_MAX)
		forget_streams(live, now_ns);

	struct streams chosen = choice_make(live->choice, &live->streams->all,
					    min_ns(now_ns, recorded->end_ns) - recorded->start_ns);

	FOR_EACH(struct frame_stream *, stream, live->streams->all)
		(*stream)->is_chosen = false;
	FOR_EACH(struct frame_stream *, stream, chosen)
		(*stream)->is_chosen = true;
	free(chosen.items);
	live->choice_streams = live->streams->all.count;
	live->choice_ns = now_ns;
}

/* Lost events may hide the ends of frames, so a frame across a loss is never told as late. */
void live_frames_give(struct live_frames *live, struct frame_stream *stream,
		      const struct split_frame *split, size_t next)
{
	struct records *records = live->records;
	struct critical_path path = { 0 };
	struct frame frame = recent_judge(stream, split, stream->pending.items + next,
					  stream->pending.count - next, live->options);

	records->live_frames.start_ns = max_ns(records->live_frames.start_ns, frame.when.end_ns);
	if (!stream->is_chosen || (frame.is_open && !frame.is_late) ||
	    !window_holds_frame(&records->overview.window, frame.when))
		return;
	if (!stream->record.name)
		late_name_stream(stream, &live->name_uses);
	if (frame.is_late && live->options->is_live) {
		splitter_find_path(live->splitter, stream, split->when, &path);
		late_set_path(&frame, &path, &records->symbols);
	}
	if (frame.is_late &&
	    (frame.crosses_loss || (!live->options->target_ns && recent_may_be_idle(&frame)))) {
		frame.is_late = false;
		frame.may_be_late = true;
	}
	RECORDS_GIVE(records, live_frame, &frame);
	critical_path_release(&path);
}

void live_frames_release(struct live_frames *live)
{
	map_release(&live->name_uses, free);
}
