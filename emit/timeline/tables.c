#include "emit/timeline/tables.h"

#include <inttypes.h>
#include <stdlib.h>

#include "account/account.h"
#include "account/stats/counter_tracks.h"
#include "account/stats/values.h"
#include "emit/timeline/column.h"
#include "emit/timeline/id_table.h"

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
	struct map listings;
	json_t *tasks, *contexts;
	/* What the next row is measured from. Times count from the start of the window. */
	struct {
		int64_t slice_end_ns[MAX_ENGINES], slice_request, result_request, wait_request;
		int64_t anchor_ns, wait_end_ns, note_end_ns;
	} last;
	struct column columns[COLUMN_COUNT];
};

static const struct window *window_of(const struct tables *tables)
{
	return &tables->output->account->window;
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

static struct listing *add_listing(struct tables *tables, const void *key, json_t *list,
				   json_t *value)
{
	struct listing *listing =
		map_obtain(&tables->listings, (uintptr_t)key, 0, sizeof(*listing));

	listing->index = (int64_t)json_array_size(list);
	values_append(list, value);
	return listing;
}

static int64_t index_of_task(struct tables *tables, const struct task *task)
{
	const struct listing *listing = map_get(&tables->listings, (uintptr_t)task, 0);

	if (!listing)
		listing = add_listing(tables, task, tables->tasks,
				      json_pack("{so so}", "comm", value_of_text(task_comm(task)),
						"tid", value_of_tid(task)));
	return listing->index;
}

/* The number is text, because JavaScript's numbers have too few bits for it. */
static struct listing *listing_of_context(struct tables *tables, const struct context *context)
{
	struct listing *listing = map_get(&tables->listings, (uintptr_t)context, 0);

	return listing ? listing
		       : add_listing(tables, context, tables->contexts,
				     value_of_format("%" PRIu64, context->number));
}

static struct id_entry *admit(struct tables *tables, const struct request *request)
{
	int64_t known = tables->ids.count;
	struct id_entry *member = id_table_admit(&tables->ids, request);
	struct listing *context;

	if (tables->ids.count == known)
		return member;
	context = listing_of_context(tables, request->context);
	column_put(&tables->columns[REQUEST_TASK], index_of_task(tables, request->task));
	column_put(&tables->columns[REQUEST_CONTEXT], context->index);
	column_put(&tables->columns[REQUEST_SEQNO], (int64_t)request->seqno - context->last_seqno);
	context->last_seqno = request->seqno;
	return member;
}

static void credit(struct id_entry *member, const struct slice *slice)
{
	if (slice->ctxsave) {
		member->ctxsave_ns += slice->end_ns - slice->start_ns;
		return;
	}
	if (!member->execute_ns)
		member->first_start_ns = slice->start_ns;
	member->execute_ns += slice->end_ns - slice->start_ns;
	member->last_end_ns = slice->end_ns;
}

void tables_add_slice(struct tables *tables, const struct slice *slice)
{
	const struct request *request = slice->request;
	uint16_t engine = slice->engine->info->index;
	int64_t *last_end_ns = &tables->last.slice_end_ns[engine];
	struct id_entry *member = NULL;

	if (!clip_touches(window_of(tables), slice->start_ns, slice->end_ns))
		return;
	if (request->client->selected)
		member = admit(tables, request);
	if (member) {
		credit(member, slice);
		column_put(&tables->columns[SLICE_KIND],
			   slice->ctxsave ? HELD_TO_SAVE : HELD_TO_EXECUTE);
		put_step(&tables->columns[SLICE_OWNER], &tables->last.slice_request, member->index);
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
	const struct result *result = &request->result;
	bool unsignalled = result->outcome == OUTCOME_DONE && !evidence_is_prompt(result->evidence);

	return (result->merged ? FLAG_MERGED : 0) | (unsignalled ? FLAG_UNSIGNALLED : 0) |
	       (result->partial ? FLAG_PARTIAL : 0) |
	       (result->outcome == OUTCOME_UNFINISHED ? FLAG_UNFINISHED : 0) |
	       (request->second_port ? FLAG_SECOND_PORT : 0);
}

/* Times are measured from the request's execution or, if it has none, from the one before. */
static void put_times(struct tables *tables, const struct request *request,
		      const struct id_entry *member)
{
	const struct result *result = &request->result;
	int64_t submit_ns =
		device_shows_submits(request->engine->device) ? request->submit_ns : UNKNOWN;
	int64_t anchor_ns;

	if (member->execute_ns)
		tables->last.anchor_ns = member->first_start_ns - origin_of(tables);
	anchor_ns = tables->last.anchor_ns + origin_of(tables);
	column_put_near(&tables->columns[RESULT_SUBMIT], submit_ns, anchor_ns);
	column_put_near(&tables->columns[RESULT_ADD], request->add_ns,
			submit_ns == UNKNOWN ? anchor_ns : submit_ns);
	column_put_near(&tables->columns[RESULT_DONE], result->done_ns,
			member->execute_ns ? member->last_end_ns : anchor_ns);
	column_put_near(&tables->columns[RESULT_EXECUTE], result->stage_ns[STAGE_EXECUTE],
			member->execute_ns);
	column_put_near(&tables->columns[RESULT_CTXSAVE], result->stage_ns[STAGE_CTXSAVE],
			member->ctxsave_ns);
}

void tables_add_request(struct tables *tables, const struct request *request)
{
	const struct id_entry *member = id_table_find(&tables->ids, request);

	if (!member && origin_of(tables) != UNKNOWN &&
	    clip_keeps_request(window_of(tables), request))
		member = admit(tables, request);
	if (!member)
		return;
	put_step(&tables->columns[RESULT_REQUEST], &tables->last.result_request, member->index);
	column_put(&tables->columns[RESULT_ENGINE], request->engine->info->index);
	column_put(&tables->columns[RESULT_FLAGS], flags_of(request));
	column_put(&tables->columns[RESULT_PREEMPTIONS], max_ns(request_preemptions(request), 0));
	put_times(tables, request, member);
}

void tables_add_wait(struct tables *tables, const struct wait *wait)
{
	const struct request *request = wait->request;
	const struct id_entry *member = id_table_find(&tables->ids, request);

	if (!clip_touches(window_of(tables), wait->start_ns, wait->end_ns))
		return;
	if (!member && request_is_open(request) && request->client->selected)
		member = admit(tables, request);
	if (!member && tables->ids.capped)
		return;
	if (member)
		put_step(&tables->columns[WAIT_REQUEST], &tables->last.wait_request, member->index);
	else
		column_put_near(&tables->columns[WAIT_REQUEST], UNKNOWN, 0);
	column_put(&tables->columns[WAIT_ENGINE], request->engine->info->index);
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

void tables_add_note(struct tables *tables, const struct event *event)
{
	struct stretch moment = { event->time_ns, event->time_ns };
	/* A loss is reported when it is over; it began no sooner than the last event. */
	struct stretch silence = {
		min_ns(max_ns(window_of(tables)->last_event_ns, 0), event->time_ns), event->time_ns
	};

	if (event->kind == EVENT_VBLANK)
		put_note(tables, NOTE_VBLANK, moment, event->value);
	else if (event->kind == EVENT_MALFORMED)
		put_note(tables, NOTE_MALFORMED, moment, 0);
	else if (event->kind == EVENT_LOST && event->value == 1)
		put_note(tables, NOTE_SUSPECTED, moment, 0);
	else if (event->kind == EVENT_LOST)
		put_note(tables, NOTE_LOST, silence, 0);
	else if (event->kind == EVENT_MARK && put_note(tables, NOTE_MARK, moment, 0))
		column_put_text(&tables->columns[NOTE_TEXT], event->text);
}

static void add_frequency(void *tables, struct stretch stretch, uint32_t mhz)
{
	put_note(tables, NOTE_FREQUENCY, stretch, mhz);
}

static void add_gpu_busy(void *tables, struct stretch stretch)
{
	put_note(tables, NOTE_GPU_BUSY, stretch, 0);
}

void tables_add_change(struct tables *tables, const struct change *change)
{
	counter_tracks_see_change(&tables->tracks, change);
}

struct tables *tables_new(const struct output *output)
{
	const struct options *options = output->options;
	struct tables *tables = memory_zeroed(sizeof(*tables));
	uint64_t boxes = options->max_items, requests = options->max_requests;

	tables->output = output;
	tables->tasks = json_array();
	tables->contexts = json_array();
	/* The page counts the boxes. As many requests are enough to make that many. */
	tables->ids.cap = boxes && (!requests || boxes < requests) ? boxes : requests;
	tables->tracks.frequency = add_frequency;
	tables->tracks.busy = options->gpu_timeline ? add_gpu_busy : NULL;
	tables->tracks.self = tables;
	return tables;
}

void tables_describe(const struct tables *tables, json_t *description)
{
	json_object_set(description, "tasks", tables->tasks);
	json_object_set(description, "contexts", tables->contexts);
	values_set(description, "capped", json_boolean(tables->ids.capped));
}

void tables_write(struct tables *tables, FILE *stream)
{
	counter_tracks_finish(&tables->tracks, window_of(tables)->end_ns);
	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		fprintf(stream, "<script type=\"text/plain\" id=\"%s\" data-count=\"%" PRIu64 "\">",
			column_names[i], tables->columns[i].count);
		column_write(&tables->columns[i], stream);
		fputs("</script>\n", stream);
	}
}

void tables_free(struct tables *tables)
{
	if (!tables)
		return;
	for (size_t i = 0; i < COLUMN_COUNT; i++)
		column_release(&tables->columns[i]);
	id_table_release(&tables->ids);
	map_release(&tables->listings, free);
	json_decref(tables->tasks);
	json_decref(tables->contexts);
	free(tables);
}
