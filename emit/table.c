/* The table for people. */
#include <stdlib.h>

#include "emit/format.h"
#include "emit/text/safe.h"
#include "emit/text/sections.h"
#include "emit/text/views.h"

#define STATUS_WIDTH 9

static void print_grid(struct output *output, struct grid *grid)
{
	fputs(grid->cells.count > grid->left.count ? "\n" : "", output->stream);
	grid_print(grid, output->stream, style_for(output->on_terminal));
}

static void print_figures(struct output *output, const json_t *figures, uint64_t top)
{
	struct style style = style_for(output->on_terminal);
	struct strbuf window = { 0 }, accuracy = { 0 };
	struct grid grid = { 0 };

	view_window(&window, figures);
	safe_put_wrapped(output->stream, window.text, 0, PAGE_WIDTH);
	if (json_is_true(values_get(figures, "input", "damaged")))
		fprintf(output->stream,
			"%sThe trace is damaged: events are missing, so these figures are unsure.%s\n",
			style_tone(style, TONE_BAD), style_tone(style, TONE_PLAIN));
	view_engines(&grid, figures);
	print_grid(output, &grid);
	view_accuracy(&accuracy, figures);
	safe_put_wrapped(output->stream, accuracy.text, 0, PAGE_WIDTH);
	view_idleness(&grid, figures);
	print_grid(output, &grid);
	view_clients(&grid, figures, top);
	print_grid(output, &grid);
}

static void print_findings(FILE *stream, const json_t *findings)
{
	for (size_t i = 0; i < json_array_size(findings); i++) {
		char *text = memory_printf("* %s",
					   values_text(json_array_get(findings, i), "message", ""));

		fputs(i ? "" : "\n", stream);
		safe_put_wrapped(stream, text, 2, PAGE_WIDTH);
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
	struct style style = style_for(output->on_terminal);
	const char *status = view_gate_status(result);
	struct strbuf heading = { 0 }, text = { 0 }, blame = { 0 };

	strbuf_addf(&heading, "%-*s%s", STATUS_WIDTH, status, values_text(result, "gate", ""));
	view_gate(&text, result);
	view_blame(&blame, result);
	fputs(style_tone(style, *status == 'P'	 ? TONE_GOOD
				: *status == 'F' ? TONE_BAD
						 : TONE_WARNING),
	      output->stream);
	safe_put_wrapped(output->stream, heading.text, STATUS_WIDTH, PAGE_WIDTH);
	fputs(style_tone(style, TONE_PLAIN), output->stream);
	print_indented(output->stream, text.text);
	print_indented(output->stream, blame.text);
}

static bool write_table(struct output *output, const struct summary *summary)
{
	const json_t *gates = json_object_get(summary->figures, "gates");
	struct style style = style_for(output->on_terminal);
	struct grid grid = { 0 };

	fputs(output->state ? "\n" : "", output->stream);
	if (summary->request.value)
		request_details_print(summary->request.value, output->stream, style);
	else if (json_array_size(summary->runs) > 1)
		fprintf(output->stream, "Medians of %zu runs\n", json_array_size(summary->runs));
	else
		print_figures(output, summary->figures, summary->options->top);
	for (size_t i = 0; i < summary->sections.count; i++)
		section_print(&summary->sections.items[i], output->stream, style);
	if (!summary->request.value && json_array_size(summary->runs) == 1)
		print_findings(output->stream, json_object_get(summary->figures, "findings"));
	view_comparison(&grid, summary->figures);
	print_grid(output, &grid);
	fputs(json_array_size(gates) ? "\n" : "", output->stream);
	for (size_t i = 0; i < json_array_size(gates); i++)
		print_gate(output, json_array_get(gates, i));
	return true;
}

/* Rows are printed before the later ones are known, so the columns have fixed widths. */
static void write_interval(struct output *output, const json_t *figures)
{
	const json_t *window = json_object_get(figures, "window");
	const char *name;
	json_t *engine;

	if (!output->state)
		fprintf(output->stream, "%-16s %8s  %-20s %8s %6s %8s %7s %8s %s\n", "start",
			"length", "engine", "requests", "busy", "runnable", "queued", "latency",
			"accuracy");
	output->state = output;
	json_object_foreach(json_object_get(figures, "engines"), name, engine) {
		char *safe = safe_copy(name, false);
		struct span shown = safe_cut(span_of(safe), 20);

		fprintf(output->stream, "%-16s %8s  %.*s%*s %8s %6s %8s %7s %8s %s\n",
			figure_label(json_object_get(window, "start_ns"), "start_ns").text,
			figure_label(json_object_get(window, "duration_ns"), "ns").text,
			(int)shown.length, shown.at, (int)(20 - safe_width(shown)), "",
			figure_label(json_object_get(engine, "requests"), "").text,
			figure_label(json_object_get(engine, "busy_pct"), "pct").text,
			figure_label(json_object_get(engine, "runnable_pct"), "pct").text,
			figure_label(json_object_get(engine, "queued_pct"), "pct").text,
			figure_label(values_get(engine, "latency", "mean_ns"), "ns").text,
			values_text(engine, "accuracy", ""));
		free(safe);
	}
}

const struct output_format table_output = {
	.flag = { .name = "table" },
	.shows_gates = true,
	.interval = write_interval,
	.write = write_table,
};
