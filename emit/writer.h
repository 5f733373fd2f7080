/* Writes figures as JSON, by their layouts. It streams, as a run may have very many rows. */
#ifndef EMIT_WRITER_H
#define EMIT_WRITER_H

#include <jansson.h>
#include <stdio.h>

#include "account/figures/figure.h"

/* Set the first two members, and leave the rest zero. */
struct writer {
	FILE *stream;
	enum {
		JSON_EMBEDDED, /* compact, and safe inside a <script> element */
		JSON_PAGE,     /* the same in ASCII, which a browser loads faster */
		JSON_LINE,     /* compact, and in ASCII */
		JSON_FILE,     /* indented, and in ASCII */
	} style;
	uint32_t depth;
	bool follows_value;
};

/* In all of these, `key` is NULL for a value that is no member of an object. */
void writer_open(struct writer *writer, const char *key, char bracket);
void writer_close(struct writer *writer, char bracket);

/* Takes the reference. Only an embedded value may be an object or an array. */
void writer_value(struct writer *writer, const char *key, json_t *value);
void writer_text(struct writer *writer, const char *key, const char *text);
void writer_figure(struct writer *writer, const char *key, struct figure figure);

void writer_row(struct writer *writer, const char *key, const struct layout *layout,
		const void *row);
void writer_list(struct writer *writer, const char *key, const struct layout *layout,
		 const struct list *list);
void writer_section(struct writer *writer, const struct section *section);

/* Writes the row's fields into an object that is open. */
void writer_members(struct writer *writer, const struct layout *layout, const void *row);

#endif
