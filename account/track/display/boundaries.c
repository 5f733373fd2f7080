#include "account/track/display/boundaries.h"

#include "account/track/threads.h"
#include "parse/driver/decode.h"

/* What programs write at each frame, without being told to. */
#define USUAL_MARK "^(?:(?i:frame)(?: \\d+)?$|\\[Compositor\\] NewFrame )"

void boundaries_init(struct boundaries *boundaries, struct records *records,
		     const struct frame_options *options)
{
	boundaries->threads.records = boundaries->records = records;
	boundaries->options = options;
	boundaries->usual_mark = pattern_new(USUAL_MARK);
}

static bool wants(const struct boundaries *boundaries, enum frame_source source)
{
	return boundaries->options->source == source || !boundaries->options->source;
}

static void see_in_thread(struct boundaries *boundaries, enum frame_source source,
			  const struct event *event)
{
	static struct process unknown_process = { .pid = -1 };
	static const struct thread unknown = { -1, NULL, &unknown_process };
	struct boundary boundary = { .source = source,
				     .thread = event->task ? event_thread(event) : &unknown,
				     .call = source == SOURCE_PRESENT ? event->call.type->name
								      : NULL };

	if (!selection_takes_process(boundaries->records->overview.selection, boundary.thread))
		return;
	boundary.time_ns =
		thread_states_see_running(&boundaries->threads, boundary.thread, event->time_ns);
	RECORDS_GIVE(boundaries->records, boundary, &boundary);
}

static bool take_queued(struct boundaries *boundaries, const struct vblank_event *delivered)
{
	for (struct vblank_event *queued = boundaries->queued;
	     queued < boundaries->queued + boundaries->queued_count; queued++) {
		if (queued->file == delivered->file && queued->crtc == delivered->crtc &&
		    seqno_reached(delivered->sequence, queued->sequence)) {
			*queued = boundaries->queued[--boundaries->queued_count];
			return true;
		}
	}
	return false;
}

static void see_queued(struct boundaries *boundaries, const struct vblank_event *event)
{
	/* One whose client has gone is never delivered. */
	if (boundaries->queued_count == COUNT_OF(boundaries->queued))
		memory_drop(boundaries->queued, &boundaries->queued_count, 1, sizeof(*event));
	boundaries->queued[boundaries->queued_count++] = *event;
}

static void see_flip(const struct boundaries *boundaries, const struct event *event)
{
	struct boundary boundary = { .source = SOURCE_FLIP,
				     .time_ns = event->time_ns,
				     .crtc = event->vblank.crtc,
				     .vblank = event->vblank.sequence };

	RECORDS_GIVE(boundaries->records, boundary, &boundary);
}

static bool is_frame_mark(const struct boundaries *boundaries, const struct event *mark)
{
	struct pattern *given = boundaries->options->mark;

	return wants(boundaries, SOURCE_MARK) &&
	       pattern_match(given ? given : boundaries->usual_mark, span_of(mark->mark.text));
}

void boundaries_take(struct boundaries *boundaries, const struct event *events, size_t count)
{
	for (const struct event *event = events; event < events + count; event++) {
		if (event->flags & EVENT_BOUNDS_FRAME)
			see_in_thread(boundaries, SOURCE_EVENT, event);
		if (event_is_of_gpu(event->kind))
			continue;
		if (event->kind == EVENT_SWITCH)
			thread_states_see_switch(&boundaries->threads, event);
		else if (event->kind == EVENT_WAKING)
			thread_states_see_waking(&boundaries->threads, event);
		else if (event->kind == EVENT_MARK && is_frame_mark(boundaries, event))
			see_in_thread(boundaries, SOURCE_MARK, event);
		else if (event->kind == EVENT_CALL && wants(boundaries, SOURCE_PRESENT))
			see_in_thread(boundaries, SOURCE_PRESENT, event);
		else if (event->kind == EVENT_VBLANK_QUEUED)
			see_queued(boundaries, &event->vblank);
		else if (event->kind == EVENT_VBLANK_DELIVERED && wants(boundaries, SOURCE_FLIP) &&
			 !take_queued(boundaries, &event->vblank))
			see_flip(boundaries, event);
	}
}

void boundaries_release(struct boundaries *boundaries)
{
	pattern_free(boundaries->usual_mark);
	thread_states_release(&boundaries->threads);
}
