/*
 * The page's data: five tables, stored by column. A value is mostly stored as its distance from one
 * that came before; emit/page/tables.js makes the same guesses, and must change with this file.
 */
#ifndef EMIT_TIMELINE_TABLES_H
#define EMIT_TIMELINE_TABLES_H

#include "emit/format.h"

struct tables;

/* Borrows the output. Its account need not exist yet. */
struct tables *tables_new(const struct output *output);

void tables_add_slice(struct tables *tables, const struct slice *slice);
void tables_add_request(struct tables *tables, const struct request *request);
void tables_add_wait(struct tables *tables, const struct wait *wait);
void tables_add_note(struct tables *tables, const struct event *event);
void tables_add_change(struct tables *tables, const struct change *change);

/* Sets "tasks" and "contexts", into which the tables point, and "capped". */
void tables_describe(const struct tables *tables, json_t *description);

/* Writes each column as an element of the page. Nothing may be added afterwards. */
void tables_write(struct tables *tables, FILE *stream);

/* Accepts NULL. */
void tables_free(struct tables *tables);

#endif
