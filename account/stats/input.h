/* What the JSON says of where its figures came from. */
#ifndef ACCOUNT_STATS_INPUT_H
#define ACCOUNT_STATS_INPUT_H

#include "account/stats/values.h"
#include "parse/trace.h"

/* These add "input", "machine" and "filters". For the first, `overview` may be NULL. */
void input_add(json_t *figures, const struct trace *trace, const struct overview *overview);
void input_add_machine(json_t *figures, const struct trace *trace, const struct overview *overview);
void input_add_filters(json_t *figures, const struct selection *selection);

#endif
