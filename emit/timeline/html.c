/* --html: the page's template, then a description of the trace, then its tables. */
#include <inttypes.h>
#include <stdlib.h>

#include "emit/literal.h"
#include "emit/text/views.h"
#include "emit/timeline/note_tables.h"
#include "emit/timeline/request_tables.h"

/* The page without its data. It is empty in a build with PAGE=no. */
static const uint8_t page_template[] = {
#include "page/template.inc"
	0
};

#define COLUMN_NAME(id, name) name,

static const char *const column_names[] = { COLUMNS(COLUMN_NAME) };

static bool prepare(struct output *output)
{
	uint64_t boxes = output->options->max_items, requests = output->options->max_requests;

	if (!*page_template)
		return error_trouble(
			output->error,
			"--html needs the page, and this program was built with PAGE=no\n"
			"hint: build it without that, or use --perfetto or --json-timeline");

	struct tables *tables = output->state = memory_zeroed(sizeof(*tables));

	tables->output = output;
	tables->contexts = json_array();
	tables->certainties = json_array();
	/* The page counts the boxes. As many requests are enough to make that many. */
	tables->ids.cap = boxes && (!requests || boxes < requests) ? boxes : requests;
	note_tables_start(tables);
	return true;
}

/* By the index that the tables use. */
static json_t *describe_engines(const struct overview *overview)
{
	json_t *list = json_array();

	for (const struct engine *engine = overview->engines;
	     engine < overview->engines + overview->engine_count; engine++)
		values_add_row(list, "{ss ss sb}", "name", engine->info ? engine->name : "",
			       "accuracy",
			       accuracy_names[engine->info ? engine->device->accuracy
							   : ACCURACY_UPPER_BOUND],
			       "side_by_side", !!(engine->doubts & DOUBT_BIT(DOUBT_SIDE_BY_SIDE)));
	return list;
}

static json_t *describe_tasks(const struct tables *tables)
{
	json_t *list = json_array();

	for (size_t i = 0; i < tables->tasks.count; i++) {
		const struct task *task = tables->tasks.items[i];

		values_add_row(list, "{so so so so}", "comm", value_of_text(task_comm(task)),
			       "client",
			       value_of_text(overview_client_name(tables->output->overview, task)),
			       "tid", value_of_tid(task), "pid", value_of_pid(task));
	}
	return list;
}

/* A list, as JavaScript would reorder keys that look like numbers. */
static json_t *describe_streams(const json_t *answers)
{
	json_t *list = json_array(), *stream;
	const char *name;

	json_object_foreach(json_object_get(answers, "frames"), name, stream)
		values_add_row(list, "{sssO}", "name", name, "figures", stream);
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
	static const char *const shown_figures[] = { "window", "gpu", "engines", "findings",
						     "warnings" };
	const struct tables *tables = tables_of(output);
	json_t *figures = json_object(), *causes = json_array();
	struct strbuf doubts = { 0 };

	for (size_t i = 0; i < COUNT_OF(shown_figures); i++)
		json_object_set(figures, shown_figures[i],
				json_object_get(summary->figures, shown_figures[i]));
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		values_append(causes, value_of_text(cause_names[cause]));
	view_doubts(&doubts, summary->figures);
	return json_pack(
		"{so sO sO sb so so so so so so sO sO so sb}", "figures", figures, "answers",
		summary->answers, "usage", summary->top.rows, "by_process", summary->top.by_process,
		"damage", value_of_text(view_damage(summary->figures)), "doubts",
		value_of_text(doubts.text), "options", describe_options(output->options), "engines",
		describe_engines(output->overview), "streams", describe_streams(summary->answers),
		"tasks", describe_tasks(tables), "contexts", tables->contexts, "certainties",
		tables->certainties, "causes", causes, "capped", tables->ids.capped);
}

static bool write_page(struct output *output, const struct summary *summary)
{
	struct tables *tables = tables_of(output);

	note_tables_finish(tables, &summary->frames);

	json_t *description = describe(output, summary);

	fputs((const char *)page_template, output->stream);
	fputs("<script type=\"application/json\" id=\"description\">", output->stream);
	literal_value(output->stream, description);
	fputs("</script>\n", output->stream);
	json_decref(description);
	/* Browsers parse plain text faster than a script's. */
	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		fprintf(output->stream, "<div hidden id=\"%s\">", column_names[i]);
		column_write(&tables->columns[i], output->stream);
		fputs("</div>\n", output->stream);
	}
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
	free(tables->tasks.items);
	phases_release(&tables->phases);
	map_release(&tables->task_listings, free);
	map_release(&tables->context_listings, free);
	map_release(&tables->certainty_listings, free);
	json_decref(tables->contexts);
	json_decref(tables->certainties);
	free(tables);
}

const struct output_format html_output = {
	.flag = { .name = "html",
		  .extension = ".html",
		  .help = "a timeline page in one file, which works offline",
		  .needs_trace = true,
		  .wants = WANTS_MARKS | WANTS_CAUSES | WANTS_FRAMES | WANTS_ANSWERS },
	.prepare = prepare,
	.observer = { .mark = note_tables_see_mark,
		      .slice = request_tables_see_slice,
		      .request = request_tables_see_request,
		      .wait = request_tables_see_wait,
		      .engine_state = note_tables_see_state,
		      .counter = note_tables_see_counter },
	.thread_state = note_tables_see_thread,
	.write = write_page,
	.release = release,
};
