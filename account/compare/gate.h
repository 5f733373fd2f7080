/* Gates, such as "rcs0.latency.p99_ns <= base+10%", from the command line and from files. */
#ifndef ACCOUNT_COMPARE_GATE_H
#define ACCOUNT_COMPARE_GATE_H

#include "account/compare/metric.h"
#include "account/figures/verdict.h"

/* The limit is `amount`, or with `on_base` the baseline plus `percent` of it plus `amount`. */
struct gate {
	char *text;
	struct metric metric;
	enum relation relation;
	bool on_base, warns_only;
	double percent, amount;
};

struct gates {
	struct gate *items;
	size_t count, capacity;
	ARRAY(const char *) files; /* that they came from */
	bool allow_damaged, allow_unproven, strict;
};

bool gates_add(struct gates *gates, struct span text, bool warns_only, struct error *error);

/* One gate a line, and # starts a comment. `name` is for messages. */
bool gates_add_lines(struct gates *gates, struct span text, const char *name, struct error *error);

/* `base` is the baseline's figure. */
double gate_limit(const struct gate *gate, double base);

bool relation_holds(enum relation relation, double value, double limit);

static inline bool gate_is_ceiling(const struct gate *gate)
{
	return gate->metric.worst > 0;
}

void gates_release(struct gates *gates);

#endif
