/* The careful reader: takes any one line, and teaches the scanner the usual ones. */
#ifndef PARSE_TEXT_LINE_H
#define PARSE_TEXT_LINE_H

#include "parse/text/scan.h"

struct line_reader;

/* `scan` is borrowed. */
struct line_reader *line_reader_new(struct scan *scan);

/*
 * Adds at most one event to the batch, and may change the line's bytes.
 * `terminated` is false for a last line without a newline.
 */
void line_reader_read(struct line_reader *reader, char *text, size_t length, bool terminated,
		      struct batch *batch);

/* True while the next line must come here even if the scanner could read it. */
bool line_reader_is_wary(const struct line_reader *reader);

/* Sets the trace's error if the lines so far are of a kind that cannot be read. */
void line_reader_conclude(struct line_reader *reader);

void line_reader_free(struct line_reader *reader);

#endif
