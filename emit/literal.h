/* JSON values, written straight to a stream. They are safe inside a <script> element too. */
#ifndef EMIT_LITERAL_H
#define EMIT_LITERAL_H

#include <jansson.h>
#include <stdio.h>

#include "base/units.h"

/* `text` is UTF-8, or NULL for null. */
void literal_text(FILE *stream, const char *text);

/* A string whose value is `text` as HTML, for readers that do not escape what they show. */
void literal_html(FILE *stream, const char *text);

void literal_value(FILE *stream, const json_t *value);

/* A whole file or line of JSON, in ASCII. This one is not for a <script> element. */
void literal_document(FILE *stream, const json_t *document, bool on_one_line);

/* Exact, with decimals only where they are needed. `ns` must not be negative. */
struct label literal_microseconds(int64_t ns);

#endif
