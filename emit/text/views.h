/* The figures as people read them, for both the table and Markdown. */
#ifndef EMIT_TEXT_VIEWS_H
#define EMIT_TEXT_VIEWS_H

#include "account/report/summary.h"
#include "emit/text/grid.h"

/* Each fills an empty grid. */
void view_engines(struct grid *grid, const json_t *figures);
void view_queues(struct grid *grid, const json_t *figures);
void view_incidents(struct grid *grid, const json_t *figures); /* only the engines that have any */
void view_clients(struct grid *grid, const struct top_clients *top);
void view_comparison(struct grid *grid, const json_t *figures);

void view_window(struct strbuf *text, const json_t *figures);

/* Why busy and idle time do not add up; empty if they do. `overview` may be NULL. */
const char *view_selection(const struct overview *overview);

/* NULL unless the trace is damaged. */
const char *view_damage(const json_t *figures);

/* What the signs mean, and why figures have them; empty if all are exact. */
void view_doubts(struct strbuf *text, const json_t *figures);

/* An engine's name and accuracy, and the signs of what is not exact. */
void view_engine_line(struct strbuf *text, const char *name, const json_t *engine);

/* One of "gates": its figure against its limit, and then what moved, which may be empty. */
void view_gate(struct strbuf *text, const json_t *result);
void view_blame(struct strbuf *text, const json_t *result);

enum gate_status {
	GATE_PASS,
	GATE_WARN, /* it only warns, and did not pass */
	GATE_FAIL,
	GATE_UNKNOWN,
	GATE_STATUS_COUNT,
};

extern const char *const gate_status_names[GATE_STATUS_COUNT];

enum gate_status view_gate_status(const json_t *result);

#endif
