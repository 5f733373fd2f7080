#include "account/compare/likeness.h"

#include <stdlib.h>

#define SAME_WITHIN_PCT 1

static bool has_absolute_time(const char *range)
{
	return span_ends_with(span_of(range), "--from") || span_ends_with(span_of(range), "--to") ||
	       span_starts_with(span_of(range), "--from --to");
}

/* Where a run has not stored the option, the requests that it leaves out must tell. */
static enum selections compare_option(const struct run *a, const char *of_a, const struct run *b,
				      const char *of_b, enum selections difference)
{
	if (of_a && of_b)
		return strcmp(of_a, of_b) ? difference : SELECTIONS_AGREE;
	if (run_is_whole(a) == run_is_whole(b))
		return run_is_whole(a) ? SELECTIONS_AGREE : SELECTIONS_UNRECORDED;

	const char *of_smaller = run_is_whole(a) ? of_b : of_a;

	if (of_smaller)
		return *of_smaller ? difference : SELECTIONS_AGREE;
	/* Whichever option left them out, the totals lack them. */
	return difference == SELECTIONS_DIFFER_IN_TIME_RANGE ? difference : SELECTIONS_UNRECORDED;
}

/* A time on the trace's clock is not stored, so the share of requests that it leaves must tell. */
static enum selections compare_time_ranges(const struct run *a, const struct run *b)
{
	if (a->time_range && has_absolute_time(a->time_range) &&
	    fabs(figure_value(a->selected_pct) - figure_value(b->selected_pct)) > SAME_WITHIN_PCT)
		return SELECTIONS_DIFFER_IN_TIME_RANGE;
	return compare_option(a, a->time_range, b, b->time_range, SELECTIONS_DIFFER_IN_TIME_RANGE);
}

static enum selections worse_of(enum selections a, enum selections b)
{
	return a > b ? a : b;
}

enum selections runs_compare_selections(const struct run_sets *sets, const struct metric *metric)
{
	const struct run *first = runs_at(sets, 0), *run;
	enum selections worst = SELECTIONS_AGREE;

	for (size_t i = 1; metric->subject != SUBJECT_INPUT && (run = runs_at(sets, i)); i++) {
		worst = worse_of(worst, compare_option(first, first->filters, run, run->filters,
						       SELECTIONS_DIFFER_IN_FILTERS));
		if (metric_is(metric, IS_TOTAL) ||
		    (metric_is(metric, IS_INCIDENT) && metric_field(metric)->type == UNIT_NS))
			worst = worse_of(worst, compare_time_ranges(first, run));
	}
	return worst;
}

const char *runs_mixed_accuracy(const struct run_sets *sets, const char *glob)
{
	const struct run *run;

	for (size_t i = 1; (run = runs_at(sets, i)); i++) {
		FOR_EACH(const struct engine_figures, engine, run->engines) {
			const struct engine_figures *first = NULL;

			for (size_t earlier = 0; !first; earlier++)
				first = run_engine(runs_at(sets, earlier), engine->name);
			if (first->accuracy != engine->accuracy && glob_matches(glob, engine->name))
				return engine->name;
		}
	}
	return NULL;
}

const char *runs_differ_in_accuracy(const struct run_sets *sets, const struct metric *metric)
{
	if (!subject_has_engines(metric->subject) || metric_is(metric, SURVIVES_ACCURACY) ||
	    (metric_is(metric, SURVIVES_IF_EXACT) && !runs_certainty(&sets->current, metric) &&
	     !runs_certainty(&sets->baseline, metric)))
		return NULL;

	char *glob = metric_engine_glob(metric);
	const char *mixed = runs_mixed_accuracy(sets, glob);

	free(glob);
	return mixed;
}

/* Those of the engines that a figure is made from. */
struct side_doubts {
	uint32_t base, now, possible;
};

static struct side_doubts doubts_of(const struct run_sets *sets, const struct metric *metric)
{
	char *glob = metric_engine_glob(metric);
	struct side_doubts doubts = { 0 };
	const struct run *run;

	for (size_t i = 0; (run = runs_at(sets, i)); i++) {
		FOR_EACH(const struct engine_figures, engine, run->engines) {
			if (!glob_matches(glob, engine->name))
				continue;
			*(i < sets->current.count ? &doubts.now : &doubts.base) |= engine->doubts;
			doubts.possible |= engine->possible_doubts;
		}
	}
	free(glob);
	return doubts;
}

bool runs_differ_in_certainty(const struct run_sets *sets, const struct metric *metric)
{
	if (runs_certainty(&sets->current, metric) == runs_certainty(&sets->baseline, metric))
		return false;

	struct side_doubts doubts = doubts_of(sets, metric);
	uint32_t differing = doubts_that_touch(metric_doubts(metric), doubts.now ^ doubts.base);

	/* A doubt that a stored run could not record counts as no difference. */
	return !differing || (differing & ~doubts.possible);
}

bool runs_differ_in_model(const struct run_sets *sets, const struct metric *metric)
{
	struct side_doubts doubts = doubts_of(sets, metric);

	return runs_certainty(&sets->current, metric) &&
	       doubts_that_touch(metric_doubts(metric),
				 (doubts.now ^ doubts.base) & DOUBT_BIT(DOUBT_SIDE_BY_SIDE));
}

bool runs_differ_in_source(const struct run_sets *sets, const char *stream)
{
	const char *first = NULL;
	const struct run *run;

	for (size_t i = 0; (run = runs_at(sets, i)); i++) {
		const struct stream_figures *own =
			list_find(&run->frames.rows, &stream_layout, stream);

		if (!own || !own->source)
			continue;
		if (first && strcmp(first, own->source) != 0)
			return true;
		first = own->source;
	}
	return false;
}

bool runs_differ_in_target(const struct run_sets *sets, const char *stream)
{
	struct metric target =
		metric_at(SUBJECT_FRAMES, stream, offsetof(struct stream_figures, target_ns));
	double now_ns = runs_median(&sets->current, &target),
	       base_ns = runs_median(&sets->baseline, &target);

	return fabs(now_ns - base_ns) > fmin(now_ns, base_ns) / 10;
}

/* `in_counted` is the offset of the figure that stands in for the metric's. */
static void suggest_counted(struct strbuf *text, const struct run *run, enum subject subject,
			    const char *glob, size_t in_counted)
{
	struct metric counted = metric_at(
		subject, glob,
		in_counted + (subject == SUBJECT_ENGINE ? offsetof(struct engine_figures, counted)
							: offsetof(struct class_figures, counted)));
	char *path = metric_path(&counted);
	const struct list *rows = metric_rows(&counted, run);
	bool is_there = false;

	for (size_t i = 0; i < rows->count; i++) {
		const void *row = list_row(rows, metric_layout(&counted), i);

		is_there |= glob_matches(glob, row_name(metric_layout(&counted), row).text) &&
			    field_is_present(counted.steps[0].field, row);
	}
	if (is_there)
		strbuf_addf(text, " The hardware's counters know it exactly: gate on %s.", path);
	free(path);
}

void runs_explain_certainty(struct strbuf *text, const struct run_sets *sets,
			    const struct metric *metric)
{
	struct side_doubts doubts = doubts_of(sets, metric);
	const struct sensitivity *sensitivity = metric_doubts(metric);
	size_t share = offsetof(struct counted_figures, busy_pct);

	doubts_explain(text, doubts_that_touch(sensitivity, doubts.now | doubts.base));
	if (doubts_that_touch(sensitivity, doubts.possible))
		strbuf_addf(text,
			    " A run from an earlier release did not store whether that is so.");
	if (metric->subject == SUBJECT_FRAMES)
		strbuf_addf(
			text,
			" The trace leaves it open whose work ran when, which of it a flip showed, or whether the last frame is stuck.");
	if (metric_is(metric, IS_COUNTED))
		strbuf_addf(
			text,
			" The counters' readings do not cover the window. They need a longer window, a recording that goes on for a moment after it, no lines left out, and in text perf script --header.");
	else if (doubts.now & DOUBT_BIT(DOUBT_SOME_CLIENTS))
		return;
	else if (metric->subject <= SUBJECT_CLASS && sensitivity == &busy_doubts)
		suggest_counted(text, runs_at(sets, 0), metric->subject, metric->name,
				metric_field(metric)->type == UNIT_NS
					? offsetof(struct counted_figures, busy_ns)
					: share);
	else if (metric->subject == SUBJECT_GPU && sensitivity != &frequency_doubts)
		suggest_counted(text, runs_at(sets, 0), SUBJECT_ENGINE, "*", share);
}
