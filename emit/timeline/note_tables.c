#include "emit/timeline/note_tables.h"

static void put_note(struct tables *tables, int32_t kind, struct stretch stretch, int64_t value)
{
	tables_put(tables, NOTE_KIND, kind);
	tables_put(tables, NOTE_VALUE, value);
	tables_put_step(tables, NOTE_START, &tables->last.note_end_ns, stretch.start_ns);
	tables_put_step(tables, NOTE_LENGTH, &tables->last.note_end_ns, stretch.end_ns);
}

static bool offer_note(struct tables *tables, int32_t kind, struct stretch stretch, int64_t value)
{
	/* A frequency is told when it ends, which may be long after the cap was reached. */
	bool past_cap = tables->ids.capped && kind != NOTE_FREQUENCY;
	const struct window *window = tables_window(tables);
	/* Without requests the window is known only at the end, so the page clips these. */
	bool is_early = window->start_ns == UNKNOWN && !window->selection->from.kind &&
			stretch.start_ns != UNKNOWN && stretch_length(stretch) >= 0;

	if (past_cap || !(is_early || clip_stretch(window, &stretch)))
		return false;
	put_note(tables, kind, stretch, value);
	return true;
}

static void offer_text(struct tables *tables, int32_t kind, struct stretch stretch,
		       const struct thread *thread, const char *text)
{
	if (offer_note(tables, kind, stretch, tables_task(tables, thread)))
		column_put_text(&tables->columns[NOTE_TEXT], text);
}

/* The two marks of a phase are drawn as one span. */
static void see_text(struct tables *tables, const struct mark *mark)
{
	struct phase phase;
	enum phase_step step = phases_see_mark(&tables->phases, mark, &phase);

	if (step == PHASE_HAS_ENDED)
		offer_text(tables, NOTE_SPAN, phase.when, phase.thread, phase.name);
	else if (step == PHASE_WAS_DROPPED)
		offer_text(tables, NOTE_MARK, phase.when, phase.thread, phase.name);
	else if (step == NO_PHASE)
		offer_text(tables, NOTE_MARK, (struct stretch){ mark->time_ns, mark->time_ns },
			   mark->thread, mark->text);
}

void note_tables_see_mark(void *output, const struct mark *mark)
{
	struct tables *tables = tables_of(output);
	struct stretch moment = { mark->time_ns, mark->time_ns };
	/* A loss is reported when it is over; it began no sooner than the last event. */
	int64_t since_ns = mark->kind == MARK_LOST_EVENTS ? tables_window(tables)->last_event_ns
							  : mark->since_ns;
	struct stretch loss = { min_ns(max_ns(since_ns, 0), mark->time_ns), mark->time_ns };

	if (mark->kind == MARK_TEXT)
		see_text(tables, mark);
	else if (mark->kind == MARK_VBLANK)
		offer_note(tables, NOTE_VBLANK, moment, mark->crtc);
	else if (mark->kind == MARK_MALFORMED_LINE)
		offer_note(tables, NOTE_MALFORMED, loss, 0);
	else if (mark->kind == MARK_SUSPECTED_LOSS)
		offer_note(tables, NOTE_SUSPECTED, loss, 0);
	else if (mark->kind == MARK_LOST_EVENTS)
		offer_note(tables, NOTE_LOST, loss, 0);
}

void note_tables_see_state(void *output, const struct engine_state *state)
{
	counter_tracks_see_state(&tables_of(output)->tracks, state);
}

void note_tables_see_counter(void *output, const struct counter *counter)
{
	counter_tracks_see_counter(&tables_of(output)->tracks, counter);
}

void note_tables_see_boundary(void *output, const struct boundary *boundary)
{
	if (boundary->thread)
		map_put(&tables_of(output)->with_frames,
			threads_kernel_tid(((struct output *)output)->overview->threads,
					   boundary->thread),
			0, (void *)boundary->thread);
}

/* These come before the window is known, so the page clips them. */
void note_tables_see_thread(void *output, const struct thread_change *change)
{
	static const int32_t kinds[] = {
		[THREAD_RUNNING] = NOTE_RUNNING,	  [THREAD_PREEMPTED] = NOTE_RUNNABLE,
		[THREAD_WOKEN] = NOTE_RUNNABLE,		  [THREAD_SLEEPING] = NOTE_SLEEPING,
		[THREAD_UNINTERRUPTIBLE] = NOTE_SLEEPING, [THREAD_STOPPED] = NOTE_SLEEPING
	};
	struct tables *tables = tables_of(output);
	struct stretch when = { change->from.start_ns, change->to.start_ns };
	const struct thread *thread = map_get(&tables->with_frames, change->tid, 0);

	if (change->from.activity != THREAD_UNKNOWN && change->from.activity != THREAD_EXITED &&
	    stretch_length(when) && thread && tables->output->overview->has_switches &&
	    !tables->ids.capped && when.start_ns <= tables_window(tables)->to_ns)
		put_note(tables, kinds[change->from.activity], when, thread->tid);
}

static void add_frequency(void *tables, struct stretch stretch, uint32_t mhz)
{
	offer_note(tables, NOTE_FREQUENCY, stretch, mhz);
}

static void add_gpu_busy(void *tables, struct stretch stretch)
{
	offer_note(tables, NOTE_GPU_BUSY, stretch, 0);
}

void note_tables_start(struct tables *tables)
{
	tables->tracks.frequency = add_frequency;
	tables->tracks.busy = tables->output->options->gpu_timeline ? add_gpu_busy : NULL;
	tables->tracks.self = tables;
}

void note_tables_finish(struct tables *tables)
{
	const struct phase *open;

	counter_tracks_finish(&tables->tracks, tables_window(tables)->end_ns);
	for (size_t i = 0; (open = phases_open(&tables->phases, i)); i++)
		offer_text(tables, NOTE_MARK,
			   (struct stretch){ open->when.start_ns, open->when.start_ns },
			   open->thread, open->name);
}
