/* The figures as people read them, for both the table and Markdown. */
#ifndef EMIT_TEXT_VIEWS_H
#define EMIT_TEXT_VIEWS_H

#include "base/strbuf.h"
#include "emit/text/grid.h"

/* Each fills an empty grid. */
void view_engines(struct grid *grid, const json_t *figures);
void view_idleness(struct grid *grid, const json_t *figures);
void view_clients(struct grid *grid, const json_t *figures, size_t top);
void view_comparison(struct grid *grid, const json_t *figures);

void view_window(struct strbuf *text, const json_t *figures);

/* What the figures' accuracy leaves open; empty if there is nothing to say. */
void view_accuracy(struct strbuf *text, const json_t *figures);

/* One of "gates": its figure against its limit, and then what moved, which may be empty. */
void view_gate(struct strbuf *text, const json_t *result);
void view_blame(struct strbuf *text, const json_t *result);

/* "PASS", "FAIL" or "UNKNOWN"; "WARN" for a gate that only warns and did not pass. */
const char *view_gate_status(const json_t *result);

#endif
