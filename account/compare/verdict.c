#include "account/compare/verdict.h"

#include <math.h>
#include <stdlib.h>

#include "account/compare/blame.h"
#include "account/compare/changes.h"
#include "account/compare/comparison.h"
#include "account/compare/selections.h"
#include "base/strbuf.h"

#define SIGNIFICANCE 0.05

struct evaluation {
	json_t *figures, *results;
	struct run_sets sets;
	const struct gates *gates;
	const struct gate *gate;
	bool any_failed, any_unknown;
};

static double limit_from(const struct gate *gate, double base)
{
	/* Rounded as the figures are, so that a figure that is just at its limit is not past it. */
	return gate->on_base ? round((base + base * gate->percent / 100 + gate->amount) * 1e6) / 1e6
			     : gate->amount;
}

static bool holds(enum relation relation, double value, double limit)
{
	int order = fabs(value - limit) <= fabs(limit) * 1e-15 ? 0 : value < limit ? -1 : 1;
	const bool outcomes[] = {
		[RELATION_AT_MOST] = order <= 0, [RELATION_AT_LEAST] = order >= 0,
		[RELATION_EQUAL] = order == 0,	 [RELATION_UNEQUAL] = order != 0,
		[RELATION_BELOW] = (order < 0),	 [RELATION_ABOVE] = (order > 0),
	};

	return outcomes[relation];
}

struct test {
	double p; /* NaN where no test applies */
	bool may_be_noise;
};

static struct test test_against_limit(const struct evaluation *evaluation,
				      const struct figure *figure)
{
	const struct gate *gate = evaluation->gate;

	if (!gate->on_base || gate->relation == RELATION_EQUAL ||
	    gate->relation == RELATION_UNEQUAL ||
	    json_array_size(evaluation->sets.baseline) < RUNS_FOR_TEST ||
	    json_array_size(evaluation->sets.current) < RUNS_FOR_TEST)
		return (struct test){ NAN, false };

	struct sample limits = runs_sample(evaluation->sets.baseline, figure),
		      now = runs_sample(evaluation->sets.current, figure);

	for (size_t i = 0; i < limits.count; i++)
		limits.items[i] = limit_from(gate, limits.items[i]);

	bool ceiling = gate->relation == RELATION_AT_MOST || gate->relation == RELATION_BELOW;
	struct sample *high = ceiling ? &now : &limits, *low = ceiling ? &limits : &now;
	struct test test = { .p = sample_p_of_ranking_higher(high, low) };

	test.may_be_noise = test.p >= SIGNIFICANCE && !sample_is_higher_but_for_outliers(high, low);
	free(limits.items);
	free(now.items);
	return test;
}

/* Whether every value that a figure of this certainty may truly have gives the same verdict. */
static bool decides(const struct gate *gate, enum certainty certainty, double value, double limit)
{
	/* A limit that comes from a bound is no surer than the figure. */
	if (certainty == CERTAINTY_EXACT || certainty == CERTAINTY_ESTIMATE || gate->on_base)
		return certainty == CERTAINTY_EXACT;

	bool upper = certainty == CERTAINTY_AT_MOST;

	if (holds(RELATION_EQUAL, value, limit))
		return holds(gate->relation, value, limit) ==
		       holds(gate->relation, upper ? -INFINITY : INFINITY, limit);
	return upper == (value < limit);
}

/* A fixed limit is judged by the current runs alone. */
static enum selections compare_selections(const struct evaluation *evaluation,
					  const struct figure *figure)
{
	struct run_sets sets = evaluation->sets;

	sets.baseline = evaluation->gate->on_base ? sets.baseline : NULL;
	return selections_compare(&sets, figure);
}

/* Why the figure does not prove the verdict, or NULL if it does. */
static json_t *reason_unproven(const struct evaluation *evaluation, const struct figure *figure,
			       double value, double limit)
{
	static const char *const kinds[] = { NULL, "an upper bound", "a lower bound",
					     "an estimate" };
	const struct run_sets *sets = &evaluation->sets;
	enum certainty certainty = runs_certainty(sets->current, figure);
	struct strbuf text = { 0 };

	if (evaluation->gate->on_base)
		certainty |= runs_certainty(sets->baseline, figure);
	if (decides(evaluation->gate, certainty, value, limit))
		return compare_selections(evaluation, figure) == SELECTIONS_AGREE
			       ? NULL
			       : json_string(
					 "the runs leave requests out, and not all of them say which; record the baseline again");
	strbuf_addf(&text, "the figure is %s.", kinds[certainty]);
	runs_explain_certainty(&text, sets, figure);
	/* Like every other reason, it ends without a full stop. */
	return value_of_format("%.*s", (int)text.length - 1, text.text);
}

/* What the figures of some runs cannot show, so that they prove no pass. NULL if there is none. */
static const char *find_flaw(const json_t *runs)
{
	static const char *const flaws[][2] = {
		{ "command_failed", "is of a command or a recorder that failed" },
		{ "interrupted", "was interrupted before its command ended" },
		{ "gpu_reset", "has a timeout or a reset of the GPU" },
		{ "hung_request", "has a request that may have hung" },
		{ "unseen_work", "lacks GPU work that no event shows" },
	};

	for (size_t i = 0; i < COUNT_OF(flaws); i++)
		if (runs_have_warning(runs, flaws[i][0]))
			return flaws[i][1];
	return runs_are_damaged(runs) ? "is damaged" : NULL;
}

static json_t *reason_flawed(const struct run_sets *sets)
{
	if (find_flaw(sets->current))
		return value_of_format("the trace %s", find_flaw(sets->current));
	if (find_flaw(sets->baseline))
		return value_of_format("the baseline's trace %s", find_flaw(sets->baseline));
	return NULL;
}

static bool is_partly_unrecorded(const json_t *runs)
{
	for (size_t i = 0; i < json_array_size(runs); i++) {
		const json_t *window = json_object_get(json_array_get(runs, i), "window");

		if (values_number(window, "unrecorded_ns") >
		    values_number(window, "duration_ns") / 100)
			return true;
	}
	return false;
}

/* `whose` starts the sentence. */
static json_t *reason_in_runs(const json_t *runs, const struct gates *gates, const char *whose)
{
	if (!gates->allow_damaged && runs_are_damaged(runs))
		return value_of_format(
			"%s trace is damaged; record it again, or give --allow-damaged", whose);
	if (!gates->allow_damaged && is_partly_unrecorded(runs))
		return value_of_format(
			"%s trace was not being recorded for all of the time from --from to --to; narrow them, or give --allow-damaged",
			whose);
	return NULL;
}

static json_t *reason_in_engines(const struct evaluation *evaluation, const struct figure *figure)
{
	if (figure->subject > SUBJECT_GPU)
		return NULL;
	if (figure->subject == SUBJECT_ENGINE &&
	    !runs_have_engine(evaluation->sets.current, figure->name))
		return value_of_format(
			"only the baseline has %s; if it may be unused, name it in --expect-engines",
			figure->name);
	if (figure->subject == SUBJECT_FRAMES &&
	    runs_differ_in_source(&evaluation->sets, figure->name))
		return json_string(
			"the runs differ in what bounds their frames; give all the same --frames");
	if (figure_survives_accuracy(&evaluation->sets, figure))
		return NULL;

	char *glob = figure_engine_glob(figure);
	const char *mixed = runs_mixed_accuracy(&evaluation->sets, glob);

	free(glob);
	return mixed ? value_of_format(
			       "the runs differ in the accuracy of %s; record all with the same kernel options and events",
			       mixed)
		     : NULL;
}

/* Why the gate cannot be judged, or NULL if it can. */
static json_t *reason_unknown(const struct evaluation *evaluation, const struct figure *figure,
			      double value, double limit)
{
	const struct run_sets *sets = &evaluation->sets;
	enum certainty certainty = runs_certainty(sets->current, figure),
		       base_certainty = runs_certainty(sets->baseline, figure);
	json_t *reason;

	if ((reason = reason_in_runs(sets->current, evaluation->gates, "the")) ||
	    (reason = reason_in_runs(sets->baseline, evaluation->gates, "the baseline's")) ||
	    (reason = reason_in_engines(evaluation, figure)))
		return reason;
	if (compare_selections(evaluation, figure) == SELECTIONS_DIFFER_IN_FILTERS)
		return json_string(
			"the runs differ in their filters; give all the same --engine, --comm, --pid and -i");
	if (compare_selections(evaluation, figure) == SELECTIONS_DIFFER_IN_TIME_RANGE)
		return json_string(
			"the runs cover different parts of their traces, so a total or a count does not compare; give all the same --from and --to, or gate on a mean or a share");
	if (isnan(value) && figure->subject == SUBJECT_PROCESS)
		return json_string(
			"no process of that name has the figure; pids are in perf.data, and in text only with perf script -F +pid or the tgid column");
	if (isnan(value) && figure_is_counted(figure))
		return json_string(
			"the recording has no busy counter for it; --trace reads those that the driver has, unless it records with trace-cmd");
	if (isnan(value))
		return json_string(
			"the figure is missing or null, as this trace cannot tell it; --json shows what it can");
	if (!isfinite(limit))
		return json_string("the baseline lacks the figure; record a new baseline");
	if (!isnan(runs_median(sets->baseline, figure)) && runs_differ_in_certainty(sets, figure))
		return value_of_format(
			"the figure's certainty is %s now and %s in the baseline, so the two do not compare; record the baseline again, with the same events",
			certainty_names[certainty], certainty_names[base_certainty]);
	if (evaluation->gate->on_base && runs_differ_in_model(sets, figure))
		return json_string(
			"jobs ran side by side on one side only, so the two estimates do not compare; record the baseline again, or gate on latency or the engine's busy time");
	return NULL;
}

static json_t *add_result(struct evaluation *evaluation, const struct figure *figure,
			  const char *status, double value, double limit)
{
	const struct gate *gate = evaluation->gate;

	evaluation->any_failed |= !gate->warns_only && !strcmp(status, "fail");
	evaluation->any_unknown |= !gate->warns_only && !strcmp(status, "unknown");
	return values_append(
		evaluation->results,
		json_pack("{so so ss sb so so ss sb}", "gate", value_of_text(gate->text), "metric",
			  runs_path(figure), "status", status, "proven", false, "value",
			  value_of_real(value), "limit", value_of_real(limit), "relation",
			  relation_signs[gate->relation], "warn_only", gate->warns_only));
}

/* The median of runs would hide an incident that fewer than half of them have. */
static bool counts_incidents(const struct figure *figure)
{
	static const char *const keys[] = { "max_ns",	       "late",	      "late_pct",
					    "unfinished",      "partial",     "cancelled",
					    "malformed_lines", "lost_events", "suspected_loss",
					    "out_of_order",    "damaged" };

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (!strcmp(figure->key, keys[i]))
			return true;
	return figure->group && !strcmp(figure->group, "late_causes");
}

/* That of the worst run where every run must keep the limit, and otherwise the median. */
static double value_to_judge(const struct evaluation *evaluation, const struct figure *figure)
{
	const struct gate *gate = evaluation->gate;
	double worst = runs_median(evaluation->sets.current, figure);

	if (gate->on_base || isnan(worst) || !counts_incidents(figure))
		return worst;

	struct sample sample = runs_sample(evaluation->sets.current, figure);
	bool is_equality = gate->relation == RELATION_EQUAL || gate->relation == RELATION_UNEQUAL;

	worst = sample.items[0];
	for (size_t i = 1; i < sample.count; i++)
		if (!holds(gate->relation, sample.items[i], is_equality ? gate->amount : worst))
			worst = sample.items[i];
	free(sample.items);
	return worst;
}

/* Why a verdict that could be given is unknown all the same, or NULL. The last two may be NULL. */
static json_t *reason_withheld(const struct evaluation *evaluation, bool passes, const json_t *flaw,
			       const json_t *doubt)
{
	const struct gates *gates = evaluation->gates;

	if (passes && flaw && !gates->allow_damaged)
		return value_of_format(
			"%s, so no gate passes; see its warning, or give --allow-damaged",
			json_string_value(flaw));
	if (gates->strict && (flaw || doubt))
		return value_of_format("--strict needs proof, and %s",
				       json_string_value(doubt ? doubt : flaw));
	if (passes && doubt && !evaluation->gate->on_base && !gates->allow_unproven)
		return value_of_format("a pass is not proven, as %s. --allow-unproven accepts it",
				       json_string_value(doubt));
	return NULL;
}

static void judge_figure(struct evaluation *evaluation, const struct figure *figure)
{
	double value = value_to_judge(evaluation, figure),
	       base = runs_median(evaluation->sets.baseline, figure),
	       limit = limit_from(evaluation->gate, base);
	json_t *reason = reason_unknown(evaluation, figure, value, limit), *hint = NULL;
	struct test test = { NAN, false };
	bool past = !holds(evaluation->gate->relation, value, limit);

	if (!reason) {
		json_t *flaw = reason_flawed(&evaluation->sets),
		       *doubt = reason_unproven(evaluation, figure, value, limit);

		test = test_against_limit(evaluation, figure);
		reason = reason_withheld(evaluation, !past || test.may_be_noise, flaw, doubt);
		hint = json_incref(doubt ? doubt : flaw);
		json_decref(flaw);
		json_decref(doubt);
	}

	bool noise = past && test.may_be_noise;
	json_t *result = add_result(evaluation, figure,
				    reason	     ? "unknown"
				    : past && !noise ? "fail"
						     : "pass",
				    value, limit);

	values_set(result, "proven", json_boolean(!reason && !hint));
	values_set(result, "base", value_of_real(base));
	values_set(result, "p_value", value_of_real(test.p));
	values_set(result, "certainty",
		   json_string(certainty_names[runs_certainty(evaluation->sets.current, figure)]));
	if (hint)
		values_set(result, "hint", hint);
	if (reason)
		values_set(result, "reason", reason);
	else if (noise)
		values_add_warning(
			evaluation->figures, "within_noise",
			"the median of %s is past the limit of '%s', but that may be noise (p = %.3f), so the gate passes. More runs would tell",
			values_text(result, "metric", ""), evaluation->gate->text, test.p);
	else if (past)
		blame_add(result, evaluation->gate->on_base ? evaluation->figures : NULL,
			  &evaluation->sets, figure);
}

static void judge_unmatched(struct evaluation *evaluation, const struct figure *figure)
{
	json_t *names = runs_names(&evaluation->sets, figure->subject, NULL), *unused;
	struct strbuf list = { 0 };
	const char *name;

	json_object_foreach(names, name, unused)
		strbuf_list(&list, ", ", "%s", name);
	values_set(
		add_result(evaluation, figure, "unknown", NAN, limit_from(evaluation->gate, NAN)),
		"reason",
		value_of_format("'%s' matches nothing; there %s%s; %s", figure->name,
				list.length ? "are " : "are none", list.text,
				figure->subject == SUBJECT_FRAMES
					? "--frames says what bounds a frame"
					: "--expect-engines lists unused engines too"));
	json_decref(names);
}

static void judge_gate(struct evaluation *evaluation)
{
	const struct metric *metric = &evaluation->gate->metric;
	struct figure figure = { metric->subject, metric->name, metric->engines, metric->group,
				 metric->key };

	if (metric->subject > SUBJECT_CLASS && metric->subject != SUBJECT_FRAMES) {
		judge_figure(evaluation, &figure);
		return;
	}

	json_t *names = runs_names(&evaluation->sets, metric->subject, metric->name), *unused;

	if (!json_object_size(names))
		judge_unmatched(evaluation, &figure);
	json_object_foreach(names, figure.name, unused)
		judge_figure(evaluation, &figure);
	json_decref(names);
}

enum status verdict_reach(json_t *figures, const struct run_sets *sets, const struct gates *gates)
{
	struct evaluation evaluation = { .figures = figures, .sets = *sets, .gates = gates };

	/* A run that was just made has warned of its own damage. */
	if (json_array_get(sets->current, 0) != figures && runs_are_damaged(sets->current))
		values_add_warning(figures, "damaged_current",
				   "a current run comes from a damaged trace. Record it again");
	if (json_array_size(sets->baseline)) {
		comparison_add_warnings(figures, sets);
		changes_add(figures, sets);
		values_set(figures, "base_label",
			   value_of_text(
				   values_text(json_array_get(sets->baseline, 0), "label", NULL)));
	}
	if (json_array_size(sets->baseline) && !gates->count)
		comparison_add(figures, sets);
	if (gates->count)
		evaluation.results = values_set(figures, "gates", json_array());
	for (size_t i = 0; i < gates->count; i++) {
		evaluation.gate = &gates->items[i];
		judge_gate(&evaluation);
	}
	return evaluation.any_failed	? STATUS_GATE_FAILED
	       : evaluation.any_unknown ? STATUS_NO_ANSWER
					: STATUS_DONE;
}
