#include "account/compare/reasons.h"

#include "account/compare/likeness.h"

/* A maximum is noisy, but not by this factor. */
#define OUTLIER_FACTOR 2

/* Whether every value that a figure of this certainty may truly have gives the same verdict. */
static bool decides(const struct gate *gate, enum certainty certainty, double value, double limit)
{
	/* A limit that comes from a bound is no surer than the figure. */
	if (certainty == CERTAINTY_EXACT || certainty == CERTAINTY_ESTIMATE || gate->on_base)
		return certainty == CERTAINTY_EXACT;

	bool upper = certainty == CERTAINTY_AT_MOST;

	if (relation_holds(RELATION_EQUAL, value, limit))
		return relation_holds(gate->relation, value, limit) ==
		       relation_holds(gate->relation, upper ? -INFINITY : INFINITY, limit);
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

char *reason_unproven(const struct evaluation *evaluation, const struct metric *metric,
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

char *reason_flawed(const struct run_sets *sets)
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

char *reason_unknown(const struct evaluation *evaluation, const struct metric *metric, double value,
		     double limit)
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

/*
 * No stage counts a request that is in flight at the end. By as much as it is older than the
 * longest latency, a stage's maximum may be larger than it seems.
 */
static char *reason_in_flight(const struct evaluation *evaluation, const struct metric *metric,
			      double limit)
{
	bool is_of_engine = metric->subject == SUBJECT_ENGINE && metric->step_count == 2;

	if (!(is_of_engine || metric->report == &slowest_report) ||
	    !metric_is(metric, IS_INCIDENT) || !gate_is_ceiling(evaluation->gate))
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
			    !relation_holds(evaluation->gate->relation,
					    fmax(seen_ns, 0) + excess_ns, limit))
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
	    (metric_is(metric, IS_INCIDENT) && gate_is_ceiling(evaluation->gate)))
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

	if (!gate->on_base || !gate_is_ceiling(gate) || !metric_is(metric, IS_INCIDENT) ||
	    metric_field(metric)->type != UNIT_NS ||
	    !(worst_ns >
	      OUTLIER_FACTOR * gate_limit(gate, largest_in(&evaluation->sets.baseline, metric))))
		return NULL;
	return figure_textf("one run reaches %s, which is far beyond every run of the baseline",
			    units_duration(worst_ns).text);
}

char *reason_hidden(const struct evaluation *evaluation, const struct metric *metric, double limit)
{
	char *reason = reason_in_flight(evaluation, metric, limit);

	if (!reason)
		reason = reason_in_top(evaluation, metric);
	return reason ? reason : reason_in_worst_run(evaluation, metric);
}

char *reason_withheld(const struct evaluation *evaluation, bool passes, const char *flaw,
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
