/* JSON values, written straight to a stream. They are safe inside a <script> element too. */
#ifndef EMIT_LITERAL_H
#define EMIT_LITERAL_H

#include <stdio.h>

#include "base/units.h"

/* `text` is UTF-8, or NULL for null. */
void literal_text(FILE *stream, const char *text);

/* A string whose value is `text` as HTML, for readers that do not escape what they show. */
void literal_html(FILE *stream, const char *text);

/* Writes what jansson has dumped, and escapes what a terminal or a page would act on. */
void literal_dump(FILE *stream, const char *json, bool is_in_page);

/* Exact, with decimals only where they are needed. `ns` must not be negative. */
struct label literal_microseconds(int64_t ns);

#endif
