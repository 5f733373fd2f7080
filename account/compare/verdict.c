#include "account/compare/verdict.h"

#include <stdlib.h>

#include "account/compare/changes.h"
#include "account/compare/comparison.h"
#include "account/compare/likeness.h"
#include "account/compare/movers.h"

#define SIGNIFICANCE 0.05

/* A maximum is noisy, but not by this factor. */
#define OUTLIER_FACTOR 2

struct evaluation {
	struct verdict *verdict;
	struct run *run; /* that gets the warnings */
	struct run_sets sets;
	const struct gates *gates;
	const struct gate *gate;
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

static bool is_ceiling(const struct gate *gate)
{
	return gate->metric.worst > 0;
}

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
		limits.items[i] = limit_from(gate, limits.items[i]);

	bool ceiling = is_ceiling(gate);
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
					  const struct metric *metric)
{
	struct run_sets sets = evaluation->sets;

	if (!evaluation->gate->on_base)
		sets.baseline.count = 0;
	return runs_compare_selections(&sets, metric);
}

/* Why the figure does not prove the verdict, or NULL if it does. */
static char *reason_unproven(const struct evaluation *evaluation, const struct metric *metric,
			     double value, double limit)
{
	static const char *const kinds[] = { NULL, "an upper bound", "a lower bound",
					     "an estimate" };
	const struct run_sets *sets = &evaluation->sets;
	enum certainty certainty = runs_certainty(&sets->current, metric);
	struct strbuf text = { 0 };

	if (evaluation->gate->on_base)
		certainty |= runs_certainty(&sets->baseline, metric);
	if (decides(evaluation->gate, certainty, value, limit))
		return compare_selections(evaluation, metric) == SELECTIONS_AGREE
			       ? NULL
			       : figure_text(
					 "the runs leave requests out, and not all of them say which; record the baseline again");
	strbuf_addf(&text, "the figure is %s.", kinds[certainty]);
	runs_explain_certainty(&text, sets, metric);
	/* Like every other reason, it ends without a full stop. */
	return figure_textf("%.*s", (int)text.length - 1, text.text);
}

static const char *find_flaw(const struct runs *runs)
{
	FOR_EACH(const struct run, run, *runs)
		if (run_flaw(run))
			return run_flaw(run);
	return NULL;
}

static char *reason_flawed(const struct run_sets *sets)
{
	if (find_flaw(&sets->current))
		return figure_textf("the trace %s", find_flaw(&sets->current));
	if (find_flaw(&sets->baseline))
		return figure_textf("the baseline's trace %s", find_flaw(&sets->baseline));
	return NULL;
}

static bool is_partly_unrecorded(const struct runs *runs)
{
	FOR_EACH(const struct run, run, *runs)
		if (figure_value(run->window.unrecorded_ns) >
		    figure_value(run->window.duration_ns) / 100)
			return true;
	return false;
}

/* `whose` starts the sentence. */
static char *reason_in_runs(const struct runs *runs, const struct gates *gates, const char *whose)
{
	if (!gates->allow_damaged && runs_are_damaged(runs))
		return figure_textf("%s trace is damaged; record it again, or give --allow-damaged",
				    whose);
	if (!gates->allow_damaged && is_partly_unrecorded(runs))
		return figure_textf(
			"%s trace was not being recorded for all of the time from --from to --to; narrow them, or give --allow-damaged",
			whose);
	return NULL;
}

static char *reason_in_engines(const struct evaluation *evaluation, const struct metric *metric)
{
	if (metric->subject == SUBJECT_ENGINE &&
	    !runs_have_engine(&evaluation->sets.current, metric->name))
		return figure_textf(
			"only the baseline has %s; if it may be unused, name it in --expect-engines",
			metric->name);
	if (metric->subject == SUBJECT_FRAMES &&
	    runs_differ_in_source(&evaluation->sets, metric->name))
		return figure_text(
			"the runs differ in what bounds their frames; give all the same --frames");
	if (evaluation->gate->on_base && metric_is(metric, NEEDS_SAME_TARGET) &&
	    runs_differ_in_target(&evaluation->sets, metric->name))
		return figure_text(
			"the runs' targets are over a tenth apart, so their late frames do not compare; give both the same --frame-target, or gate on the frames' time");

	const char *mixed = runs_differ_in_accuracy(&evaluation->sets, metric);

	return mixed ? figure_textf(
			       "the runs differ in the accuracy of %s; record all with the same kernel options and events",
			       mixed)
		     : NULL;
}

/* The rows of most reports stand for clients or engines, whose order may change from run to run. */
static bool names_other_rows(const struct evaluation *evaluation, const struct metric *metric)
{
	const struct layout *layout = metric_layout(metric);
	struct strbuf first = { 0 };
	const struct run *run;
	uint64_t number;

	if (!metric->report || !metric->name || metric_is(metric, IS_INCIDENT) ||
	    !span_to_number(span_of(metric->name), 10, &number))
		return false;
	for (size_t i = 0; (run = runs_at(&evaluation->sets, i)) &&
			   (evaluation->gate->on_base || i < evaluation->sets.current.count);
	     i++) {
		const struct list *rows = metric_rows(metric, run);
		struct strbuf name = { 0 };

		if (rows && number < rows->count)
			name = row_name(layout, list_row(rows, layout, number));
		if (!i)
			first = name;
		else if (name.length && strcmp(first.text, name.text) != 0)
			return true;
	}
	return false;
}

/* Why the gate cannot be judged, or NULL if it can. */
static char *reason_unknown(const struct evaluation *evaluation, const struct metric *metric,
			    double value, double limit)
{
	const struct run_sets *sets = &evaluation->sets;
	enum certainty certainty = runs_certainty(&sets->current, metric),
		       base_certainty = runs_certainty(&sets->baseline, metric);
	char *reason;

	if ((reason = reason_in_runs(&sets->current, evaluation->gates, "the")) ||
	    (reason = reason_in_runs(&sets->baseline, evaluation->gates, "the baseline's")) ||
	    (reason = reason_in_engines(evaluation, metric)))
		return reason;
	if (compare_selections(evaluation, metric) == SELECTIONS_DIFFER_IN_FILTERS)
		return figure_text(
			"the runs differ in their filters; give all the same --engine, --comm, --pid and -i");
	if (compare_selections(evaluation, metric) == SELECTIONS_DIFFER_IN_TIME_RANGE)
		return figure_text(
			"the runs cover different parts of their traces, so a total, a count or a maximum does not compare; give all the same --from and --to, or gate on a mean or a share");
	if (names_other_rows(evaluation, metric))
		return figure_text(
			"the row of that number is another in each run; choose it by its name");
	if (isnan(value) && metric->subject == SUBJECT_PROCESS)
		return figure_text(
			"no process of that name has the figure; pids are in perf.data, and in text only with perf script -F +pid or the tgid column");
	if (isnan(value) && metric->subject == SUBJECT_KERNEL)
		return figure_text(
			"a current run lacks that kernel; narrow the glob, or gate on gpu.busy_ns");
	if (isnan(value) && metric_is(metric, IS_COUNTED))
		return figure_text(
			"the recording has no busy counter for it; --trace reads those that the driver has, unless it records with trace-cmd");
	if (isnan(value) && metric->report)
		return figure_text(
			"the figure is null, or the report is missing or has no such row; --json shows its rows, which also go by their number from 0");
	if (isnan(value))
		return figure_text(
			"the figure is missing or null, as this trace cannot tell it; --json shows what it can");
	if (!isfinite(limit))
		return figure_text("the baseline lacks the figure; record a new baseline");
	if (!isnan(runs_median(&sets->baseline, metric)) && runs_differ_in_certainty(sets, metric))
		return figure_textf(
			"the figure's certainty is %s now and %s in the baseline, so the two do not compare; record the baseline again, with the same events",
			certainty_names[certainty], certainty_names[base_certainty]);
	if (evaluation->gate->on_base && runs_differ_in_model(sets, metric))
		return figure_text(
			"jobs ran side by side on one side only, so the two estimates do not compare; record the baseline again, or gate on latency or the engine's busy time");
	return NULL;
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
		if (!holds(gate->relation, sample.items[i], is_equality ? gate->amount : worst))
			worst = sample.items[i];
	free(sample.items);
	return worst;
}

/*
 * No stage counts a request that is in flight at the end. By as much as it is older than the
 * longest latency, a stage's maximum may be larger than it seems.
 */
static char *reason_in_flight(const struct evaluation *evaluation, const struct metric *metric,
			      double limit)
{
	bool is_of_engine = metric->subject == SUBJECT_ENGINE && metric->step_count == 2;

	if (!(is_of_engine || metric->report == &slowest_report) ||
	    !metric_is(metric, IS_INCIDENT) || !is_ceiling(evaluation->gate))
		return NULL;
	FOR_EACH(const struct run, run, evaluation->sets.current) {
		FOR_EACH(const struct engine_figures, engine, run->engines) {
			double age_ns = figure_value(engine->in_flight_ns),
			       seen_ns = figure_value(engine->stages[STAGE_LATENCY].max_ns),
			       excess_ns = age_ns - fmax(seen_ns, 0);

			if (is_of_engine)
				seen_ns = figure_value(metric_figure(metric, run));
			if ((!is_of_engine || !strcmp(engine->name, metric->name)) &&
			    excess_ns > 0 &&
			    !holds(evaluation->gate->relation, fmax(seen_ns, 0) + excess_ns, limit))
				return figure_textf(
					"a request had been in flight for %s when the window ended, and no maximum includes it",
					units_duration(age_ns).text);
		}
	}
	return NULL;
}

/* A ranking by the figure has its worst row first. Otherwise that row may have been cut off. */
static char *reason_in_top(const struct evaluation *evaluation, const struct metric *metric)
{
	const char *glob = evaluation->gate->metric.name;

	if (!metric->report || !glob || !strpbrk(glob, "*?[") ||
	    (metric_is(metric, IS_INCIDENT) && is_ceiling(evaluation->gate)))
		return NULL;
	FOR_EACH(const struct run, run, evaluation->sets.current)
		if (!metric->report->is_whole &&
		    !((double)metric_rows(metric, run)->count < figure_value(run->top)))
			return figure_text(
				"the report may have more rows than --top keeps; raise that");
	return NULL;
}

static double largest_in(const struct runs *runs, const struct metric *metric)
{
	double largest = NAN;

	FOR_EACH(const struct run, run, *runs)
		largest = fmax(largest, figure_value(metric_figure(metric, run)));
	return largest;
}

/* Against a baseline the medians are judged, which would hide a stall in few of the runs. */
static char *reason_in_worst_run(const struct evaluation *evaluation, const struct metric *metric)
{
	const struct gate *gate = evaluation->gate;
	double worst_ns = largest_in(&evaluation->sets.current, metric);

	if (!gate->on_base || !is_ceiling(gate) || !metric_is(metric, IS_INCIDENT) ||
	    metric_field(metric)->type != UNIT_NS ||
	    !(worst_ns >
	      OUTLIER_FACTOR * limit_from(gate, largest_in(&evaluation->sets.baseline, metric))))
		return NULL;
	return figure_textf("one run reaches %s, which is far beyond every run of the baseline",
			    units_duration(worst_ns).text);
}

/* Why a figure that keeps its limit does not show that the runs did, or NULL. */
static char *reason_hidden(const struct evaluation *evaluation, const struct metric *metric,
			   double limit)
{
	char *reason = reason_in_flight(evaluation, metric, limit);

	if (!reason)
		reason = reason_in_top(evaluation, metric);
	return reason ? reason : reason_in_worst_run(evaluation, metric);
}

/* Why a verdict that could be given is unknown all the same, or NULL. The last two may be NULL. */
static char *reason_withheld(const struct evaluation *evaluation, bool passes, const char *flaw,
			     const char *doubt)
{
	const struct gates *gates = evaluation->gates;

	if (passes && flaw && !gates->allow_damaged)
		return figure_textf(
			"%s, so no gate passes; see its warning, or give --allow-damaged", flaw);
	if (gates->strict && (flaw || doubt))
		return figure_textf("--strict needs proof, and %s", doubt ? doubt : flaw);
	if (passes && doubt && !evaluation->gate->on_base && !gates->allow_unproven)
		return figure_textf("a pass is not proven, as %s. --allow-unproven accepts it",
				    doubt);
	return NULL;
}

static void judge_figure(struct evaluation *evaluation, const struct metric *metric)
{
	const struct run_sets *sets = &evaluation->sets;
	double value = value_to_judge(evaluation, metric),
	       base = runs_median(&sets->baseline, metric),
	       limit = limit_from(evaluation->gate, base);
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
	bool is_past = !holds(evaluation->gate->relation, value, limit),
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
		add_result(evaluation, metric, NAN, limit_from(evaluation->gate, NAN))
			->reason = figure_textf(
			"'%s' matches no kernel; --report=kernels lists those of a profile, and *TEXT* matches a part of a name",
			metric->name);
		return;
	}
	all.name = "*";

	struct names names = runs_names(&evaluation->sets, &all);

	FOR_EACH(char *, name, names)
		strbuf_list(&list, ", ", "%s", *name);
	add_result(evaluation, metric, NAN, limit_from(evaluation->gate, NAN))->reason =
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
