/* The table for people. */
#include <stdlib.h>

#include "emit/format.h"
#include "emit/text/causes.h"
#include "emit/text/changes.h"
#include "emit/text/safe.h"
#include "emit/text/sections.h"
#include "emit/text/views.h"

#define STATUS_WIDTH 9
#define INTERVAL_PROCESSES 3

static void print_frames(const struct run *run, FILE *stream, struct style style)
{
	FOR_EACH(const struct stream_figures, frames, run->frames) {
		struct strbuf title = { 0 }, causes = { 0 }, line = { 0 };
		struct grid grid = { 0 };

		view_stream(&title, frames);
		fputs(style_tone(style, TONE_BOLD), stream);
		safe_put_wrapped(stream, title.text, 2);
		fputs(style_tone(style, TONE_PLAIN), stream);
		view_frame_times(&grid, frames);
		grid_print(&grid, stream, style);
		view_causes(&causes, &frames->causes);
		strbuf_addf(&line, "All their time: %s", causes.text);
		safe_put_wrapped(stream, line.text, 2);
		view_late_frames(&grid, frames);
		fputs(frames->late_frames.count ? "\n" : "", stream);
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
	const struct run *run = summary->run;
	struct style style = style_for(output->on_terminal);
	struct strbuf window = { 0 }, doubts = { 0 };
	struct grid grid = { 0 };

	print_frames(run, output->stream, style);
	view_window(&window, run);
	safe_put_wrapped(output->stream, window.text, 0);
	if (view_damage(run))
		fprintf(output->stream, "%s%s%s\n", style_tone(style, TONE_BAD), view_damage(run),
			style_tone(style, TONE_PLAIN));
	view_engines(&grid, run);
	print_grid(output, &grid);
	safe_put_wrapped(output->stream, view_selection(output->overview), 0);
	view_doubts(&doubts, run);
	safe_put_wrapped(output->stream, doubts.text, 0);
	view_queues(&grid, run);
	print_grid(output, &grid);
	view_incidents(&grid, run);
	print_grid(output, &grid);
	view_clients(&grid, &summary->top);
	print_grid(output, &grid);
}

static size_t print_findings(FILE *stream, const struct run *run)
{
	FOR_EACH(const struct message, finding, run->findings) {
		char *text = memory_printf("* %s", text_or(finding->message, ""));

		safe_put_wrapped(stream, text, 2);
		free(text);
	}
	return run->findings.count;
}

static void print_indented(FILE *stream, const char *text)
{
	char *indented = memory_printf("%*s%s", STATUS_WIDTH, "", text);

	if (*text)
		safe_put_wrapped(stream, indented, STATUS_WIDTH);
	free(indented);
}

static void print_gate(struct output *output, const struct gate_result *result)
{
	static const enum tone tones[GATE_OUTCOMES] = {
		[GATE_PASS] = TONE_GOOD,
		[GATE_WARNS] = TONE_WARNING,
		[GATE_FAIL] = TONE_BAD,
		[GATE_UNKNOWN] = TONE_WARNING,
	};
	struct style style = style_for(output->on_terminal);
	uint32_t status = view_gate_outcome(result);
	struct strbuf heading = { 0 }, text = { 0 }, movers = { 0 };

	strbuf_addf(&heading, "%-*s%s", STATUS_WIDTH, gate_outcome_names[status], result->gate);
	view_gate(&text, result);
	view_movers(&movers, result);
	fputs(style_tone(style, tones[status]), output->stream);
	safe_put_wrapped(output->stream, heading.text, STATUS_WIDTH);
	fputs(style_tone(style, TONE_PLAIN), output->stream);
	print_indented(output->stream, text.text);
	print_indented(output->stream, movers.text);
}

static void print_changes(struct output *output, const struct summary *summary)
{
	const struct changes *changes = &summary->verdict.changes;
	struct strbuf lead = { 0 }, rest = { 0 };
	struct grid grid = { 0 };

	view_changes_lead(&lead, changes, summary->run->label);
	safe_put_wrapped(output->stream, lead.text, 0);
	view_changes(&grid, changes, summary->options->top);
	print_grid(output, &grid);
	view_changes_rest(&rest, changes, summary->options->top);
	safe_put_wrapped(output->stream, rest.text, 0);
	fputc('\n', output->stream);
}

/* Runs that --current names have no one report, and keep only what their JSON has. */
static void print_report(const struct output *output, const struct summary *summary,
			 const struct chosen_report *chosen)
{
	const struct report *report = chosen->report;
	const struct section *section = run_section(summary->run, &report->field);
	bool is_kept = output->overview ||
		       (summary->runs.count == 1 && !(report->field.flags & IS_TABLE_ONLY));

	if (is_kept && section && section->rows.is_present)
		sections_print_report(chosen, &section->rows, output->stream,
				      style_for(output->on_terminal));
	else if (!is_kept && chosen->is_named && report != &frames_report)
		fprintf(output->stream,
			"\nTo see the %s report, give one trace as the input, without --current.\n",
			report->field.key);
}

static bool write_table(struct output *output, const struct summary *summary)
{
	const struct run *run = summary->run;

	fputs(output->state || output->follows_live_lines ? "\n" : "", output->stream);
	if (summary->verdict.changes.changes.is_present)
		print_changes(output, summary);
	if (summary->options->request.wanted) {
		FOR_EACH(const struct request_figures, request, run->request) {
			fputs(request == run->request.items ? "" : "\n", output->stream);
			sections_print_request(request, output->stream,
					       style_for(output->on_terminal));
		}
	} else if (summary->runs.count > 1) {
		fprintf(output->stream, "Judged by %zu runs\n", summary->runs.count);
	} else {
		size_t findings = print_findings(output->stream, &summary->answers);

		findings += print_findings(output->stream, run);
		fputs(findings ? "\n" : "", output->stream);
		print_figures(output, summary);
	}
	FOR_EACH(const struct chosen_report, chosen, summary->options->chosen)
		print_report(output, summary, chosen);
	fputs(summary->verdict.gates.count ? "\n" : "", output->stream);
	FOR_EACH(const struct gate_result, result, summary->verdict.gates)
		print_gate(output, result);
	return true;
}

/* printf() would count the bytes of a sign. */
static void put_right(FILE *stream, struct label label, int width)
{
	fprintf(stream, " %*s", width + (int)(strlen(label.text) - safe_width(span_of(label.text))),
		label.text);
}

static void start_row(FILE *stream, const struct run *run, const char *name)
{
	char *safe = safe_copy(name, false);
	size_t width = safe_width(span_of(safe));

	fprintf(stream, "%-14s %8s  %s%*s", figure_label(run->window.start_ns, UNIT_TIMESTAMP).text,
		figure_label(run->window.duration_ns, UNIT_NS).text, safe,
		width < 12 ? (int)(12 - width) : 0, "");
	free(safe);
}

/* Rows are printed before the later ones are known, so the columns have fixed widths. */
static void write_interval(struct output *output, const struct run *run)
{
	if (!output->state)
		fprintf(output->stream, "%-14s %8s  %-12s %8s %7s %8s %7s %8s\n", "start", "length",
			"engine", "requests", "busy", "runnable", "queued", "latency");
	output->state = output;
	FOR_EACH(const struct engine_figures, engine, run->engines) {
		start_row(output->stream, run, engine->name);
		put_right(output->stream, figure_label(engine->requests, UNIT_NUMBER), 8);
		put_right(output->stream, figure_label(engine->busy_pct, UNIT_PCT), 7);
		put_right(output->stream, figure_depth_label(engine->runnable_pct), 8);
		put_right(output->stream, figure_depth_label(engine->queued_pct), 7);
		put_right(output->stream,
			  figure_label(engine->stages[STAGE_LATENCY].mean_ns, UNIT_NS), 8);
		fputc('\n', output->stream);
	}
	for (size_t i = 0; i < run->processes.count && i < INTERVAL_PROCESSES; i++) {
		const struct client_figures *process = &run->processes.items[i];
		char *engine = safe_copy(process->engine, false);

		start_row(output->stream, run, text_or(process->comm, "(unknown)"));
		put_right(output->stream, figure_label(process->requests, UNIT_NUMBER), 8);
		put_right(output->stream, figure_label(process->busy_pct, UNIT_PCT), 7);
		fprintf(output->stream, " of %s\n", engine);
		free(engine);
	}
	FOR_EACH(const struct stream_figures, stream, run->frames) {
		start_row(output->stream, run, stream->name);
		put_right(output->stream, figure_label(stream->count, UNIT_NUMBER), 8);
		fprintf(output->stream, " frames, %.1f fps, %s late\n", figure_value(stream->fps),
			figure_label(stream->late, UNIT_NUMBER).text);
	}
}

const struct output_format table_output = {
	.flag = { .name = "table" },
	.shows_gates = true,
	.interval = write_interval,
	.write = write_table,
};
