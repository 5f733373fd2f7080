#include "account/compare/comparison.h"

#include <math.h>
#include <stdlib.h>

#include "base/strbuf.h"

#define OTHER_WORK_FROM_PCT 10
#define OTHER_FREQUENCY_FROM_PCT 5

static json_t *spread_of(struct sample *sample)
{
	return sample_is_whole(sample) && sample->count > 1
		       ? value_of_real(sample_spread_pct(sample))
		       : json_null();
}

static double change_pct(double base, double now)
{
	return now == base ? 0 : 100 * (now - base) / base;
}

static void add_row(json_t *rows, const struct run_sets *sets, const struct figure *figure)
{
	struct sample base = runs_sample(sets->baseline, figure),
		      now = runs_sample(sets->current, figure);
	double base_median = runs_median(sets->baseline, figure),
	       now_median = runs_median(sets->current, figure);

	if (!isnan(base_median) || !isnan(now_median))
		values_append(rows,
			      json_pack("{so so so so so so so ss ss}", "metric", runs_path(figure),
					"base", value_of_real(base_median), "now",
					value_of_real(now_median), "change_pct",
					value_of_real(change_pct(base_median, now_median)),
					"base_spread_pct", spread_of(&base), "now_spread_pct",
					spread_of(&now), "p_value",
					value_of_real(sample_two_sided_p(&base, &now)),
					"base_certainty",
					certainty_names[runs_certainty(sets->baseline, figure)],
					"certainty",
					certainty_names[runs_certainty(sets->current, figure)]));
	free(base.items);
	free(now.items);
}

void comparison_add(json_t *figures, const struct run_sets *sets)
{
	static const char *const keys[][2] = {
		{ NULL, "requests" },	   { NULL, "busy_pct" },     { "queued", "mean_ns" },
		{ "runnable", "mean_ns" }, { "execute", "mean_ns" }, { "latency", "mean_ns" },
		{ "latency", "p99_ns" },
	};
	static const char *const frame_keys[][2] = { { NULL, "fps" },
						     { NULL, "low_1pct_fps" },
						     { NULL, "late_pct" },
						     { "time", "p99_ns" },
						     { "gpu", "mean_ns" } };
	json_t *rows = values_set(figures, "comparison", json_array()),
	       *names = runs_names(sets, SUBJECT_ENGINE, NULL), *unused;
	const char *name;

	add_row(rows, sets, &(struct figure){ .subject = SUBJECT_WINDOW, .key = "duration_ns" });
	add_row(rows, sets, &(struct figure){ .subject = SUBJECT_GPU, .key = "busy_pct" });
	add_row(rows, sets, &(struct figure){ .subject = SUBJECT_GPU, .key = "mean_busy_mhz" });
	json_object_foreach(names, name, unused)
		for (size_t i = 0; i < COUNT_OF(keys); i++)
			add_row(rows, sets,
				&(struct figure){ SUBJECT_ENGINE, name, NULL, keys[i][0],
						  keys[i][1] });
	json_decref(names);
	names = runs_names(sets, SUBJECT_FRAMES, NULL);
	json_object_foreach(names, name, unused)
		for (size_t i = 0; i < COUNT_OF(frame_keys); i++)
			add_row(rows, sets,
				&(struct figure){ SUBJECT_FRAMES, name, NULL, frame_keys[i][0],
						  frame_keys[i][1] });
	json_decref(names);
}

static void warn_of_request_counts(json_t *figures, const struct run_sets *sets)
{
	json_t *names = runs_names(sets, SUBJECT_ENGINE, NULL), *unused;
	struct strbuf differences = { 0 };
	const char *name;

	json_object_foreach(names, name, unused) {
		struct figure requests = { .subject = SUBJECT_ENGINE,
					   .name = name,
					   .key = "requests" };
		double base = fmax(runs_median(sets->baseline, &requests), 0),
		       now = fmax(runs_median(sets->current, &requests), 0);

		if (fabs(now - base) > base * OTHER_WORK_FROM_PCT / 100)
			strbuf_list(&differences, ", ", "%s from %.0f to %.0f", name, base, now);
	}
	if (differences.length)
		values_add_warning(
			figures, "different_work",
			"the runs may have done different work, as the request counts differ: %s",
			differences.text);
	json_decref(names);
}

/* Lists once each text that any of the runs has at a key, by itself or in an array. */
static struct strbuf list_texts(const json_t *runs, const char *group, const char *key)
{
	json_t *texts = json_object(), *run, *member;
	struct strbuf list = { 0 };
	const char *text;
	size_t i, j;

	json_array_foreach(runs, i, run) {
		json_t *value = json_object_get(group ? json_object_get(run, group) : run, key);

		if (json_is_string(value))
			values_set(texts, json_string_value(value), json_true());
		json_array_foreach(value, j, member)
			if (json_is_string(member))
				values_set(texts, json_string_value(member), json_true());
	}
	texts = values_sorted_by_key(texts);
	json_object_foreach(texts, text, member)
		strbuf_list(&list, " and ", "%s", *text ? text : "none");
	json_decref(texts);
	return list;
}

static void warn_of_circumstances(json_t *figures, const struct run_sets *sets)
{
	static const struct {
		const char *group, *key, *code, *noun;
	} kinds[] = {
		{ "machine", "kernel", "different_kernel", "kernel" },
		{ "machine", "devices", "different_device", "device" },
		{ NULL, "filters", "different_filters", "filters" },
		{ NULL, "time_range", "different_time_range", "time range" },
	};

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		struct strbuf base = list_texts(sets->baseline, kinds[i].group, kinds[i].key),
			      now = list_texts(sets->current, kinds[i].group, kinds[i].key);

		if (base.length && now.length && strcmp(base.text, now.text) != 0)
			values_add_warning(
				figures, kinds[i].code,
				"the runs differ in their %s, which alone may change the figures: the baseline has %s, and this side has %s",
				kinds[i].noun, base.text, now.text);
	}
}

void comparison_add_warnings(json_t *figures, const struct run_sets *sets)
{
	struct figure frequency = { .subject = SUBJECT_GPU, .key = "mean_busy_mhz" };
	double base_mhz = runs_median(sets->baseline, &frequency),
	       now_mhz = runs_median(sets->current, &frequency);
	const char *mixed = runs_mixed_accuracy(sets, NULL);

	warn_of_circumstances(figures, sets);
	warn_of_request_counts(figures, sets);
	if (fabs(change_pct(base_mhz, now_mhz)) > OTHER_FREQUENCY_FROM_PCT)
		values_add_warning(
			figures, "different_frequency",
			"the GPU's mean frequency went from %.0f to %.0f MHz, which alone changes every time. Pin it for both sides",
			base_mhz, now_mhz);
	if (mixed)
		values_add_warning(
			figures, "different_accuracy",
			"the runs differ in the accuracy of %s, so most of their figures mean different things. Record both sides with the same events",
			mixed);
	if (runs_are_damaged(sets->baseline))
		values_add_warning(figures, "damaged_baseline",
				   "a baseline comes from a damaged trace. Record it again");
}
