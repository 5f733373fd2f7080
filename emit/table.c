/* The table for people. */
#include <stdlib.h>

#include "emit/format.h"
#include "emit/text/causes.h"
#include "emit/text/changes.h"
#include "emit/text/safe.h"
#include "emit/text/sections.h"
#include "emit/text/views.h"

#define STATUS_WIDTH 9

static void print_frames(json_t *streams, FILE *stream, struct style style)
{
	const char *name;
	json_t *frames;

	json_object_foreach(streams, name, frames) {
		struct strbuf title = { 0 }, causes = { 0 }, line = { 0 };
		struct grid grid = { 0 };

		view_stream(&title, name, frames);
		fputs(style_tone(style, TONE_BOLD), stream);
		safe_put_wrapped(stream, title.text, 2, PAGE_WIDTH);
		fputs(style_tone(style, TONE_PLAIN), stream);
		view_frame_times(&grid, frames);
		grid_print(&grid, stream, style);
		view_causes(&causes, frames);
		strbuf_addf(&line, "All their time: %s", causes.text);
		safe_put_wrapped(stream, line.text, 2, PAGE_WIDTH);
		view_late_frames(&grid, frames);
		fputs(json_array_size(json_object_get(frames, "late_frames")) ? "\n" : "", stream);
		grid_print(&grid, stream, style);
		fputc('\n', stream);
	}
}

static void print_grid(struct output *output, struct grid *grid)
{
	fputs(grid->cells.count > grid->left.count ? "\n" : "", output->stream);
	grid_print(grid, output->stream, style_for(output->on_terminal));
}

static void print_figures(struct output *output, const struct summary *summary)
{
	const json_t *figures = summary->figures;
	struct style style = style_for(output->on_terminal);
	struct strbuf window = { 0 }, doubts = { 0 };
	struct grid grid = { 0 };

	print_frames(json_object_get(figures, "frames"), output->stream, style);
	view_window(&window, figures);
	safe_put_wrapped(output->stream, window.text, 0, PAGE_WIDTH);
	if (view_damage(figures))
		fprintf(output->stream, "%s%s%s\n", style_tone(style, TONE_BAD),
			view_damage(figures), style_tone(style, TONE_PLAIN));
	view_engines(&grid, figures);
	print_grid(output, &grid);
	safe_put_wrapped(output->stream, view_selection(output->overview), 0, PAGE_WIDTH);
	view_doubts(&doubts, figures);
	safe_put_wrapped(output->stream, doubts.text, 0, PAGE_WIDTH);
	view_queues(&grid, figures);
	print_grid(output, &grid);
	view_incidents(&grid, figures);
	print_grid(output, &grid);
	view_clients(&grid, &summary->top);
	print_grid(output, &grid);
}

static void print_findings(FILE *stream, const json_t *findings)
{
	for (size_t i = 0; i < json_array_size(findings); i++) {
		char *text = memory_printf("* %s",
					   values_text(json_array_get(findings, i), "message", ""));

		safe_put_wrapped(stream, text, 2, PAGE_WIDTH);
		fputs(i + 1 < json_array_size(findings) ? "" : "\n", stream);
		free(text);
	}
}

static void print_indented(FILE *stream, const char *text)
{
	char *indented = memory_printf("%*s%s", STATUS_WIDTH, "", text);

	if (*text)
		safe_put_wrapped(stream, indented, STATUS_WIDTH, PAGE_WIDTH);
	free(indented);
}

static void print_gate(struct output *output, const json_t *result)
{
	static const enum tone tones[GATE_STATUS_COUNT] = {
		[GATE_PASS] = TONE_GOOD,
		[GATE_WARN] = TONE_WARNING,
		[GATE_FAIL] = TONE_BAD,
		[GATE_UNKNOWN] = TONE_WARNING,
	};
	struct style style = style_for(output->on_terminal);
	enum gate_status status = view_gate_status(result);
	struct strbuf heading = { 0 }, text = { 0 }, blame = { 0 };

	strbuf_addf(&heading, "%-*s%s", STATUS_WIDTH, gate_status_names[status],
		    values_text(result, "gate", ""));
	view_gate(&text, result);
	view_blame(&blame, result);
	fputs(style_tone(style, tones[status]), output->stream);
	safe_put_wrapped(output->stream, heading.text, STATUS_WIDTH, PAGE_WIDTH);
	fputs(style_tone(style, TONE_PLAIN), output->stream);
	print_indented(output->stream, text.text);
	print_indented(output->stream, blame.text);
}

static void print_changes(struct output *output, const struct summary *summary)
{
	struct strbuf lead = { 0 }, rest = { 0 };
	struct grid grid = { 0 };

	view_changes_lead(&lead, summary->figures);
	safe_put_wrapped(output->stream, lead.text, 0, PAGE_WIDTH);
	view_changes(&grid, summary->figures, summary->options->top);
	print_grid(output, &grid);
	view_changes_rest(&rest, summary->figures, summary->options->top);
	safe_put_wrapped(output->stream, rest.text, 0, PAGE_WIDTH);
	fputc('\n', output->stream);
}

static bool write_table(struct output *output, const struct summary *summary)
{
	const json_t *gates = json_object_get(summary->figures, "gates");
	struct style style = style_for(output->on_terminal);

	fputs(output->state ? "\n" : "", output->stream);
	if (json_object_get(summary->figures, "changes"))
		print_changes(output, summary);
	if (!summary->request.value && json_array_size(summary->runs) == 1)
		print_findings(output->stream, json_object_get(summary->figures, "findings"));
	if (summary->request.value)
		for (size_t i = 0; i < json_array_size(summary->request.value); i++) {
			fputs(i ? "\n" : "", output->stream);
			sections_print_request(json_array_get(summary->request.value, i),
					       output->stream, style);
		}
	else if (json_array_size(summary->runs) > 1)
		fprintf(output->stream, "Judged by %zu runs\n", json_array_size(summary->runs));
	else
		print_figures(output, summary);
	for (size_t i = 0; i < summary->sections.count; i++)
		sections_print_report(&summary->sections.items[i], output->stream, style);
	fputs(json_array_size(gates) ? "\n" : "", output->stream);
	for (size_t i = 0; i < json_array_size(gates); i++)
		print_gate(output, json_array_get(gates, i));
	return true;
}

/* printf() would count the bytes of a sign. */
static void put_right(FILE *stream, struct label label, int width)
{
	fprintf(stream, " %*s", width + (int)(strlen(label.text) - safe_width(span_of(label.text))),
		label.text);
}

/* Rows are printed before the later ones are known, so the columns have fixed widths. */
static void write_interval(struct output *output, const json_t *figures)
{
	const json_t *window = json_object_get(figures, "window");
	const char *name;
	json_t *engine;

	if (!output->state)
		fprintf(output->stream, "%-14s %8s  %-12s %8s %7s %8s %7s %8s\n", "start", "length",
			"engine", "requests", "busy", "runnable", "queued", "latency");
	output->state = output;
	json_object_foreach(json_object_get(figures, "engines"), name, engine) {
		char *safe = safe_copy(name, false);
		size_t width = safe_width(span_of(safe));

		fprintf(output->stream, "%-14s %8s  %s%*s", figure_of(window, "start_ns").text,
			figure_of(window, "duration_ns").text, safe,
			width < 12 ? (int)(12 - width) : 0, "");
		put_right(output->stream, figure_of(engine, "requests"), 8);
		put_right(output->stream, figure_of(engine, "busy_pct"), 7);
		put_right(output->stream, figure_of_depth(engine, "runnable_pct"), 8);
		put_right(output->stream, figure_of_depth(engine, "queued_pct"), 7);
		put_right(output->stream, figure_of_stage(engine, "latency", "mean_ns"), 8);
		fputc('\n', output->stream);
		free(safe);
	}
}

const struct output_format table_output = {
	.flag = { .name = "table" },
	.shows_gates = true,
	.interval = write_interval,
	.write = write_table,
};
