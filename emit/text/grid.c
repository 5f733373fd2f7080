#include "emit/text/grid.h"

#include <inttypes.h>
#include <stdlib.h>

#include "emit/text/safe.h"

#define GAP 2
#define NARROWEST_TEXT 6
#define NARROWEST_WRAPPED 24

/* A wide table of many columns goes on in a second, which repeats the first columns. */
#define FOLDED_FROM_COLUMNS 7
#define REPEATED_COLUMNS 2

static const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

struct style style_for(bool on_terminal)
{
	const char *locale = variable("LC_ALL")	    ? variable("LC_ALL")
			     : variable("LC_CTYPE") ? variable("LC_CTYPE")
						    : variable("LANG");
	const char *terminal = variable("TERM");

	return (struct style){
		.colour = on_terminal && !variable("NO_COLOR") && terminal &&
			  strcmp(terminal, "dumb") != 0,
		.cuts_text = on_terminal,
		.unicode = locale && (strcasestr(locale, "utf-8") || strcasestr(locale, "utf8")),
	};
}

const char *style_tone(struct style style, enum tone tone)
{
	static const char *const codes[] = { "\033[m",	 "\033[1m",    "\033[2m",
					     "\033[32m", "\033[1;31m", "\033[33m" };

	return style.colour ? codes[tone] : "";
}

static struct label bare_label(struct figure figure, enum field_type unit)
{
	double number = figure_value(figure);
	struct label label;

	if (unit == UNIT_TIMESTAMP && number >= 0 && number < (double)LATEST_NS)
		return units_timestamp(figure.form == FIGURE_INTEGER ? figure.integer
								     : (int64_t)number);
	if (unit == UNIT_NS || unit == UNIT_TIMESTAMP)
		return units_duration(number);
	if (unit == UNIT_FLAG && figure.form == FIGURE_INTEGER)
		snprintf(label.text, sizeof(label.text), "%s", figure.integer ? "yes" : "no");
	else if (unit == UNIT_PCT)
		snprintf(label.text, sizeof(label.text), fabs(number) < 1e4 ? "%.1f%%" : "%.3g%%",
			 number);
	else if (unit == UNIT_MHZ)
		snprintf(label.text, sizeof(label.text), "%.6g MHz", round(number));
	else if (figure.form == FIGURE_INTEGER)
		snprintf(label.text, sizeof(label.text), "%" PRId64, figure.integer);
	else
		snprintf(label.text, sizeof(label.text), number == floor(number) ? "%.15g" : "%.6g",
			 number);
	return label;
}

struct label figure_label(struct figure figure, enum field_type unit)
{
	struct label label = { "-" };

	if (figure_is_known(figure))
		snprintf(label.text, sizeof(label.text), "%.3s%.36s",
			 certainty_signs[figure.certainty], bare_label(figure, unit).text);
	return label;
}

struct label figure_request_label(struct figure ctx, struct figure seqno)
{
	struct label label;

	snprintf(label.text, sizeof(label.text), "%.22s/%.16s", figure_label(ctx, UNIT_NUMBER).text,
		 figure_label(seqno, UNIT_NUMBER).text);
	return label;
}

struct label figure_depth_label(struct figure share)
{
	double depth = figure_value(share) / 100;
	struct label label = { "-" };

	if (figure_is_known(share))
		snprintf(label.text, sizeof(label.text), "%s%.*f", certainty_signs[share.certainty],
			 depth < 100 ? 2 : 0, depth);
	return label;
}

void grid_text(struct grid *grid, const char *text)
{
	ARRAY_PUSH(grid->cells) = safe_copy(text ? text : "-", false);
}

void grid_columns(struct grid *grid, const char *const *titles, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		ARRAY_PUSH(grid->left) = titles[i][0] == '<';
		grid_text(grid, titles[i] + (titles[i][0] == '<'));
	}
}

void grid_format(struct grid *grid, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = memory_vprintf(format, arguments);
	va_end(arguments);
	grid_text(grid, text);
	free(text);
}

void grid_figure(struct grid *grid, struct figure figure, enum field_type unit)
{
	grid_text(grid, figure_label(figure, unit).text);
}

static void release(struct grid *grid)
{
	for (size_t i = 0; i < grid->cells.count; i++)
		free(grid->cells.items[i]);
	free(grid->cells.items);
	free(grid->left.items);
	*grid = (struct grid){ 0 };
}

static bool is_all_dashes(const struct grid *grid, size_t column)
{
	for (size_t i = grid->left.count + column; i < grid->cells.count; i += grid->left.count)
		if (*grid->cells.items[i] && strcmp(grid->cells.items[i], "-") != 0)
			return false;
	return true;
}

static void drop_column(struct grid *grid, size_t column)
{
	size_t kept = 0, columns = grid->left.count--;

	for (size_t i = 0; i < grid->cells.count; i++)
		if (i % columns == column)
			free(grid->cells.items[i]);
		else
			grid->cells.items[kept++] = grid->cells.items[i];
	grid->cells.count = kept;
	memmove(grid->left.items + column, grid->left.items + column + 1,
		(columns - column - 1) * sizeof(bool));
}

static size_t total_of(const size_t *widths, size_t columns, size_t gap)
{
	size_t total = gap * (columns - 1);

	for (size_t i = 0; i < columns; i++)
		total += widths[i];
	return total;
}

/* Narrows the widest columns of text until the row fits. Returns the gap between columns. */
static size_t fit(const struct grid *grid, size_t *widths, struct style style)
{
	size_t columns = grid->left.count;
	size_t gap = total_of(widths, columns, GAP) > PAGE_WIDTH &&
				     total_of(widths, columns, 1) <= PAGE_WIDTH
			     ? 1
			     : GAP;

	while (style.cuts_text && total_of(widths, columns, gap) > PAGE_WIDTH) {
		size_t widest = columns;

		for (size_t i = 0; i < columns; i++)
			if (grid->left.items[i] && widths[i] > NARROWEST_TEXT &&
			    (widest == columns || widths[i] >= widths[widest]))
				widest = i;
		if (widest == columns)
			return 1;
		widths[widest]--;
	}
	return gap;
}

/* `pending` spaces are written only if something follows them. */
static void print_cell(FILE *stream, const char *cell, size_t width, bool left, size_t *pending)
{
	struct span text = span_of(cell);
	bool cut = safe_width(text) > width;

	if (cut)
		text = safe_cut(text, width - 1);

	size_t padding = width - safe_width(text) - cut;

	*pending += left ? 0 : padding;
	if (text.length) {
		fprintf(stream, "%*s%.*s%s", (int)*pending, "", (int)text.length, text.at,
			cut ? "~" : "");
		*pending = 0;
	}
	*pending += left ? padding : 0;
}

/* Prints all lines of the cell but its last, which it returns. A long word stays whole. */
static const char *print_first_lines(FILE *stream, const char *cell, size_t width, size_t *pending)
{
	while (safe_width(span_of(cell)) > width) {
		const char *space = memrchr(cell, ' ', safe_cut(span_of(cell), width + 1).length);

		if (!space)
			break;
		fprintf(stream, "%*s%.*s\n", (int)*pending, "", (int)(space - cell), cell);
		*pending = PAGE_WIDTH - width;
		cell = space + 1;
	}
	return cell;
}

/* The room that a last column of text is wrapped in; 0 if the row fits, or too little is left. */
static size_t room_to_wrap(const struct grid *grid, const size_t *widths)
{
	size_t last = grid->left.count - 1, total = total_of(widths, last + 1, GAP),
	       used = total - widths[last];

	return grid->left.items[last] && total_of(widths, last + 1, 1) > PAGE_WIDTH &&
			       used + NARROWEST_WRAPPED <= PAGE_WIDTH
		       ? PAGE_WIDTH - used
		       : 0;
}

static size_t *widths_of(const struct grid *grid)
{
	size_t columns = grid->left.count, *widths = memory_zeroed(columns * sizeof(*widths));

	for (size_t i = 0; i < grid->cells.count; i++) {
		size_t width = safe_width(span_of(grid->cells.items[i]));

		widths[i % columns] = width > widths[i % columns] ? width : widths[i % columns];
	}
	return widths;
}

/* Moves the columns that do not fit into a new grid. */
static struct grid fold(struct grid *grid)
{
	size_t columns = grid->left.count, *widths = widths_of(grid), kept = columns;
	struct grid rest = { 0 };

	while (!grid->runs_on && columns >= FOLDED_FROM_COLUMNS && kept > REPEATED_COLUMNS + 2 &&
	       total_of(widths, kept, kept == columns ? 1 : GAP) > PAGE_WIDTH)
		kept--;
	free(widths);
	for (size_t i = 0; kept < columns && i < grid->cells.count; i++) {
		if (i % columns >= REPEATED_COLUMNS && i % columns < kept)
			continue;
		if (i < columns)
			ARRAY_PUSH(rest.left) = grid->left.items[i];
		ARRAY_PUSH(rest.cells) = memory_copy_string(grid->cells.items[i]);
	}
	while (grid->left.count > kept)
		drop_column(grid, kept);
	return rest;
}

static void print_rows(struct grid *grid, FILE *stream, struct style style)
{
	size_t columns = grid->left.count, rows = columns ? grid->cells.count / columns : 0;
	size_t *widths = widths_of(grid);
	bool must_fit = rows > 1 && !grid->runs_on;
	size_t room = must_fit ? room_to_wrap(grid, widths) : 0,
	       gap = must_fit && !room ? fit(grid, widths, style) : GAP;

	for (size_t row = 0; rows > 1 && row < rows; row++) {
		size_t pending = 0;

		fputs(row ? "" : style_tone(style, TONE_FAINT), stream);
		for (size_t i = 0; i < columns; i++, pending += gap) {
			const char *cell = grid->cells.items[row * columns + i];

			if (room && i + 1 == columns)
				cell = print_first_lines(stream, cell, room, &pending);
			print_cell(stream, cell, widths[i], grid->left.items[i], &pending);
		}
		fprintf(stream, "%s\n", row ? "" : style_tone(style, TONE_PLAIN));
	}
	free(widths);
	release(grid);
}

void grid_print(struct grid *grid, FILE *stream, struct style style)
{
	for (size_t column = grid->left.count; column > 1; column--)
		if (is_all_dashes(grid, column - 1))
			drop_column(grid, column - 1);

	struct grid rest = fold(grid);

	print_rows(grid, stream, style);
	fputs(rest.left.count ? "\n" : "", stream);
	print_rows(&rest, stream, style);
}

void grid_print_markdown(struct grid *grid, FILE *stream)
{
	size_t columns = grid->left.count;

	for (size_t i = 0; grid->cells.count > columns && i < grid->cells.count; i++) {
		fputs(i ? "| " : "\n| ", stream);
		safe_put_markdown(stream, grid->cells.items[i]);
		fputs((i + 1) % columns ? " " : " |\n", stream);
		for (size_t column = 0; i + 1 == columns && column < columns; column++)
			fprintf(stream, "|%s%s", grid->left.items[column] ? ":--" : "--:",
				column + 1 < columns ? "" : "|\n");
	}
	release(grid);
}
