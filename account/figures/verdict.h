/* The figures of gates and of a comparison with a baseline. */
#ifndef ACCOUNT_FIGURES_VERDICT_H
#define ACCOUNT_FIGURES_VERDICT_H

#include "account/figures/figure.h"

enum relation {
	RELATION_AT_MOST,
	RELATION_AT_LEAST,
	RELATION_EQUAL,
	RELATION_UNEQUAL,
	RELATION_BELOW,
	RELATION_ABOVE,
};

enum gate_status {
	GATE_PASS,
	GATE_FAIL,
	GATE_UNKNOWN,
};

extern const char *const relation_signs[];

/*
 * In these, `unit` is that of the metric, and is not in the JSON. `short_metric` is for people, and
 * is NULL unless the metric has a kernel's name.
 */
struct change {
	char *metric, *short_metric, *what, *engine;
	enum field_type unit;
	enum certainty certainty;
	struct figure base, value, change_pct, p_value, is_cause, rank;
};

struct compared {
	char *metric;
	enum field_type unit;
	struct figure base, now, change_pct, base_spread_pct, now_spread_pct, p_value;
};

/* A stage of an engine, or a client. */
struct mover {
	char *engine, *stage, *comm;
	struct figure base_ns, now_ns;
};

struct gate_result {
	char *gate, *metric, *short_metric;
	enum field_type unit;
	enum gate_status status;
	enum relation relation;
	struct figure proven, value, limit, warn_only, base, p_value;
	char *certainty;     /* the value's, by name; NULL if the gate's glob matches nothing */
	char *hint, *reason; /* why it is not proven, and why it is unknown */
	struct change *change;
	struct mover *stage_moved, *client_moved;
};

/* These are two rows, as a run without a baseline has nothing of the first. */
struct changes {
	LIST(struct change) changes;
	struct figure unchanged, incomparable;
	char *base_label;
	LIST(struct compared) comparison;
};

struct verdict {
	struct changes changes;
	LIST(struct gate_result) gates;
};

extern const struct layout changes_layout, change_layout, gates_layout;

#endif
