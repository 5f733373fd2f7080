/* --html: the page's template, then a description of the trace, then its tables. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/kernel_name.h"
#include "emit/text/views.h"
#include "emit/timeline/frame_tables.h"
#include "emit/timeline/note_tables.h"
#include "emit/timeline/request_tables.h"
#include "emit/writer.h"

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
	/* The page counts the boxes. As many requests are enough to make that many. */
	tables->ids.cap = boxes && (!requests || boxes < requests) ? boxes : requests;
	note_tables_start(tables);
	return true;
}

static void describe_figures(struct writer *writer, const struct summary *summary)
{
	const struct run *run = summary->run;
	const struct top_clients *top = &summary->top;
	struct strbuf doubts = { 0 };

	writer_open(writer, "figures", '{');
	writer_row(writer, "window", &window_layout, &run->window);
	writer_row(writer, "gpu", &gpu_layout, &run->gpu);
	writer_list(writer, "engines", &engine_layout, &run->engines.rows);
	writer_list(writer, "findings", &message_layout, &run->findings.rows);
	writer_list(writer, "warnings", &message_layout, &run->warnings.rows);
	writer_close(writer, '}');
	writer_open(writer, "answers", '{');
	writer_section(writer, run_section(&summary->answers, &slowest_report.field));
	writer_section(writer, run_section(&summary->answers, &gaps_report.field));
	writer_list(writer, "findings", &message_layout, &summary->answers.findings.rows);
	writer_list(writer, "warnings", &message_layout, &summary->answers.warnings.rows);
	writer_close(writer, '}');
	writer_list(writer, "usage", &client_layout,
		    top->by_process ? &run->processes.rows : &run->clients.rows);
	writer_value(writer, "by_process", json_boolean(top->by_process));
	writer_text(writer, "damage", view_damage(run));
	view_doubts(&doubts, run);
	writer_text(writer, "doubts", doubts.text);
}

static void describe_options(struct writer *writer, const struct output_options *options,
			     int64_t start_ns)
{
	writer_open(writer, "options", '{');
	writer_open(writer, "skipped", '[');
	for (enum box box = 0; box < BOX_COUNT; box++)
		if (box_is_skipped(options, box))
			writer_text(writer, NULL, box_names[box]);
	writer_close(writer, ']');
	writer_figure(writer, "max_items", figure_count(options->max_items));
	writer_figure(writer, "zoom_width_ns", figure_integer(options->zoom_width_ns));
	writer_figure(writer, "shown_frame_ns",
		      figure_if(options->shown_frame.end_ns,
				figure_integer(options->shown_frame.start_ns - start_ns)));
	writer_value(writer, "colour_contexts", json_boolean(options->colour_contexts));
	writer_close(writer, '}');
}

/* By the index that the tables use. */
static void describe_engines(struct writer *writer, const struct overview *overview)
{
	writer_open(writer, "engines", '[');
	for (const struct engine *engine = overview->engines;
	     engine < overview->engines + overview->engine_count; engine++)
		writer_value(writer, NULL,
			     json_pack("{ss ss sb}", "name", engine->device ? engine->name : "",
				       "accuracy",
				       accuracy_names[engine->device ? engine->device->accuracy
								     : ACCURACY_UPPER_BOUND],
				       "side_by_side",
				       !!(engine->doubts & DOUBT_BIT(DOUBT_SIDE_BY_SIDE))));
	writer_close(writer, ']');
}

/* A list, as JavaScript would reorder keys that look like numbers. */
static void describe_streams(struct writer *writer, const struct run *answers)
{
	writer_open(writer, "streams", '[');
	FOR_EACH(const struct stream_figures, stream, answers->frames) {
		writer_open(writer, NULL, '{');
		writer_text(writer, "name", stream->name);
		writer_row(writer, "figures", &stream_layout, stream);
		writer_close(writer, '}');
	}
	writer_close(writer, ']');
}

static void describe_threads(struct writer *writer, const struct tables *tables)
{
	writer_open(writer, "tasks", '[');
	FOR_EACH(const struct listing, thread, tables->threads.all) {
		writer_open(writer, NULL, '{');
		writer_text(writer, "comm", thread_comm(thread->subject));
		writer_text(writer, "client", thread_client_name(thread->subject));
		writer_figure(writer, "tid", figure_integer(thread_tid(thread->subject)));
		writer_figure(writer, "pid", figure_integer(thread_pid(thread->subject)));
		writer_close(writer, '}');
	}
	writer_close(writer, ']');
}

static void describe_certainty(struct writer *writer, uint64_t listed)
{
	uint32_t doubts = (uint32_t)listed;

	writer_open(writer, NULL, '{');
	for (enum stage stage = 0; stage < STAGE_WAIT; stage++) {
		enum certainty certainty = certainty_of(&stage_doubts[stage], doubts);

		if (certainty)
			writer_text(writer, stage_names[stage], certainty_names[certainty]);
	}
	if (listed & CAUSES_ARE_ESTIMATE || certainty_of(&stage_doubts[STAGE_LATENCY], doubts))
		writer_text(writer, "causes", certainty_names[CERTAINTY_ESTIMATE]);
	writer_close(writer, '}');
}

/* What the rows of the tables point at. */
static void describe_listings(struct writer *writer, const struct tables *tables)
{
	describe_threads(writer, tables);
	/* A context's number is text, because JavaScript's numbers have too few bits for it. */
	writer_open(writer, "contexts", '[');
	FOR_EACH(const struct listing, context, tables->contexts.all)
		writer_value(writer, NULL, json_sprintf("%" PRIu64, context->number));
	writer_close(writer, ']');
	writer_open(writer, "kernels", '[');
	FOR_EACH(const struct listing, kernel, tables->kernels.all)
		writer_text(writer, NULL,
			    kernel->subject ? kernel_name_shorten(kernel->subject).text : "");
	writer_close(writer, ']');
	writer_open(writer, "certainties", '[');
	FOR_EACH(const struct listing, certainty, tables->certainties.all)
		describe_certainty(writer, certainty->number);
	writer_close(writer, ']');
	writer_open(writer, "causes", '[');
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		writer_text(writer, NULL, cause_names[cause]);
	writer_close(writer, ']');
	writer_open(writer, "meanings", '{');
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		writer_text(writer, cause_names[cause], cause_meanings[cause]);
	writer_close(writer, '}');
}

static bool write_page(struct output *output, const struct summary *summary)
{
	struct tables *tables = tables_of(output);
	struct writer writer = { .stream = output->stream, .style = JSON_PAGE };

	note_tables_finish(tables);
	fputs((const char *)page_template, output->stream);
	fputs("<script type=\"application/json\" id=\"description\">", output->stream);
	writer_open(&writer, NULL, '{');
	describe_figures(&writer, summary);
	describe_options(&writer, output->options, output->overview->window.start_ns);
	describe_engines(&writer, output->overview);
	describe_streams(&writer, &summary->answers);
	describe_listings(&writer, tables);
	writer_value(&writer, "capped", json_boolean(tables->ids.capped));
	writer_close(&writer, '}');
	fputs("</script>\n", output->stream);
	/* Browsers parse plain text faster than a script's. */
	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		fprintf(output->stream, "<div hidden id=\"%s\">", column_names[i]);
		column_write(&tables->columns[i], output->stream);
		fputs("</div>\n", output->stream);
	}
	fputs("</body>\n</html>\n", output->stream);
	return true;
}

static void release_listings(struct listings *listings)
{
	map_release(&listings->places, free);
	free(listings->all.items);
}

static void release(struct output *output)
{
	struct tables *tables = tables_of(output);

	if (!tables)
		return;
	for (size_t i = 0; i < COLUMN_COUNT; i++)
		column_release(&tables->columns[i]);
	free(tables->ids.by_slot.items);
	phases_release(&tables->phases);
	release_listings(&tables->threads);
	release_listings(&tables->contexts);
	release_listings(&tables->kernels);
	release_listings(&tables->certainties);
	map_release(&tables->with_frames, NULL);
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
		      .counter = note_tables_see_counter,
		      .thread_change = note_tables_see_thread,
		      .boundary = note_tables_see_boundary,
		      .frame = frame_tables_see_frame },
	.write = write_page,
	.release = release,
};
