/* The figures as people read them, for both the table and Markdown. */
#ifndef EMIT_TEXT_VIEWS_H
#define EMIT_TEXT_VIEWS_H

#include "account/report/summary.h"
#include "emit/text/grid.h"

/* Each fills an empty grid. */
void view_engines(struct grid *grid, const struct run *run);
void view_queues(struct grid *grid, const struct run *run);
void view_incidents(struct grid *grid, const struct run *run); /* only the engines that have any */
void view_clients(struct grid *grid, const struct top_clients *top);
void view_comparison(struct grid *grid, const struct changes *changes);

void view_window(struct strbuf *text, const struct run *run);

/* Why busy and idle time do not add up; empty if they do. `overview` may be NULL. */
const char *view_selection(const struct overview *overview);

/* NULL unless the trace is damaged. */
const char *view_damage(const struct run *run);

/* What the signs mean, and why figures have them; empty if all are exact. */
void view_doubts(struct strbuf *text, const struct run *run);

/* An engine's name and accuracy, and the signs of what is not exact. */
void view_engine_line(struct strbuf *text, const struct engine_figures *engine);

/* A gate's figure against its limit, and then what moved, which may be empty. */
void view_gate(struct strbuf *text, const struct gate_result *result);
void view_movers(struct strbuf *text, const struct gate_result *result);

/* A gate's status, or this for one that only warns and did not pass. */
#define GATE_WARNS (GATE_UNKNOWN + 1)
#define GATE_OUTCOMES (GATE_WARNS + 1)

extern const char *const gate_outcome_names[GATE_OUTCOMES];

uint32_t view_gate_outcome(const struct gate_result *result);

#endif
