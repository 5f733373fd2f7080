#include "account/compare/verdict.h"

#include <stdlib.h>

#include "account/compare/changes.h"
#include "account/compare/comparison.h"
#include "account/compare/movers.h"
#include "account/compare/reasons.h"

#define SIGNIFICANCE 0.05

struct test {
	double p; /* NaN where no test applies */
	bool may_be_noise;
};

static struct test test_against_limit(const struct evaluation *evaluation,
				      const struct metric *metric)
{
	const struct gate *gate = evaluation->gate;

	if (!gate->on_base || gate->relation == RELATION_EQUAL ||
	    gate->relation == RELATION_UNEQUAL || evaluation->sets.baseline.count < RUNS_FOR_TEST ||
	    evaluation->sets.current.count < RUNS_FOR_TEST)
		return (struct test){ NAN, false };

	struct sample limits = runs_sample(&evaluation->sets.baseline, metric),
		      now = runs_sample(&evaluation->sets.current, metric);

	for (size_t i = 0; i < limits.count; i++)
		limits.items[i] = gate_limit(gate, limits.items[i]);

	bool ceiling = gate_is_ceiling(gate);
	struct sample *high = ceiling ? &now : &limits, *low = ceiling ? &limits : &now;
	struct test test = { .p = sample_p_of_ranking_higher(high, low) };

	test.may_be_noise = test.p >= SIGNIFICANCE && !sample_is_higher_but_for_outliers(high, low);
	free(limits.items);
	free(now.items);
	return test;
}

static struct gate_result *add_result(struct evaluation *evaluation, const struct metric *metric,
				      double value, double limit)
{
	const struct gate *gate = evaluation->gate;

	return LIST_ADD(&evaluation->verdict->gates.rows, struct gate_result,
			.gate = figure_text(gate->text), .metric = metric_path(metric),
			.short_metric = metric_short_path(metric),
			.unit = metric_field(metric)->type, .status = GATE_UNKNOWN,
			.relation = gate->relation, .proven = figure_integer(false),
			.value = figure_real(value), .limit = figure_real(limit),
			.warn_only = figure_integer(gate->warns_only));
}

/* A median would hide an incident that few of the runs have, so for that the worst run counts. */
static double value_to_judge(const struct evaluation *evaluation, const struct metric *metric)
{
	const struct gate *gate = evaluation->gate;
	double worst = runs_median(&evaluation->sets.current, metric);

	if (gate->on_base || isnan(worst) || !metric_is(metric, IS_INCIDENT))
		return worst;

	struct sample sample = runs_sample(&evaluation->sets.current, metric);
	bool is_equality = gate->relation == RELATION_EQUAL || gate->relation == RELATION_UNEQUAL;

	worst = sample.items[0];
	for (size_t i = 1; i < sample.count; i++)
		if (!relation_holds(gate->relation, sample.items[i],
				    is_equality ? gate->amount : worst))
			worst = sample.items[i];
	free(sample.items);
	return worst;
}

static void judge_figure(struct evaluation *evaluation, const struct metric *metric)
{
	const struct run_sets *sets = &evaluation->sets;
	double value = value_to_judge(evaluation, metric),
	       base = runs_median(&sets->baseline, metric),
	       limit = gate_limit(evaluation->gate, base);
	struct gate_result *result = add_result(evaluation, metric, value, limit);

	result->base = figure_real(base);
	result->p_value = figure_unknown();
	result->value.certainty = runs_certainty(&sets->current, metric);
	result->certainty = figure_text(certainty_names[result->value.certainty]);
	result->reason = reason_unknown(evaluation, metric, value, limit);
	if (result->reason)
		return;

	char *flaw = reason_flawed(sets),
	     *doubt = reason_unproven(evaluation, metric, value, limit);
	struct test test = test_against_limit(evaluation, metric);
	bool is_past = !relation_holds(evaluation->gate->relation, value, limit),
	     passes = !is_past || test.may_be_noise;

	result->p_value = figure_real(test.p);
	result->reason = reason_withheld(evaluation, passes, flaw, doubt);
	if (passes && !result->reason && !evaluation->gates->allow_damaged)
		result->reason = reason_hidden(evaluation, metric, limit);
	result->hint = figure_text(doubt ? doubt : flaw);
	free(flaw);
	free(doubt);
	if (result->reason)
		return;
	result->status = passes ? GATE_PASS : GATE_FAIL;
	result->proven = figure_integer(!result->hint);
	if (!passes)
		movers_add(result, evaluation->gate->on_base ? &evaluation->verdict->changes : NULL,
			   sets, metric);
	else if (is_past)
		run_warn(
			evaluation->run, WARNING_WITHIN_NOISE,
			"the median of %s is past the limit of '%s', but that may be noise (p = %.3f), so the gate passes. More runs would tell",
			result->metric, evaluation->gate->text, test.p);
}

static void judge_unmatched(struct evaluation *evaluation, const struct metric *metric)
{
	struct metric all = *metric;
	struct strbuf list = { 0 };

	if (metric->subject == SUBJECT_KERNEL) {
		add_result(evaluation, metric, NAN, gate_limit(evaluation->gate, NAN))
			->reason = figure_textf(
			"'%s' matches no kernel; --report=kernels lists those of a profile, and *TEXT* matches a part of a name",
			metric->name);
		return;
	}
	all.name = "*";

	struct names names = runs_names(&evaluation->sets, &all);

	FOR_EACH(char *, name, names)
		strbuf_list(&list, ", ", "%s", *name);
	add_result(evaluation, metric, NAN, gate_limit(evaluation->gate, NAN))->reason =
		figure_textf("'%s' matches nothing; there %s%s; %s", metric->name,
			     list.length ? "are " : "are none", list.text,
			     metric->report
				     ? "--top lists more rows, and a stored run needs that --report"
			     : metric->subject == SUBJECT_FRAMES
				     ? "--frames says what bounds a frame"
				     : "--expect-engines lists unused engines too");
	names_release(&names);
}

static bool has_glob(const struct metric *metric)
{
	uint64_t number;

	if (metric->report)
		return metric->name && !span_to_number(span_of(metric->name), 10, &number);
	return metric->subject == SUBJECT_KERNEL ||
	       (metric->subject <= SUBJECT_FRAMES && !subject_has_comm(metric->subject));
}

static void judge_gate(struct evaluation *evaluation)
{
	struct metric metric = evaluation->gate->metric;

	if (!has_glob(&metric)) {
		judge_figure(evaluation, &metric);
		return;
	}

	struct names names = runs_names(&evaluation->sets, &metric);

	if (!names.count)
		judge_unmatched(evaluation, &metric);
	FOR_EACH(char *, name, names) {
		metric.name = *name;
		judge_figure(evaluation, &metric);
	}
	names_release(&names);
}

static enum status status_of(const struct verdict *verdict)
{
	enum status status = STATUS_DONE;

	FOR_EACH(const struct gate_result, result, verdict->gates) {
		if (result->status == GATE_FAIL && !result->warn_only.integer)
			return STATUS_GATE_FAILED;
		if (result->status == GATE_UNKNOWN && !result->warn_only.integer)
			status = STATUS_NO_ANSWER;
	}
	return status;
}

enum status verdict_reach(struct verdict *verdict, struct run_sets *sets, const struct gates *gates,
			  bool are_stored)
{
	struct evaluation evaluation = { verdict, &sets->current.items[sets->current.count - 1],
					 *sets, gates, NULL };

	/* A run that was just made has warned of its own damage. */
	if (are_stored && runs_are_damaged(&sets->current))
		run_warn(evaluation.run, WARNING_DAMAGED_CURRENT,
			 "a current run comes from a damaged trace. Record it again");
	if (sets->baseline.count) {
		comparison_add_warnings(evaluation.run, sets);
		changes_find(&verdict->changes, sets);
		verdict->changes.base_label = figure_text(sets->baseline.items[0].label);
	}
	if (sets->baseline.count && !gates->count)
		comparison_add(&verdict->changes, sets);
	for (size_t i = 0; i < gates->count; i++) {
		evaluation.gate = &gates->items[i];
		judge_gate(&evaluation);
	}
	return status_of(verdict);
}
