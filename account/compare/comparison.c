#include "account/compare/comparison.h"

#include <stdlib.h>

#include "account/compare/likeness.h"

#define OTHER_WORK_FROM_PCT 10
#define OTHER_FREQUENCY_FROM_PCT 5

static struct figure spread_of(struct sample *sample)
{
	return sample_is_whole(sample) && sample->count > 1 ? figure_real(sample_spread_pct(sample))
							    : figure_unknown();
}

static double change_pct(double base, double now)
{
	return now == base ? 0 : 100 * (now - base) / base;
}

static void add_row(struct changes *changes, const struct run_sets *sets,
		    const struct metric *metric)
{
	double base_median = runs_median(&sets->baseline, metric),
	       now_median = runs_median(&sets->current, metric);

	if (isnan(base_median) && isnan(now_median))
		return;

	struct sample base = runs_sample(&sets->baseline, metric),
		      now = runs_sample(&sets->current, metric);
	struct compared row = { .metric = metric_path(metric),
				.unit = metric_field(metric)->type,
				.base = figure_real(base_median),
				.now = figure_real(now_median),
				.change_pct = figure_real(change_pct(base_median, now_median)),
				.base_spread_pct = spread_of(&base),
				.now_spread_pct = spread_of(&now),
				.p_value = figure_real(sample_two_sided_p(&base, &now)) };

	row.base.certainty = runs_certainty(&sets->baseline, metric);
	row.now.certainty = runs_certainty(&sets->current, metric);
	ARRAY_PUSH(changes->comparison) = row;
	free(base.items);
	free(now.items);
}

static void add_rows(struct changes *changes, const struct run_sets *sets, enum subject subject,
		     const char *name)
{
	for (struct metric metric = { .subject = subject, .name = name };
	     metric_next_compared(&metric);)
		if (metric_is(&metric, IS_IN_COMPARISON | COMPARES_MEAN | COMPARES_P99))
			add_row(changes, sets, &metric);
}

static void add_rows_of_each(struct changes *changes, const struct run_sets *sets,
			     enum subject subject)
{
	struct names names = runs_names(sets, &(struct metric){ subject, .name = "*" });

	FOR_EACH(char *, name, names)
		add_rows(changes, sets, subject, *name);
	names_release(&names);
}

void comparison_add(struct changes *changes, const struct run_sets *sets)
{
	changes->comparison.is_present = true;
	add_rows(changes, sets, SUBJECT_WINDOW, NULL);
	add_rows(changes, sets, SUBJECT_GPU, NULL);
	add_rows_of_each(changes, sets, SUBJECT_ENGINE);
	add_rows_of_each(changes, sets, SUBJECT_FRAMES);
}

static void warn_of_request_counts(struct run *run, const struct run_sets *sets)
{
	struct names names = runs_names(sets, &(struct metric){ SUBJECT_ENGINE, .name = "*" });
	struct strbuf differences = { 0 };

	FOR_EACH(char *, name, names) {
		struct metric requests = ENGINE_METRIC(*name, requests);
		double base = fmax(runs_median(&sets->baseline, &requests), 0),
		       now = fmax(runs_median(&sets->current, &requests), 0);

		if (fabs(now - base) > base * OTHER_WORK_FROM_PCT / 100)
			strbuf_list(&differences, ", ", "%s from %.0f to %.0f", *name, base, now);
	}
	if (differences.length)
		run_warn(run, WARNING_DIFFERENT_WORK,
			 "the runs may have done different work, as the request counts differ: %s",
			 differences.text);
	names_release(&names);
}

/* Lists once each text that any of the runs has at an offset, by itself or in a list. */
static struct strbuf list_texts(const struct runs *runs, size_t offset, bool is_list)
{
	LIST(char *) texts = { 0 };
	struct strbuf list = { 0 };

	FOR_EACH(const struct run, run, *runs) {
		const void *member = (const char *)run + offset;
		char *const *own = is_list ? ((const struct list *)member)->items : member;

		for (size_t i = 0; i < (is_list ? ((const struct list *)member)->count : 1); i++)
			if (own[i])
				ARRAY_PUSH(texts) = own[i];
	}
	list_sort(&texts.rows, &text_layout, 0);
	for (size_t i = 0; i < texts.count; i++)
		if (!i || strcmp(texts.items[i], texts.items[i - 1]) != 0)
			strbuf_list(&list, " and ", "%s",
				    *texts.items[i] ? texts.items[i] : "none");
	free(texts.items);
	return list;
}

static void warn_of_circumstances(struct run *run, const struct run_sets *sets)
{
	static const struct {
		size_t offset;
		enum warning warning;
		const char *noun;
	} kinds[] = {
		{ offsetof(struct run, machine.kernel), WARNING_DIFFERENT_KERNEL, "kernel" },
		{ offsetof(struct run, machine.devices), WARNING_DIFFERENT_DEVICE, "device" },
		{ offsetof(struct run, filters), WARNING_DIFFERENT_FILTERS, "filters" },
		{ offsetof(struct run, time_range), WARNING_DIFFERENT_TIME_RANGE, "time range" },
	};

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		bool is_list = kinds[i].warning == WARNING_DIFFERENT_DEVICE;
		struct strbuf base = list_texts(&sets->baseline, kinds[i].offset, is_list),
			      now = list_texts(&sets->current, kinds[i].offset, is_list);

		if (base.length && now.length && strcmp(base.text, now.text) != 0)
			run_warn(
				run, kinds[i].warning,
				"the runs differ in their %s, which alone may change the figures: the baseline has %s, and this side has %s",
				kinds[i].noun, base.text, now.text);
	}
}

void comparison_add_warnings(struct run *run, const struct run_sets *sets)
{
	struct metric frequency = GPU_METRIC(mean_busy_mhz);
	double base_mhz = runs_median(&sets->baseline, &frequency),
	       now_mhz = runs_median(&sets->current, &frequency);
	const char *mixed = runs_mixed_accuracy(sets, NULL);

	warn_of_circumstances(run, sets);
	warn_of_request_counts(run, sets);
	if (fabs(change_pct(base_mhz, now_mhz)) > OTHER_FREQUENCY_FROM_PCT)
		run_warn(
			run, WARNING_DIFFERENT_FREQUENCY,
			"the GPU's mean frequency went from %.0f to %.0f MHz, which alone changes every time. Pin it for both sides",
			base_mhz, now_mhz);
	if (mixed)
		run_warn(
			run, WARNING_DIFFERENT_ACCURACY,
			"the runs differ in the accuracy of %s, so most of their figures mean different things. Record both sides with the same events",
			mixed);
	if (runs_are_damaged(&sets->baseline))
		run_warn(run, WARNING_DAMAGED_BASELINE,
			 "a baseline comes from a damaged trace. Record it again");
}
