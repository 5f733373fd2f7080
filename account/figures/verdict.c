#include "account/figures/verdict.h"

const char *const relation_signs[] = { "<=", ">=", "==", "!=", "<", ">", NULL };
static const char *const status_names[] = { "pass", "fail", "unknown", NULL };

/* clang-format off */
#define ROW struct change
const struct layout change_layout = LAYOUT(
	FIELD(metric, TYPE_TEXT),
	FIELD(short_metric, TYPE_TEXT, IS_OPTIONAL),
	FIELD(base, UNIT_NUMBER),
	FIELD(value, UNIT_NUMBER),
	FIELD(change_pct, UNIT_PCT),
	FIELD(p_value, UNIT_NUMBER),
	FIELD(what, TYPE_TEXT),
	FIELD(engine, TYPE_TEXT),
	FIELD(certainty, TYPE_ENUM, .names = certainty_names),
	FIELD(is_cause, UNIT_FLAG));
#undef ROW

#define ROW struct compared
static const struct layout compared_layout = LAYOUT(
	FIELD(metric, TYPE_TEXT),
	FIELD(base, UNIT_NUMBER),
	FIELD(now, UNIT_NUMBER),
	FIELD(change_pct, UNIT_PCT),
	FIELD(base_spread_pct, UNIT_PCT),
	FIELD(now_spread_pct, UNIT_PCT),
	FIELD(p_value, UNIT_NUMBER),
	KEYED_FIELD("base_certainty", base.certainty, TYPE_ENUM, .names = certainty_names),
	KEYED_FIELD("certainty", now.certainty, TYPE_ENUM, .names = certainty_names));
#undef ROW

#define ROW struct changes
const struct layout changes_layout = LAYOUT(
	FIELD(changes, TYPE_LIST, .layout = &change_layout),
	FIELD(unchanged, UNIT_NUMBER),
	FIELD(incomparable, UNIT_NUMBER),
	FIELD(base_label, TYPE_TEXT),
	FIELD(comparison, TYPE_LIST, IS_OPTIONAL, .layout = &compared_layout));
#undef ROW

#define ROW struct mover
static const struct layout mover_layout = LAYOUT(
	FIELD(engine, TYPE_TEXT, IS_OPTIONAL),
	FIELD(stage, TYPE_TEXT, IS_OPTIONAL),
	FIELD(comm, TYPE_TEXT, IS_OPTIONAL),
	FIELD(base_ns, UNIT_NS),
	FIELD(now_ns, UNIT_NS));
#undef ROW

#define ROW struct gate_result
static const struct layout result_layout = LAYOUT(
	FIELD(gate, TYPE_TEXT),
	FIELD(metric, TYPE_TEXT),
	FIELD(short_metric, TYPE_TEXT, IS_OPTIONAL),
	FIELD(status, TYPE_ENUM, .names = status_names),
	FIELD(proven, UNIT_FLAG),
	FIELD(value, UNIT_NUMBER),
	FIELD(limit, UNIT_NUMBER),
	FIELD(relation, TYPE_ENUM, .names = relation_signs),
	FIELD(warn_only, UNIT_FLAG),
	FIELD(base, UNIT_NUMBER),
	FIELD(p_value, UNIT_NUMBER),
	FIELD(certainty, TYPE_TEXT, IS_OPTIONAL),
	FIELD(hint, TYPE_TEXT, IS_OPTIONAL),
	FIELD(reason, TYPE_TEXT, IS_OPTIONAL),
	FIELD(change, TYPE_POINTER, IS_OPTIONAL, .layout = &change_layout),
	FIELD(stage_moved, TYPE_POINTER, IS_OPTIONAL, .layout = &mover_layout),
	FIELD(client_moved, TYPE_POINTER, IS_OPTIONAL, .layout = &mover_layout));
#undef ROW

#define ROW struct verdict
const struct layout gates_layout = LAYOUT(FIELD(gates, TYPE_LIST, IS_OPTIONAL, .layout = &result_layout));
#undef ROW
/* clang-format on */
