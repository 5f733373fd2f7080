#include "account/track/display/boundaries.h"

#include "account/track/threads.h"
#include "parse/driver/decode.h"

/* What programs write at each frame, without being told to. */
#define USUAL_MARK "^(?:(?i:frame)(?: \\d+)?$|\\[Compositor\\] NewFrame )"

#define SHORTEST_REFRESH_NS (2 * NS_PER_MS)
#define LONGEST_REFRESH_NS (50 * NS_PER_MS)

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

static void give(struct boundaries *boundaries, struct boundary *boundary)
{
	boundary->refresh_ns = boundaries->refresh_ns;
	window_see_boundary(&boundaries->records->overview.window, boundary->time_ns);
	RECORDS_GIVE(boundaries->records, boundary, boundary);
}

static void see_in_thread(struct boundaries *boundaries, enum frame_source source,
			  const struct event *event)
{
	static struct process unknown_process = { .pid = -1 };
	static const struct thread unknown = { -1, .process = &unknown_process };
	struct boundary boundary = { .source = source,
				     .thread = event->task ? event_thread(event) : &unknown,
				     .call = source == SOURCE_PRESENT ? event->call.type->name
								      : NULL };

	if (!selection_takes_process(boundaries->records->overview.selection, boundary.thread))
		return;
	boundary.time_ns =
		thread_states_see_running(&boundaries->threads, boundary.thread, event->time_ns);
	boundaries->has_selected = true;
	boundary.is_of_window_system =
		source == SOURCE_PRESENT && (event->flags & EVENT_OF_WINDOW_SYSTEM);
	give(boundaries, &boundary);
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

/* Two cards may each have a crtc of this number, so a period that no display has is passed over. */
static void see_vblank(struct boundaries *boundaries, const struct event *event)
{
	struct event *last =
		&boundaries->last_vblanks[event->vblank.crtc % COUNT_OF(boundaries->last_vblanks)];
	uint32_t refreshes = event->vblank.sequence - last->vblank.sequence;
	int64_t period_ns = refreshes ? (event->time_ns - last->time_ns) / refreshes : 0;

	thread_states_see_signal(&boundaries->threads, event);
	if (last->time_ns && period_ns >= SHORTEST_REFRESH_NS && period_ns <= LONGEST_REFRESH_NS)
		boundaries->refresh_ns = period_ns;
	*last = *event;
}

/* The text console's updates are delivered to no file. */
static void see_delivered(struct boundaries *boundaries, const struct event *event)
{
	struct boundary flip = { .source = SOURCE_FLIP,
				 .time_ns = event->time_ns,
				 .crtc = event->vblank.crtc,
				 .file = event->vblank.file };

	see_vblank(boundaries, event);
	if (wants(boundaries, SOURCE_FLIP) && flip.file && !take_queued(boundaries, &event->vblank))
		give(boundaries, &flip);
}

static bool is_frame_mark(const struct boundaries *boundaries, const struct event *mark)
{
	struct pattern *given = boundaries->options->mark;

	return wants(boundaries, SOURCE_MARK) &&
	       pattern_match(given ? given : boundaries->usual_mark, span_of(mark->mark.text));
}

static void see_event(struct boundaries *boundaries, const struct event *event)
{
	switch (event->kind) {
	case EVENT_SWITCH:
		thread_states_see_switch(&boundaries->threads, event);
		break;
	case EVENT_WAKING:
		thread_states_see_waking(&boundaries->threads, event);
		break;
	case EVENT_SAMPLE:
	case EVENT_SLEEP_STACK:
		thread_states_see_stack(&boundaries->threads, event);
		break;
	case EVENT_SIGNAL:
	case EVENT_NOTIFY:
		thread_states_see_signal(&boundaries->threads, event);
		break;
	case EVENT_MARK:
		if (is_frame_mark(boundaries, event))
			see_in_thread(boundaries, SOURCE_MARK, event);
		break;
	case EVENT_CALL:
		if (wants(boundaries, SOURCE_PRESENT))
			see_in_thread(boundaries, SOURCE_PRESENT, event);
		break;
	case EVENT_VBLANK:
		see_vblank(boundaries, event);
		break;
	case EVENT_VBLANK_QUEUED:
		see_queued(boundaries, &event->vblank);
		break;
	case EVENT_VBLANK_DELIVERED:
		see_delivered(boundaries, event);
		break;
	case EVENT_GAP:
		losses_add(&boundaries->records->overview.losses,
			   (struct stretch){ event->time_ns, event->gap.until_ns });
		break;
	case EVENT_BUFFER_MOVE:
		RECORDS_GIVE(boundaries->records, buffer_move,
			     (&(struct buffer_move){ event->time_ns, event_thread(event),
						     event->buffer_move.bytes }));
		break;
	default:
		break;
	}
}

void boundaries_take(struct boundaries *boundaries, const struct event *events, size_t count)
{
	for (const struct event *event = events; event < events + count; event++) {
		if (event->flags & EVENT_BOUNDS_FRAME)
			see_in_thread(boundaries, SOURCE_EVENT, event);
		see_event(boundaries, event);
	}
}

void boundaries_release(struct boundaries *boundaries)
{
	pattern_free(boundaries->usual_mark);
	thread_states_release(&boundaries->threads);
}
