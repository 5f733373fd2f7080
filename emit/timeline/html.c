/*
 * --html: the page's template, then a description of the trace, then five tables that are stored by
 * column. A value is mostly stored as its distance from one that came before. emit/page/tables.js
 * makes the same guesses, and must change with this file.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "account/stats/counter_tracks.h"
#include "emit/format.h"
#include "emit/literal.h"
#include "emit/text/views.h"
#include "emit/timeline/boxes.h"
#include "emit/timeline/column.h"

/* The page without its data. It is empty if the build could not get vis-timeline. */
static const uint8_t page_template[] = {
#include "page/template.inc"
	0
};

enum column_id {
	REQUEST_TASK,
	REQUEST_CONTEXT,
	REQUEST_SEQNO,
	SLICE_ENGINE,
	SLICE_KIND,
	SLICE_OWNER,
	SLICE_START,
	SLICE_LENGTH,
	RESULT_REQUEST,
	RESULT_ENGINE,
	RESULT_FLAGS,
	RESULT_PREEMPTIONS,
	RESULT_ADD,
	RESULT_SUBMIT,
	RESULT_DONE,
	RESULT_EXECUTE,
	RESULT_CTXSAVE,
	WAIT_ENGINE,
	WAIT_TASK,
	WAIT_REQUEST,
	WAIT_END,
	WAIT_LENGTH,
	NOTE_KIND,
	NOTE_VALUE,
	NOTE_START,
	NOTE_LENGTH,
	NOTE_TEXT,
	COLUMN_COUNT,
};

static const char *const column_names[COLUMN_COUNT] = {
	[REQUEST_TASK] = "request_task",
	[REQUEST_CONTEXT] = "request_context",
	[REQUEST_SEQNO] = "request_seqno",
	[SLICE_ENGINE] = "slice_engine",
	[SLICE_KIND] = "slice_kind",
	[SLICE_OWNER] = "slice_owner",
	[SLICE_START] = "slice_start",
	[SLICE_LENGTH] = "slice_length",
	[RESULT_REQUEST] = "result_request",
	[RESULT_ENGINE] = "result_engine",
	[RESULT_FLAGS] = "result_flags",
	[RESULT_PREEMPTIONS] = "result_preemptions",
	[RESULT_ADD] = "result_add",
	[RESULT_SUBMIT] = "result_submit",
	[RESULT_DONE] = "result_done",
	[RESULT_EXECUTE] = "result_execute",
	[RESULT_CTXSAVE] = "result_ctxsave",
	[WAIT_ENGINE] = "wait_engine",
	[WAIT_TASK] = "wait_task",
	[WAIT_REQUEST] = "wait_request",
	[WAIT_END] = "wait_end",
	[WAIT_LENGTH] = "wait_length",
	[NOTE_KIND] = "note_kind",
	[NOTE_VALUE] = "note_value",
	[NOTE_START] = "note_start",
	[NOTE_LENGTH] = "note_length",
	[NOTE_TEXT] = "note_text",
};

enum slice_kind {
	HELD_TO_EXECUTE,
	HELD_TO_SAVE,
	HELD_BY_OTHER, /* of a client that --comm left out; its owner is a task */
};

enum result_flag {
	FLAG_MERGED = 1 << 0,
	FLAG_UNSIGNALLED = 1 << 1,
	FLAG_PARTIAL = 1 << 2,
	FLAG_UNFINISHED = 1 << 3,
	FLAG_SECOND_PORT = 1 << 4,
};

enum note_kind {
	NOTE_FREQUENCY,
	NOTE_GPU_BUSY,
	NOTE_VBLANK,
	NOTE_MARK,
	NOTE_LOST,
	NOTE_SUSPECTED,
	NOTE_MALFORMED,
};

/* A task or a context that the tables point at. */
struct listing {
	int64_t index;
	uint32_t last_seqno;
};

struct tables {
	const struct output *output;
	struct id_table ids;
	struct counter_tracks tracks;
	struct map task_listings, context_listings;
	json_t *tasks, *contexts;
	/* What the next row is measured from. Times count from the start of the window. */
	struct {
		int64_t slice_end_ns[MAX_ENGINES], slice_request, result_request, wait_request;
		int64_t anchor_ns, wait_end_ns, note_end_ns;
	} last;
	struct column columns[COLUMN_COUNT];
};

static struct tables *tables_of(const struct output *output)
{
	return output->state;
}

static const struct window *window_of(const struct tables *tables)
{
	return &tables->output->overview->window;
}

static int64_t origin_of(const struct tables *tables)
{
	return window_of(tables)->start_ns;
}

static void put_step(struct column *column, int64_t *last, int64_t value)
{
	column_put(column, value - *last);
	*last = value;
}

static struct listing *add_listing(struct map *listings, uint64_t a, uint64_t b, json_t *list,
				   json_t *value)
{
	struct listing *listing = map_obtain(listings, a, b, sizeof(*listing));

	listing->index = (int64_t)json_array_size(list);
	values_append(list, value);
	return listing;
}

static int64_t index_of_task(struct tables *tables, const struct task *task)
{
	const struct listing *listing = map_get(&tables->task_listings, (uintptr_t)task, 0);

	if (!listing)
		listing = add_listing(&tables->task_listings, (uintptr_t)task, 0, tables->tasks,
				      json_pack("{so so}", "comm", value_of_text(task_comm(task)),
						"tid", value_of_tid(task)));
	return listing->index;
}

/* The number is text, because JavaScript's numbers have too few bits for it. */
static struct listing *listing_of_context(struct tables *tables, const struct request_id *request)
{
	struct listing *listing = map_get(&tables->context_listings, request->ctx, request->device);

	return listing ? listing
		       : add_listing(&tables->context_listings, request->ctx, request->device,
				     tables->contexts, value_of_format("%" PRIu64, request->ctx));
}

static struct id_entry *admit(struct tables *tables, const struct request_id *request)
{
	int64_t known = tables->ids.count;
	struct id_entry *entry = id_table_admit(&tables->ids, request);
	struct listing *context;

	if (tables->ids.count == known)
		return entry;
	context = listing_of_context(tables, request);
	column_put(&tables->columns[REQUEST_TASK], index_of_task(tables, request->task));
	column_put(&tables->columns[REQUEST_CONTEXT], context->index);
	column_put(&tables->columns[REQUEST_SEQNO], (int64_t)request->seqno - context->last_seqno);
	context->last_seqno = request->seqno;
	return entry;
}

static void credit(struct id_entry *entry, const struct slice *slice)
{
	if (slice->ctxsave) {
		entry->ctxsave_ns += slice->end_ns - slice->start_ns;
		return;
	}
	if (!entry->execute_ns)
		entry->first_start_ns = slice->start_ns;
	entry->execute_ns += slice->end_ns - slice->start_ns;
	entry->last_end_ns = slice->end_ns;
}

static void see_slice(void *self, const struct slice *slice)
{
	struct tables *tables = tables_of(self);
	const struct request_id *request = slice->request;
	uint16_t engine = slice->engine->info->index;
	int64_t *last_end_ns = &tables->last.slice_end_ns[engine];
	struct id_entry *entry = NULL;

	if (!clip_touches(window_of(tables), slice->start_ns, slice->end_ns))
		return;
	if (request->selected)
		entry = admit(tables, request);
	if (entry) {
		credit(entry, slice);
		column_put(&tables->columns[SLICE_KIND],
			   slice->ctxsave ? HELD_TO_SAVE : HELD_TO_EXECUTE);
		put_step(&tables->columns[SLICE_OWNER], &tables->last.slice_request, entry->index);
	} else if (!tables->ids.capped) {
		column_put(&tables->columns[SLICE_KIND], HELD_BY_OTHER);
		column_put(&tables->columns[SLICE_OWNER], index_of_task(tables, request->task));
	} else {
		return;
	}
	column_put(&tables->columns[SLICE_ENGINE], engine);
	put_step(&tables->columns[SLICE_START], last_end_ns, slice->start_ns - origin_of(tables));
	put_step(&tables->columns[SLICE_LENGTH], last_end_ns, slice->end_ns - origin_of(tables));
}

static int64_t flags_of(const struct request *request)
{
	bool unsignalled =
		request->outcome == OUTCOME_DONE && !completion_is_prompt(request->completion);

	return (request->merged ? FLAG_MERGED : 0) | (unsignalled ? FLAG_UNSIGNALLED : 0) |
	       (request->partial ? FLAG_PARTIAL : 0) |
	       (request->outcome == OUTCOME_UNFINISHED ? FLAG_UNFINISHED : 0) |
	       (request->second_port ? FLAG_SECOND_PORT : 0);
}

/* Times are measured from the request's execution or, if it has none, from the one before. */
static void put_times(struct tables *tables, const struct request *request,
		      const struct id_entry *entry)
{
	int64_t submit_ns =
		device_shows_submits(request->engine->device) ? request->submit_ns : UNKNOWN;
	int64_t anchor_ns;

	if (entry->execute_ns)
		tables->last.anchor_ns = entry->first_start_ns - origin_of(tables);
	anchor_ns = tables->last.anchor_ns + origin_of(tables);
	column_put_near(&tables->columns[RESULT_SUBMIT], submit_ns, anchor_ns);
	column_put_near(&tables->columns[RESULT_ADD], request->id->add_ns,
			submit_ns == UNKNOWN ? anchor_ns : submit_ns);
	column_put_near(&tables->columns[RESULT_DONE], request->done_ns,
			entry->execute_ns ? entry->last_end_ns : anchor_ns);
	column_put_near(&tables->columns[RESULT_EXECUTE], request->stage_ns[STAGE_EXECUTE],
			entry->execute_ns);
	column_put_near(&tables->columns[RESULT_CTXSAVE], request->stage_ns[STAGE_CTXSAVE],
			entry->ctxsave_ns);
}

static void see_request(void *self, const struct request *request)
{
	struct tables *tables = tables_of(self);
	const struct id_entry *entry = id_table_find(&tables->ids, request->id);

	if (!entry && origin_of(tables) != UNKNOWN &&
	    clip_keeps_request(window_of(tables), request))
		entry = admit(tables, request->id);
	if (!entry)
		return;
	put_step(&tables->columns[RESULT_REQUEST], &tables->last.result_request, entry->index);
	column_put(&tables->columns[RESULT_ENGINE], request->engine->info->index);
	column_put(&tables->columns[RESULT_FLAGS], flags_of(request));
	column_put(&tables->columns[RESULT_PREEMPTIONS], max_ns(request->preemptions, 0));
	put_times(tables, request, entry);
}

static void see_wait(void *self, const struct wait *wait)
{
	struct tables *tables = tables_of(self);
	const struct request_id *request = wait->request;
	const struct id_entry *entry = id_table_find(&tables->ids, request);

	if (!clip_touches(window_of(tables), wait->start_ns, wait->end_ns))
		return;
	if (!entry && wait->request_in_flight && request->selected)
		entry = admit(tables, request);
	if (!entry && tables->ids.capped)
		return;
	if (entry)
		put_step(&tables->columns[WAIT_REQUEST], &tables->last.wait_request, entry->index);
	else
		column_put_near(&tables->columns[WAIT_REQUEST], UNKNOWN, 0);
	column_put(&tables->columns[WAIT_ENGINE], wait->engine->info->index);
	column_put(&tables->columns[WAIT_TASK], index_of_task(tables, wait->task));
	put_step(&tables->columns[WAIT_END], &tables->last.wait_end_ns,
		 wait->end_ns - origin_of(tables));
	column_put(&tables->columns[WAIT_LENGTH], wait->end_ns - wait->start_ns);
}

static bool put_note(struct tables *tables, enum note_kind kind, struct stretch stretch,
		     uint32_t value)
{
	/* A frequency is told when it ends, which may be long after the cap was reached. */
	bool past_cap = tables->ids.capped && kind != NOTE_FREQUENCY;

	if (past_cap || !clip_stretch(window_of(tables), &stretch))
		return false;
	column_put(&tables->columns[NOTE_KIND], kind);
	column_put(&tables->columns[NOTE_VALUE], value);
	put_step(&tables->columns[NOTE_START], &tables->last.note_end_ns,
		 stretch.start_ns - origin_of(tables));
	put_step(&tables->columns[NOTE_LENGTH], &tables->last.note_end_ns,
		 stretch.end_ns - origin_of(tables));
	return true;
}

static void see_mark(void *self, const struct mark *mark)
{
	struct tables *tables = tables_of(self);
	struct stretch moment = { mark->time_ns, mark->time_ns };
	/* A loss is reported when it is over; it began no sooner than the last event. */
	struct stretch silence = {
		min_ns(max_ns(window_of(tables)->last_event_ns, 0), mark->time_ns), mark->time_ns
	};

	if (mark->kind == MARK_VBLANK)
		put_note(tables, NOTE_VBLANK, moment, mark->crtc);
	else if (mark->kind == MARK_MALFORMED_LINE)
		put_note(tables, NOTE_MALFORMED, moment, 0);
	else if (mark->kind == MARK_SUSPECTED_LOSS)
		put_note(tables, NOTE_SUSPECTED, moment, 0);
	else if (mark->kind == MARK_LOST_EVENTS)
		put_note(tables, NOTE_LOST, silence, 0);
	else if (mark->kind == MARK_TEXT && put_note(tables, NOTE_MARK, moment, 0))
		column_put_text(&tables->columns[NOTE_TEXT], mark->text);
}

static void add_frequency(void *tables, struct stretch stretch, uint32_t mhz)
{
	put_note(tables, NOTE_FREQUENCY, stretch, mhz);
}

static void add_gpu_busy(void *tables, struct stretch stretch)
{
	put_note(tables, NOTE_GPU_BUSY, stretch, 0);
}

static void see_state(void *self, const struct engine_state *state)
{
	counter_tracks_see_state(&tables_of(self)->tracks, state);
}

static void see_counter(void *self, const struct counter *counter)
{
	counter_tracks_see_counter(&tables_of(self)->tracks, counter);
}

static bool prepare(struct output *output)
{
	uint64_t boxes = output->options->max_items, requests = output->options->max_requests;

	if (!*page_template)
		return error_trouble(
			output->error,
			"--html needs vis-timeline, which could not be had when this program was built\n"
			"hint: install npm and run make again, or offline: make VIS_TIMELINE=vis-timeline-VERSION.tgz\n"
			"hint: --perfetto and --json-timeline need nothing");

	struct tables *tables = output->state = memory_zeroed(sizeof(*tables));

	tables->output = output;
	tables->tasks = json_array();
	tables->contexts = json_array();
	/* The page counts the boxes. As many requests are enough to make that many. */
	tables->ids.cap = boxes && (!requests || boxes < requests) ? boxes : requests;
	tables->tracks.frequency = add_frequency;
	tables->tracks.busy = output->options->gpu_timeline ? add_gpu_busy : NULL;
	tables->tracks.self = tables;
	return true;
}

/* By the index that the tables use. */
static json_t *describe_engines(const struct overview *overview, const json_t *figures)
{
	json_t *list = json_array();

	for (const struct engine *engine = overview->engines;
	     engine < overview->engines + overview->engine_count; engine++) {
		const char *name = engine->info ? engine->name : "";
		json_t *certainty =
			json_object_get(values_get(figures, "engines", name), "certainty");

		values_add_row(list, "{ss ss so}", "name", name, "accuracy",
			       accuracy_names[engine->info ? engine->device->accuracy
							   : ACCURACY_UPPER_BOUND],
			       "certainty", certainty ? json_incref(certainty) : json_object());
	}
	return list;
}

static json_t *describe_options(const struct output_options *options)
{
	json_t *skipped = json_array();

	for (enum box box = 0; box < BOX_COUNT; box++)
		if (options->skipped_boxes & UINT32_C(1) << box)
			values_append(skipped, value_of_text(box_names[box]));
	return json_pack("{so so so sb sb}", "skipped", skipped, "max_items",
			 value_of_count(options->max_items), "zoom_width_ns",
			 value_of_ns(options->zoom_width_ns), "colour_contexts",
			 options->colour_contexts, "gpu_timeline", options->gpu_timeline);
}

static json_t *describe(const struct output *output, const struct summary *summary)
{
	static const char *const shown_figures[] = { "window", "gpu", "engines", "warnings" };
	json_t *description = json_object();
	json_t *figures = values_set(description, "figures", json_object());
	struct strbuf doubts = { 0 };

	for (size_t i = 0; i < COUNT_OF(shown_figures); i++)
		json_object_set(figures, shown_figures[i],
				json_object_get(summary->figures, shown_figures[i]));
	values_set(description, "engines", describe_engines(output->overview, summary->figures));
	view_doubts(&doubts, summary->figures);
	values_set(description, "doubts", value_of_text(doubts.text));
	values_set(description, "options", describe_options(output->options));
	json_object_set(description, "tasks", tables_of(output)->tasks);
	json_object_set(description, "contexts", tables_of(output)->contexts);
	values_set(description, "capped", json_boolean(tables_of(output)->ids.capped));
	return description;
}

static void write_tables(struct tables *tables, FILE *stream)
{
	counter_tracks_finish(&tables->tracks, window_of(tables)->end_ns);
	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		fprintf(stream, "<script type=\"text/plain\" id=\"%s\" data-count=\"%" PRIu64 "\">",
			column_names[i], tables->columns[i].count);
		column_write(&tables->columns[i], stream);
		fputs("</script>\n", stream);
	}
}

static bool write_page(struct output *output, const struct summary *summary)
{
	json_t *description = describe(output, summary);

	fputs((const char *)page_template, output->stream);
	fputs("<script type=\"application/json\" id=\"description\">", output->stream);
	literal_value(output->stream, description);
	fputs("</script>\n", output->stream);
	json_decref(description);
	write_tables(tables_of(output), output->stream);
	fputs("</body>\n</html>\n", output->stream);
	return true;
}

static void release(struct output *output)
{
	struct tables *tables = tables_of(output);

	if (!tables)
		return;
	for (size_t i = 0; i < COLUMN_COUNT; i++)
		column_release(&tables->columns[i]);
	free(tables->ids.by_slot.items);
	map_release(&tables->task_listings, free);
	map_release(&tables->context_listings, free);
	json_decref(tables->tasks);
	json_decref(tables->contexts);
	free(tables);
}

const struct output_format html_output = {
	.flag = { .name = "html",
		  .extension = ".html",
		  .help = "a timeline page in one file, which works offline",
		  .needs_trace = true,
		  .wants = WANTS_MARKS | WANTS_CAUSES | WANTS_FRAMES },
	.prepare = prepare,
	.observer = { .mark = see_mark,
		      .slice = see_slice,
		      .request = see_request,
		      .wait = see_wait,
		      .engine_state = see_state,
		      .counter = see_counter },
	.write = write_page,
	.release = release,
};
