#include "emit/text/sections.h"

#include <stdlib.h>

#include "account/report/rows.h"
#include "base/kernel_name.h"
#include "emit/text/abridge.h"
#include "emit/text/causes.h"
#include "emit/text/safe.h"

#define BAR_WIDTH 44

static void print_title(const char *title, FILE *stream, struct style style)
{
	fprintf(stream, "\n%s", style_tone(style, TONE_BOLD));
	safe_put(stream, title);
	fprintf(stream, "%s\n", style_tone(style, TONE_PLAIN));
}

static void add_sparkline(struct strbuf *text, const struct list *shares, struct style style)
{
	static const char *const blocks[] = { " ",	"\u2581", "\u2582", "\u2583", "\u2584",
					      "\u2585", "\u2586", "\u2587", "\u2588" };
	static const char *const marks[] = { " ", ".", ":", "-", "=", "+", "*", "%", "#" };

	strbuf_addf(text, "|");
	for (size_t i = 0; i < shares->count; i++) {
		double level = fmin(
			ceil(fmax(figure_value(((struct figure *)shares->items)[i]), 0) / 100 * 8 -
			     1e-4),
			8);

		strbuf_addf(text, "%s",
			    (style.unicode ? blocks : marks)[level > 0 ? (size_t)level : 0]);
	}
	strbuf_addf(text, "|");
}

static void add_times(struct strbuf *text, const struct list *behind)
{
	for (size_t i = 0; i < behind->count; i++) {
		struct behind_figures item = ((struct behind_figures *)behind->items)[i];

		item.ns.certainty = behind->certainty;
		strbuf_list(text, ", ", "%s %s", text_or(item.comm, "(unknown)"),
			    figure_label(item.ns, UNIT_NS).text);
	}
}

/* A list in one cell: shares as a picture, names, or names with their times. */
static void add_list(struct grid *grid, const struct layout *layout, const struct list *list,
		     struct style style)
{
	struct strbuf text = { 0 };

	if (layout == &share_layout)
		add_sparkline(&text, list, style);
	else if (layout == &text_layout)
		for (size_t i = 0; i < list->count; i++)
			strbuf_list(&text, " + ", "%s", text_or(((char **)list->items)[i], ""));
	else
		add_times(&text, list);
	grid_text(grid, text.length ? text.text : NULL);
}

/* The key without its unit, unless the column has a title of its own. */
static void add_title(struct grid *grid, const struct field *field, bool names_request)
{
	struct span name = span_of(names_request ? "request" : field->key);
	struct strbuf title = { 0 };

	if (field->what && !(field->flags & (COMPARES_MEAN | COMPARES_P99)))
		name = span_of(field->what);
	else if (field_is_figure(field) && field->type >= UNIT_TIMESTAMP)
		name.length = (size_t)(strrchr(field->key, '_') - field->key);
	strbuf_addf(&title, "%s%.*s", field_is_figure(field) ? "" : "<", (int)name.length, name.at);
	for (char *c = title.text; (c = strchr(c, '_'));)
		*c = ' ';
	grid_columns(grid, (const char *[]){ title.text }, 1);
}

static void add_cell(struct grid *grid, const struct field *field, const void *row,
		     struct style style)
{
	const void *member = field_in(field, row);

	if (field_is_figure(field))
		grid_figure(grid, *(const struct figure *)member, field->type);
	else if (field->type == TYPE_LIST)
		add_list(grid, field->layout, member, style);
	else if (field->type == TYPE_ENUM)
		grid_text(grid, field->names[*(const uint32_t *)member]);
	else if ((field->flags & IS_KERNEL_NAME) && *(char *const *)member)
		grid_text(grid, kernel_name_shorten(*(char *const *)member).text);
	else
		grid_text(grid, *(char *const *)member);
}

/* A request's seqno follows its ctx, and they share a cell, as --request takes them. */
static bool names_request(const struct layout *layout, const struct field *field)
{
	return field + 1 < layout->fields + layout->field_count && !strcmp(field[1].key, "seqno");
}

static void add_request(struct grid *grid, const struct field *ctx, const void *row)
{
	const struct figure *number = field_in(ctx, row), *seqno = field_in(ctx + 1, row);

	if (figure_is_known(*number))
		grid_text(grid, figure_request_label(*number, *seqno).text);
	else
		grid_text(grid, NULL);
}

static bool says_anything(const struct field *field, const struct layout *layout,
			  const struct list *rows, bool with_lists)
{
	if (!field_is_figure(field) && field->type != TYPE_TEXT)
		return rows->count &&
		       (field->type == TYPE_ENUM || (field->type == TYPE_LIST && with_lists));
	for (size_t i = 0; i < rows->count; i++) {
		const void *member = field_in(field, list_row(rows, layout, i));

		if (field->type == TYPE_TEXT ? *(char *const *)member != NULL
					     : figure_is_known(*(const struct figure *)member))
			return true;
	}
	return false;
}

static void print_rows(const struct layout *layout, const struct list *rows, bool with_lists,
		       FILE *stream, struct style style)
{
	ARRAY(const struct field *) columns = { 0 };
	const struct field *kernel = NULL;
	struct grid grid = { 0 };

	FOR_FIELDS(field, layout) {
		bool is_shown = says_anything(field, layout, rows, with_lists);

		if (is_shown && (field->flags & IS_KERNEL_NAME))
			kernel = field;
		else if (is_shown)
			ARRAY_PUSH(columns) = field;
		if (names_request(layout, field))
			field++;
	}
	if (kernel)
		ARRAY_PUSH(columns) = kernel;
	grid.runs_on = kernel;
	FOR_EACH(const struct field *, column, columns)
		add_title(&grid, *column, names_request(layout, *column));
	for (size_t i = 0; i < rows->count; i++) {
		FOR_EACH(const struct field *, column, columns) {
			if (names_request(layout, *column))
				add_request(&grid, *column, list_row(rows, layout, i));
			else
				add_cell(&grid, *column, list_row(rows, layout, i), style);
		}
	}
	fputs(columns.count ? "" : "none\n", stream);
	grid_print(&grid, stream, style);
	free(columns.items);
}

static void print_bars(const struct histogram_figures *row, FILE *stream, struct style style)
{
	double most = 1;

	FOR_EACH(const struct bucket_figures, bucket, row->buckets)
		most = fmax(most, figure_value(bucket->count));
	safe_put(stream, text_or(row->engine, ""));
	fprintf(stream, " %s", stage_names[row->stage]);
	fprintf(stream, row->buckets.certainty ? " (%s)\n" : "\n",
		certainty_names[row->buckets.certainty]);
	FOR_EACH(const struct bucket_figures, bucket, row->buckets) {
		double count = fmax(figure_value(bucket->count), 0);

		fprintf(stream, "  %8s to %8s %9.0f%s", figure_label(bucket->low_ns, UNIT_NS).text,
			figure_label(bucket->high_ns, UNIT_NS).text, count, count > 0 ? "  " : "");
		for (size_t length = (size_t)ceil(count / most * BAR_WIDTH); length; length--)
			fputs(style.unicode ? "\u2588" : "#", stream);
		fputc('\n', stream);
	}
}

/* Its plain values make one row, and each list a table. */
static void print_single(const struct layout *layout, const struct list *rows, FILE *stream,
			 struct style style)
{
	print_rows(layout, rows, false, stream, style);
	FOR_FIELDS(field, layout)
		if (field->type == TYPE_LIST)
			print_rows(field->layout, field_in(field, rows->items), true, stream,
				   style);
}

static void print_explanation(const struct request_figures *row, const char *lead, FILE *stream)
{
	struct strbuf causes = { 0 }, blockers = { 0 }, line = { 0 };

	view_causes(&causes, &row->causes);
	view_blockers(&blockers, row->blocked_by);
	strbuf_addf(&line, "%s%s%s%s", lead, causes.length ? causes.text : "unknown",
		    blockers.length ? "; " : "", blockers.text);
	safe_put_wrapped(stream, line.text, *lead ? 4 : 0);
}

static void print_explanations(const struct request_figures *rows, size_t count, FILE *stream)
{
	for (size_t i = 0, printed = 0; i < count; i++) {
		struct strbuf name = { 0 };

		if (!abridge_needs_explaining(&rows[i]))
			continue;
		fputs(printed++ ? "" : "\n", stream);
		strbuf_addf(&name, "%s: ", figure_request_label(rows[i].ctx, rows[i].seqno).text);
		print_explanation(&rows[i], name.text, stream);
	}
}

void sections_print_report(const struct chosen_report *chosen, const struct list *whole,
			   FILE *stream, struct style style)
{
	const struct report *report = chosen->report;
	const struct layout *layout = report->field.layout;
	struct list rows = abridge_rows(report, whole);

	if (rows.count || chosen->is_named)
		print_title(report->title, stream, style);
	if (!rows.count && chosen->is_named)
		fputs(whole->count ? "too few requests\n" : "none\n", stream);
	else if (report == &histogram_report)
		for (size_t i = 0; i < rows.count; i++)
			print_bars(list_row(&rows, layout, i), stream, style);
	else if (rows.count && (report->field.flags & IS_SINGLE))
		print_single(layout, &rows, stream, style);
	else if (rows.count)
		print_rows(layout, &rows, true, stream, style);
	if (report == &slowest_report)
		print_explanations(rows.items, rows.count, stream);
	free(rows.items);
}

static void print_heading(const struct request_figures *detail, FILE *stream)
{
	struct strbuf text = { 0 };

	strbuf_addf(&text, "Request %s of %s (tid %s) on %s, %s: ",
		    figure_request_label(detail->ctx, detail->seqno).text,
		    text_or(detail->comm, "an unknown client"),
		    figure_label(detail->tid, UNIT_NUMBER).text, detail->engine,
		    accuracy_names[detail->accuracy]);
	if (detail->evidence)
		strbuf_addf(&text, "done at %s (%s)",
			    figure_label(detail->done_ns, UNIT_TIMESTAMP).text, detail->evidence);
	else
		strbuf_addf(&text, detail->cancelled.integer ? "cancelled before it ran"
							     : "never seen to finish");
	safe_put_wrapped(stream, text.text, 2);
	if (detail->name)
		safe_put_wrapped(stream, kernel_name_shorten(detail->name).text, 2);
}

void sections_print_request(const struct request_figures *detail, FILE *stream, struct style style)
{
	static const char *const titles[] = { "queued",	 "runnable",	"execute", "ctxsave",
					      "latency", "preemptions", "merged",  "partial" };
	struct grid grid = { 0 };

	print_heading(detail, stream);
	print_title("Stages", stream, style);
	grid_columns(&grid, titles, COUNT_OF(titles));
	for (size_t stage = 0; stage < STAGE_WAIT; stage++)
		grid_figure(&grid, detail->stages[stage], UNIT_NS);
	grid_figure(&grid, detail->preemptions, UNIT_NUMBER);
	grid_figure(&grid, detail->merged, UNIT_FLAG);
	grid_figure(&grid, detail->partial, UNIT_FLAG);
	grid_print(&grid, stream, style);
	print_title("Causes", stream, style);
	print_explanation(detail, "", stream);
	print_title("Events", stream, style);
	print_rows(&step_layout, &detail->events.rows, true, stream, style);
	print_title("On the engine", stream, style);
	print_rows(&slice_layout, &detail->slices.rows, true, stream, style);
	print_title("Ran behind", stream, style);
	if (figure_is_known(detail->stages[STAGE_RUNNABLE]))
		print_rows(&behind_layout, &detail->behind.rows, true, stream, style);
	else
		fputs("unknown, as the trace does not show when it was ready\n", stream);
	print_title("Waits for it", stream, style);
	print_rows(&wait_layout, &detail->waits.rows, true, stream, style);
}
