/* --markdown: the gates and the summary, for a pull request or a job's page. */
#include "emit/format.h"
#include "emit/text/causes.h"
#include "emit/text/changes.h"
#include "emit/text/safe.h"
#include "emit/text/views.h"

static void put_gates(FILE *stream, const json_t *gates)
{
	static const char *const titles[] = { "<result", "<gate", "<detail" };
	struct grid grid = { 0 };
	const json_t *result;
	size_t index;

	grid_columns(&grid, titles, COUNT_OF(titles));
	json_array_foreach(gates, index, result) {
		struct strbuf text = { 0 }, blame = { 0 };

		view_gate(&text, result);
		view_blame(&blame, result);
		grid_text(&grid, gate_status_names[view_gate_status(result)]);
		grid_figure(&grid, result, "gate");
		grid_format(&grid, "%s%s%s", text.text, blame.length ? ". " : "", blame.text);
	}
	grid_print_markdown(&grid, stream);
}

static void put_paragraph(FILE *stream, const char *text)
{
	if (!*text)
		return;
	fputc('\n', stream);
	safe_put_markdown(stream, text);
	fputc('\n', stream);
}

static void put_messages(FILE *stream, const json_t *messages, const char *lead)
{
	for (size_t i = 0; i < json_array_size(messages); i++) {
		fprintf(stream, "%s- %s", i ? "" : "\n", lead);
		safe_put_markdown(stream, values_text(json_array_get(messages, i), "message", ""));
		fputc('\n', stream);
	}
}

static void put_frames(FILE *stream, json_t *streams)
{
	const char *name;
	json_t *frames;

	json_object_foreach(streams, name, frames) {
		struct strbuf title = { 0 };
		struct grid grid = { 0 };

		view_stream(&title, name, frames);
		put_paragraph(stream, title.text);
		view_frame_times(&grid, frames);
		grid_print_markdown(&grid, stream);
		view_late_frames(&grid, frames);
		grid_print_markdown(&grid, stream);
	}
}

static void put_figures(struct output *output, const struct summary *summary)
{
	const json_t *figures = summary->figures;
	size_t runs = json_array_size(summary->runs);
	struct strbuf window = { 0 }, doubts = { 0 };
	struct grid grid = { 0 };

	put_messages(output->stream, json_object_get(figures, "findings"), "");
	if (runs > 1)
		strbuf_addf(&window,
			    "Gates and comparisons take all %zu runs. The last run: ", runs);
	view_window(&window, figures);
	put_paragraph(output->stream, window.text);
	if (view_damage(figures))
		fprintf(output->stream, "\n**%s**\n", view_damage(figures));
	view_engines(&grid, figures);
	grid_print_markdown(&grid, output->stream);
	put_paragraph(output->stream, view_selection(output->overview));
	view_queues(&grid, figures);
	grid_print_markdown(&grid, output->stream);
	view_doubts(&doubts, figures);
	put_paragraph(output->stream, doubts.text);
	view_clients(&grid, &summary->top);
	grid_print_markdown(&grid, output->stream);
	put_frames(output->stream, json_object_get(figures, "frames"));
}

static void put_changes(FILE *stream, const struct summary *summary)
{
	struct strbuf lead = { 0 }, rest = { 0 };
	struct grid grid = { 0 };

	view_changes_lead(&lead, summary->figures);
	put_paragraph(stream, lead.text);
	view_changes(&grid, summary->figures, summary->options->top);
	grid_print_markdown(&grid, stream);
	view_changes_rest(&rest, summary->figures, summary->options->top);
	put_paragraph(stream, rest.text);
	if (!json_object_get(summary->figures, "comparison"))
		return;
	fputs("\n<details><summary>All main figures</summary>\n", stream);
	view_comparison(&grid, summary->figures);
	grid_print_markdown(&grid, stream);
	fputs("\n</details>\n", stream);
}

static bool write_markdown(struct output *output, const struct summary *summary)
{
	fputs("### GPU figures from trace2stats\n", output->stream);
	if (!summary->failed && summary_bad_ending(summary->figures)) {
		fputs("\n**Error:** ", output->stream);
		safe_put_markdown(output->stream, summary_bad_ending(summary->figures));
		fputc('\n', output->stream);
	}
	put_gates(output->stream, json_object_get(summary->figures, "gates"));
	if (!summary->failed) {
		put_changes(output->stream, summary);
		put_figures(output, summary);
	}
	put_messages(output->stream, json_object_get(summary->figures, "warnings"),
		     summary->failed ? "**Error:** " : "**Warning:** ");
	return true;
}

const struct output_format markdown_output = {
	.flag = { .name = "markdown",
		  .extension = ".md",
		  .help = "the gates and the summary, for a pull request" },
	.on_failure = FAILURE_TOLD,
	.shows_gates = true,
	.write = write_markdown,
};
