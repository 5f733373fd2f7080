/* Rows and columns of text, for a terminal or for Markdown. */
#ifndef EMIT_TEXT_GRID_H
#define EMIT_TEXT_GRID_H

#include <stdio.h>

#include "account/figures/figure.h"

struct style {
	bool colour, unicode;
	bool cuts_text; /* to fit a terminal. A pipe gets whole names */
};

enum tone {
	TONE_PLAIN,
	TONE_BOLD,
	TONE_FAINT,
	TONE_GOOD,
	TONE_BAD,
	TONE_WARNING,
};

/* Colour needs a terminal and no NO_COLOR; Unicode needs a UTF-8 locale. */
struct style style_for(bool on_terminal);

/* What switches to a tone: nothing, without colour. */
const char *style_tone(struct style style, enum tone tone);

/* Zero it to start. The first row is the header. */
struct grid {
	/* By column. Text is set left and may be cut, and figures are set right. */
	ARRAY(bool) left;
	ARRAY(char *) cells;
	bool runs_on; /* the last column is of no use cut, so it may pass the page's width */
};

/* Each title is one column. One that starts with '<' is text. */
void grid_columns(struct grid *grid, const char *const *titles, size_t count);

void grid_text(struct grid *grid, const char *text);
void grid_format(struct grid *grid, const char *format, ...) PRINTF_LIKE(2, 3);

void grid_figure(struct grid *grid, struct figure figure, enum field_type unit);

/*
 * These empty the grid, and write nothing if it has only a header. grid_print() leaves out a column
 * that is all dashes.
 */
void grid_print(struct grid *grid, FILE *stream, struct style style);
void grid_print_markdown(struct grid *grid, FILE *stream);

/* A number as people read it, after the sign of its certainty: "≤4.21 ms", or "-" if unknown. */
struct label figure_label(struct figure figure, enum field_type unit);

/* As --request takes it: "7/2". */
struct label figure_request_label(struct figure ctx, struct figure seqno);

/* An engine's runnable, queued or wait time over the window, as the mean number at a time. */
struct label figure_depth_label(struct figure share);

/* A stored run may lack any text. */
static inline const char *text_or(const char *text, const char *fallback)
{
	return text ? text : fallback;
}

#endif
