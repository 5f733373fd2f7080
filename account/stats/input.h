/* What the JSON says of where its figures came from. */
#ifndef ACCOUNT_STATS_INPUT_H
#define ACCOUNT_STATS_INPUT_H

#include "account/stats/values.h"
#include "parse/trace.h"

/* These add "input" and "machine". For the first, `overview` may be NULL. */
void input_add(json_t *figures, const struct trace *trace, const struct overview *overview);
void input_add_machine(json_t *figures, const struct trace *trace, const struct overview *overview);

/* Adds "filters", "time_range" and "selected_pct" to figures that have their engines. */
void input_add_selection(json_t *figures, const struct overview *overview);
void input_add_selected(json_t *figures, double requests_in_trace);

/* Whether the figures count nearly all the requests of their trace. */
bool input_is_whole(const json_t *figures);

#endif
