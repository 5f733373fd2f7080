/* The table for people. */
#include <math.h>
#include <stdlib.h>

#include "emit/format.h"
#include "emit/text/causes.h"
#include "emit/text/changes.h"
#include "emit/text/safe.h"
#include "emit/text/views.h"

#define STATUS_WIDTH 9
#define BAR_WIDTH 44

static void print_title(const char *title, FILE *stream, struct style style)
{
	fprintf(stream, "\n%s", style_tone(style, TONE_BOLD));
	safe_put(stream, title);
	fprintf(stream, "%s\n", style_tone(style, TONE_PLAIN));
}

static void add_sparkline(struct strbuf *text, const json_t *shares, struct style style)
{
	static const char *const blocks[] = { " ",	"\u2581", "\u2582", "\u2583", "\u2584",
					      "\u2585", "\u2586", "\u2587", "\u2588" };
	static const char *const marks[] = { " ", ".", ":", "-", "=", "+", "*", "%", "#" };

	strbuf_addf(text, "|");
	for (size_t i = 0; i < json_array_size(shares); i++) {
		double level = fmin(
			ceil(json_number_value(json_array_get(shares, i)) / 100 * 8 - 1e-4), 8);

		strbuf_addf(text, "%s",
			    (style.unicode ? blocks : marks)[level > 0 ? (size_t)level : 0]);
	}
	strbuf_addf(text, "|");
}

/* A list in one cell: names, names with their times, or shares as a picture. */
static void add_list(struct grid *grid, const json_t *list, enum certainty certainty,
		     struct style style)
{
	struct strbuf text = { 0 };
	const json_t *item;
	size_t index;

	json_array_foreach(list, index, item) {
		if (json_is_string(item))
			strbuf_list(&text, " + ", "%s", json_string_value(item));
		else if (json_is_object(item))
			strbuf_list(&text, ", ", "%s %s", values_text(item, "comm", "(unknown)"),
				    figure_with_sign(json_object_get(item, "ns"), "ns", certainty)
					    .text);
	}
	if (!text.length && json_array_size(list))
		add_sparkline(&text, list, style);
	grid_text(grid, text.length ? text.text : NULL);
}

static void add_title(struct grid *grid, const char *key, bool is_text)
{
	struct span name = span_of(key);
	struct strbuf title = { 0 };

	if (span_ends_with(name, "_ns") || span_ends_with(name, "_pct") ||
	    span_ends_with(name, "_mhz"))
		name.length = (size_t)(strrchr(key, '_') - key);
	if (span_equals(name, "ns") || span_equals(name, "pct") || span_equals(name, "mhz"))
		name = span_of(*key == 'n' ? "time" : *key == 'p' ? "share" : "frequency");
	strbuf_addf(&title, "%s%.*s%s", is_text ? "<" : "", (int)name.length, name.at,
		    strcmp(key, "gpu_pct") ? "" : " share");
	for (char *c = title.text; (c = strchr(c, '_'));)
		*c = ' ';
	grid_columns(grid, (const char *[]){ title.text }, 1);
}

/* The first value in a column that is not null. */
static const json_t *example_of(const json_t *rows, const char *key)
{
	for (size_t i = 0; i < json_array_size(rows); i++)
		if (!json_is_null(json_object_get(json_array_get(rows, i), key)))
			return json_object_get(json_array_get(rows, i), key);
	return NULL;
}

/* Leaves out the columns that say nothing, and joins ctx and seqno as --request takes them. */
static void print_rows(const json_t *rows, FILE *stream, struct style style)
{
	json_t *first = json_array_get(rows, 0), *value;
	bool named = json_object_get(first, "seqno") != NULL;
	ARRAY(const char *) keys = { 0 };
	struct grid grid = { 0 };
	const char *key;

	json_object_foreach(first, key, value) {
		const json_t *example = example_of(rows, key);

		if (!example || json_is_object(example) || !strcmp(key, "seqno"))
			continue;
		ARRAY_PUSH(keys) = key;
		add_title(&grid, named && !strcmp(key, "ctx") ? "request" : key,
			  json_is_string(example) || json_is_array(example));
	}
	for (size_t i = 0; i < json_array_size(rows) * keys.count; i++) {
		const json_t *row = json_array_get(rows, i / keys.count);

		key = keys.items[i % keys.count];
		value = json_object_get(row, key);
		if (json_is_array(value))
			add_list(&grid, value, certainty_in(row, key), style);
		else if (named && !strcmp(key, "ctx") && !json_is_null(value))
			grid_format(&grid, "%s/%s", figure_label(value, key).text,
				    figure_label(json_object_get(row, "seqno"), "seqno").text);
		else
			grid_figure(&grid, row, key);
	}
	fputs(keys.count ? "" : "none\n", stream);
	grid_print(&grid, stream, style);
	free(keys.items);
}

static void print_bars(const json_t *row, FILE *stream, struct style style)
{
	const json_t *buckets = json_object_get(row, "buckets"), *bucket;
	double most = 1;
	size_t index;

	json_array_foreach(buckets, index, bucket)
		most = fmax(most, values_number(bucket, "count"));
	safe_put(stream, values_text(row, "engine", ""));
	fprintf(stream, " %s", values_text(row, "stage", ""));
	fprintf(stream, certainty_in(row, "buckets") ? " (%s)\n" : "\n",
		certainty_names[certainty_in(row, "buckets")]);
	json_array_foreach(buckets, index, bucket) {
		double count = values_number(bucket, "count");

		fprintf(stream, "  %8s to %8s %9.0f%s",
			units_duration(values_number(bucket, "low_ns")).text,
			units_duration(values_number(bucket, "high_ns")).text, count,
			count > 0 ? "  " : "");
		for (size_t length = (size_t)ceil(count / most * BAR_WIDTH); length; length--)
			fputs(style.unicode ? "\u2588" : "#", stream);
		fputc('\n', stream);
	}
}

/* Keeps each engine's rows in their order. */
static json_t *group_by_engine(const json_t *rows)
{
	json_t *groups = json_object(), *grouped = json_array(), *row, *group;
	const char *name;
	size_t index;

	json_array_foreach(rows, index, row) {
		name = values_text(row, "engine", "");
		group = json_object_get(groups, name);
		json_array_append(group ? group : values_set(groups, name, json_array()), row);
	}
	groups = values_sorted_by_key(groups);
	json_object_foreach(groups, name, group)
		json_array_extend(grouped, group);
	json_decref(groups);
	return grouped;
}

/* Its plain values make one row, and each list a table. */
static void print_object(json_t *object, FILE *stream, struct style style)
{
	json_t *rows = json_pack("[{}]"), *value;
	const char *key;

	json_object_foreach(object, key, value)
		if (!json_is_array(value))
			json_object_set(json_array_get(rows, 0), key, value);
	print_rows(rows, stream, style);
	json_object_foreach(object, key, value)
		if (json_is_array(value))
			print_rows(value, stream, style);
	json_decref(rows);
}

static void print_explanation(const json_t *row, const char *lead, FILE *stream)
{
	struct strbuf causes = { 0 }, blockers = { 0 }, line = { 0 };

	view_causes(&causes, row);
	view_blockers(&blockers, row);
	strbuf_addf(&line, "%s%s%s%s", lead, causes.length ? causes.text : "unknown",
		    blockers.length ? "; " : "", blockers.text);
	safe_put_wrapped(stream, line.text, *lead ? 4 : 0, PAGE_WIDTH);
}

static void print_explanations(const json_t *rows, FILE *stream)
{
	const json_t *row;
	size_t index;

	json_array_foreach(rows, index, row) {
		struct strbuf name = { 0 };

		if (!json_object_get(row, "causes"))
			return;
		fputs(index ? "" : "\n", stream);
		strbuf_addf(&name, "%s/%s: ", figure_of(row, "ctx").text,
			    figure_of(row, "seqno").text);
		print_explanation(row, name.text, stream);
	}
}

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

/* Prints a report's named values, knowing only the units that their keys name. */
static void print_section(const struct section *section, FILE *stream, struct style style)
{
	if (section->value ? section->report == &frames_report : !section->reason)
		return;

	json_t *rows = section->report->by_engine ? group_by_engine(section->value)
						  : json_incref(section->value);

	print_title(section->report->title, stream, style);
	if (!section->value)
		safe_put_wrapped(stream, section->reason, 0, PAGE_WIDTH);
	else if (json_is_object(rows))
		print_object(rows, stream, style);
	else if (!json_object_get(json_array_get(rows, 0), "buckets"))
		print_rows(rows, stream, style);
	else
		for (size_t i = 0; i < json_array_size(rows); i++)
			print_bars(json_array_get(rows, i), stream, style);
	print_explanations(rows, stream);
	json_decref(rows);
}

static void print_request(const json_t *detail, FILE *stream, struct style style)
{
	static const char *const titles[] = { "queued",	 "runnable",	"execute", "ctxsave",
					      "latency", "preemptions", "merged",  "partial" };
	static const char *const keys[] = { "queued_ns",  "runnable_ns", "execute_ns", "ctxsave_ns",
					    "latency_ns", "preemptions", "merged",     "partial" };
	static const char *const lists[][2] = { { "events", "Events" },
						{ "slices", "On the engine" },
						{ "behind", "Ran behind" },
						{ "waits", "Waits for it" } };
	struct strbuf text = { 0 };
	struct grid grid = { 0 };

	strbuf_addf(&text, "Request %s/%s of %s (tid %s) on %s, %s: ",
		    figure_label(json_object_get(detail, "ctx"), "").text,
		    figure_label(json_object_get(detail, "seqno"), "").text,
		    values_text(detail, "comm", "an unknown client"),
		    figure_label(json_object_get(detail, "tid"), "").text,
		    values_text(detail, "engine", ""), values_text(detail, "accuracy", ""));
	if (values_text(detail, "evidence", NULL))
		strbuf_addf(&text, "done at %s (%s)",
			    figure_label(json_object_get(detail, "done_ns"), "time_ns").text,
			    values_text(detail, "evidence", ""));
	else
		strbuf_addf(&text, json_is_true(json_object_get(detail, "cancelled"))
					   ? "cancelled before it ran"
					   : "never seen to finish");
	safe_put_wrapped(stream, text.text, 2, PAGE_WIDTH);
	print_title("Stages", stream, style);
	grid_columns(&grid, titles, COUNT_OF(titles));
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		grid_figure(&grid, detail, keys[i]);
	grid_print(&grid, stream, style);
	print_title("Causes", stream, style);
	print_explanation(detail, "", stream);
	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		print_title(lists[i][1], stream, style);
		if (!strcmp(lists[i][0], "behind") && isnan(values_number(detail, "runnable_ns")))
			fputs("unknown, as the trace does not show when it was ready\n", stream);
		else
			print_rows(json_object_get(detail, lists[i][0]), stream, style);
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
			print_request(json_array_get(summary->request.value, i), output->stream,
				      style);
		}
	else if (json_array_size(summary->runs) > 1)
		fprintf(output->stream, "Medians of %zu runs\n", json_array_size(summary->runs));
	else
		print_figures(output, summary);
	for (size_t i = 0; i < summary->sections.count; i++)
		print_section(&summary->sections.items[i], output->stream, style);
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
