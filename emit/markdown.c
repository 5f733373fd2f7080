/* --markdown: the gates and the summary, for a pull request or a job's page. */
#include "emit/format.h"
#include "emit/text/causes.h"
#include "emit/text/changes.h"
#include "emit/text/safe.h"
#include "emit/text/views.h"

static void put_gates(FILE *stream, const struct verdict *verdict)
{
	static const char *const titles[] = { "<result", "<gate", "<detail" };
	struct grid grid = { 0 };

	grid_columns(&grid, titles, COUNT_OF(titles));
	FOR_EACH(const struct gate_result, result, verdict->gates) {
		struct strbuf text = { 0 }, movers = { 0 };

		view_gate(&text, result);
		view_movers(&movers, result);
		grid_text(&grid, gate_outcome_names[view_gate_outcome(result)]);
		grid_text(&grid, result->gate);
		grid_format(&grid, "%s%s%s", text.text, movers.length ? ". " : "", movers.text);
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

static void put_messages(FILE *stream, const struct message *messages, size_t count,
			 const char *lead)
{
	for (size_t i = 0; i < count; i++) {
		fprintf(stream, "%s- %s", i ? "" : "\n", lead);
		safe_put_markdown(stream, text_or(messages[i].message, ""));
		fputc('\n', stream);
	}
}

static void put_frames(FILE *stream, const struct run *run)
{
	FOR_EACH(const struct stream_figures, frames, run->frames) {
		struct strbuf title = { 0 };
		struct grid grid = { 0 };

		view_stream(&title, frames);
		put_paragraph(stream, title.text);
		view_frame_times(&grid, frames);
		grid_print_markdown(&grid, stream);
		view_late_frames(&grid, frames);
		grid_print_markdown(&grid, stream);
	}
}

static void put_figures(struct output *output, const struct summary *summary)
{
	const struct run *run = summary->run;
	size_t runs = summary->runs.count;
	struct strbuf window = { 0 }, doubts = { 0 };
	struct grid grid = { 0 };

	put_messages(output->stream, run->findings.items, run->findings.count, "");
	if (runs > 1)
		strbuf_addf(&window,
			    "Gates and comparisons take all %zu runs. The last run: ", runs);
	view_window(&window, run);
	put_paragraph(output->stream, window.text);
	if (view_damage(run))
		fprintf(output->stream, "\n**%s**\n", view_damage(run));
	view_engines(&grid, run);
	grid_print_markdown(&grid, output->stream);
	put_paragraph(output->stream, view_selection(output->overview));
	view_queues(&grid, run);
	grid_print_markdown(&grid, output->stream);
	view_doubts(&doubts, run);
	put_paragraph(output->stream, doubts.text);
	view_clients(&grid, &summary->top);
	grid_print_markdown(&grid, output->stream);
	put_frames(output->stream, run);
}

static void put_changes(FILE *stream, const struct summary *summary)
{
	const struct changes *changes = &summary->verdict.changes;
	struct strbuf lead = { 0 }, rest = { 0 };
	struct grid grid = { 0 };

	view_changes_lead(&lead, changes, summary->run->label);
	put_paragraph(stream, lead.text);
	view_changes(&grid, changes, summary->options->top);
	grid_print_markdown(&grid, stream);
	view_changes_rest(&rest, changes, summary->options->top);
	put_paragraph(stream, rest.text);
	if (!changes->comparison.is_present)
		return;
	fputs("\n<details><summary>All main figures</summary>\n", stream);
	view_comparison(&grid, changes);
	grid_print_markdown(&grid, stream);
	fputs("\n</details>\n", stream);
}

static bool write_markdown(struct output *output, const struct summary *summary)
{
	fputs("### GPU figures from trace2stats\n", output->stream);
	if (!summary->failed && run_bad_ending(summary->run)) {
		fputs("\n**Error:** ", output->stream);
		safe_put_markdown(output->stream, run_bad_ending(summary->run));
		fputc('\n', output->stream);
	}
	put_gates(output->stream, &summary->verdict);
	if (!summary->failed) {
		put_changes(output->stream, summary);
		put_figures(output, summary);
	}
	put_messages(output->stream, summary->run->warnings.items, summary->run->warnings.count,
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
