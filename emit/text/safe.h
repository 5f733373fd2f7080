/* Text from a trace stays text, wherever it is written. */
#ifndef EMIT_TEXT_SAFE_H
#define EMIT_TEXT_SAFE_H

#include <stdio.h>

#include "base/span.h"

/*
 * A copy in which control characters, direction overrides and bytes that are not UTF-8 are spelt
 * out, as in \x1b. With `keep_lines`, newlines stay. The caller frees it.
 */
char *safe_copy(const char *text, bool keep_lines);

/* The columns that safe text takes on a terminal. */
size_t safe_width(struct span text);

/* The longest start of safe text that fits in `width` columns. */
struct span safe_cut(struct span text, size_t width);

/* Each makes the text safe first. */
void safe_put(FILE *stream, const char *text);
void safe_put_xml(FILE *stream, const char *text);
void safe_put_markdown(FILE *stream, const char *text);
void safe_put_csv(FILE *stream, const char *text);

/* A later cell of a row, with its comma. NULL leaves it empty. */
void safe_add_csv(FILE *stream, const char *text);

#define PAGE_WIDTH 80

/* Breaks at spaces to fit PAGE_WIDTH, and starts each later line with `indent` spaces. */
void safe_put_wrapped(FILE *stream, const char *text, size_t indent);

#endif
