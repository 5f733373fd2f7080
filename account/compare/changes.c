#include "account/compare/changes.h"

#include <math.h>
#include <stdlib.h>

#include "account/cause/tally.h"
#include "account/compare/selections.h"
#include "account/compare/series.h"
#include "base/strbuf.h"

/* Stricter than a gate's, as dozens of figures are tested at once. */
#define SIGNIFICANCE_AMONG_MANY 0.005
#define LEAST_TESTED_PCT 1
#define LEAST_UNTESTED_PCT 5
#define FAR_PCT 25 /* from here, one odd run does not hide a cause; effects swing more */

/* A cause that moves less than this share of all busy time does not explain much. */
#define LEAST_CAUSE_PCT 1

enum role {
	ROLE_EFFECT,
	ROLE_BETWEEN, /* it tells who, or how */
	ROLE_CAUSE,
};

struct finder {
	const struct run_sets *sets;
	json_t *rows;
	uint64_t unchanged, incomparable;
	double busy_ns; /* of the baseline's engines together */
	double speed;	/* of now, over the baseline's, by the frequency */
};

struct candidate {
	json_t *metric, *what;
	const char *engine; /* NULL if it is about all */
	struct sample base, now;
	enum certainty certainty;
	enum role role;
	double moved_ns; /* of a cause: the busy time that it accounts for */
	bool zero_is_absence;
};

/* Small figures swing by large shares. */
static double least_difference(const char *metric)
{
	struct span name = span_of(metric);

	return span_ends_with(name, "_ns") ? NS_PER_US : span_ends_with(name, "_pct") ? 0.5 : 1.5;
}

/* Few runs cannot reach that significance, so it also counts if the sides lie apart. */
static bool stands_out(struct candidate *candidate, double base, double now, double p)
{
	struct sample *low = now > base ? &candidate->base : &candidate->now,
		      *high = now > base ? &candidate->now : &candidate->base;
	double least = fmax(least_difference(json_string_value(candidate->metric)),
			    base * (isnan(p) ? LEAST_UNTESTED_PCT : LEAST_TESTED_PCT) / 100);

	/* Finding the medians has sorted them. */
	return fabs(now - base) >= least &&
	       (low->items[low->count - 1] < high->items[0] || p < SIGNIFICANCE_AMONG_MANY ||
		(!isnan(p) && candidate->role == ROLE_CAUSE &&
		 fabs(now - base) > base * FAR_PCT / 100 &&
		 sample_is_higher_but_for_outliers(high, low)));
}

/* Takes what the candidate holds. */
static void offer(struct finder *finder, struct candidate candidate)
{
	bool is_whole = sample_is_whole(&candidate.base) && sample_is_whole(&candidate.now);
	double base = is_whole ? sample_median(&candidate.base) : 0,
	       now = is_whole ? sample_median(&candidate.now) : 0,
	       p = sample_two_sided_p(&candidate.base, &candidate.now);
	bool is_cause = candidate.role == ROLE_CAUSE &&
			candidate.moved_ns > finder->busy_ns * LEAST_CAUSE_PCT / 100;

	if (is_whole && stands_out(&candidate, base, now, p))
		values_add_row(
			finder->rows, "{sO so so so so sO so ss sb so}", "metric", candidate.metric,
			"base", value_if(base || !candidate.zero_is_absence, value_of_real(base)),
			"value", value_if(now || !candidate.zero_is_absence, value_of_real(now)),
			"change_pct", value_of_real(100 * (now - base) / base), "p_value",
			value_of_real(p), "what", candidate.what, "engine",
			value_of_text(candidate.engine), "certainty",
			certainty_names[candidate.certainty], "is_cause", is_cause, "rank",
			/* The role, and then a fraction. */
			json_real(is_cause ? ROLE_CAUSE +
						     candidate.moved_ns / fmax(finder->busy_ns, 1)
					   : (candidate.role == ROLE_BETWEEN) +
						     0.9 * fabs(now - base) /
							     (fabs(now) + fabs(base))));
	else
		finder->unchanged += is_whole;
	json_decref(candidate.metric);
	json_decref(candidate.what);
	free(candidate.base.items);
	free(candidate.now.items);
}

static bool can_compare(const struct run_sets *sets, const struct figure *figure)
{
	char *glob = figure_engine_glob(figure);
	bool is_mixed = runs_mixed_accuracy(sets, glob) && !figure_survives_accuracy(sets, figure);

	free(glob);
	return !is_mixed && !runs_differ_in_model(sets, figure) &&
	       !runs_differ_in_certainty(sets, figure) &&
	       selections_compare(sets, figure) <= SELECTIONS_UNRECORDED;
}

static void offer_figure(struct finder *finder, struct figure figure, enum role role,
			 double moved_ns, const char *what)
{
	const struct run_sets *sets = finder->sets;
	bool of_engine = figure.subject == SUBJECT_ENGINE;

	if (!can_compare(sets, &figure))
		finder->incomparable++;
	else
		offer(finder, (struct candidate){ runs_path(&figure),
						  value_of_format("%s%s%s", what,
								  !figure.name ? ""
								  : of_engine  ? " on "
									       : " of ",
								  figure.name ? figure.name : ""),
						  of_engine ? figure.name : NULL,
						  runs_sample(sets->baseline, &figure),
						  runs_sample(sets->current, &figure),
						  runs_certainty(sets->current, &figure), role,
						  moved_ns, false });
}

/*
 * Splits the change in an engine's busy time into that from more jobs and that from longer ones.
 * It goes client by client, or a newcomer or another mix would pass for either.
 */
static void split_busy(const struct finder *finder, json_t *counts, const json_t *times,
		       double *more_ns, double *longer_ns)
{
	const char *comm;
	json_t *series;

	json_object_foreach(counts, comm, series) {
		double base_count = series_median(series, finder->sets, true),
		       count = series_median(series, finder->sets, false);

		if (!base_count || !count)
			continue;

		double base_mean = series_median(json_object_get(times, comm), finder->sets, true) /
				   base_count,
		       mean = series_median(json_object_get(times, comm), finder->sets, false) /
			      count;

		*more_ns += fabs(count - base_count) * base_mean;
		*longer_ns += fmin(fabs(mean - base_mean), fabs(mean * finder->speed - base_mean)) *
			      count;
	}
}

/* An engine that one side lacks had no requests there. */
static void offer_presence(struct finder *finder, const char *name)
{
	struct figure requests = { .subject = SUBJECT_ENGINE, .name = name, .key = "requests" };
	struct sample base = runs_sample(finder->sets->baseline, &requests),
		      now = runs_sample(finder->sets->current, &requests);

	for (size_t i = 0; i < base.count; i++)
		base.items[i] = fmax(base.items[i], 0);
	for (size_t i = 0; i < now.count; i++)
		now.items[i] = fmax(now.items[i], 0);
	offer(finder,
	      (struct candidate){ runs_path(&requests),
				  value_of_format("the number of requests on %s", name), name, base,
				  now, .role = ROLE_BETWEEN, .zero_is_absence = true });
}

static void offer_engines(struct finder *finder, json_t *names)
{
	static const struct {
		const char *group, *key, *what;
		enum role role;
	} others[] = {
		{ NULL, "preemptions", "the number of preemptions", ROLE_BETWEEN },
		{ NULL, "idle_runnable_pct", "the idle time with work ready", ROLE_BETWEEN },
		{ NULL, "busy_pct", "the busy time", ROLE_EFFECT },
		{ "queued", "mean_ns", "the mean queued time", ROLE_EFFECT },
		{ "runnable", "mean_ns", "the mean runnable time", ROLE_EFFECT },
		{ "latency", "mean_ns", "the mean latency", ROLE_EFFECT },
		{ "latency", "p99_ns", "the p99 latency", ROLE_EFFECT },
	};
	const struct run_sets *sets = finder->sets;
	json_t *counts = series_gather(sets, (struct series_query){ NULL, "clients", "engine",
								    "comm", "requests" }),
	       *times = series_gather(
		       sets, (struct series_query){ NULL, "clients", "engine", "comm", "busy_ns" }),
	       *unused;
	const char *name;

	json_object_foreach(names, name, unused) {
		double more_ns = 0, longer_ns = 0;

		if (!runs_have_engine(sets->baseline, name) ||
		    !runs_have_engine(sets->current, name)) {
			offer_presence(finder, name);
			continue;
		}
		split_busy(finder, json_object_get(counts, name), json_object_get(times, name),
			   &more_ns, &longer_ns);
		offer_figure(finder,
			     (struct figure){ SUBJECT_ENGINE, name, NULL, NULL, "requests" },
			     ROLE_CAUSE, more_ns, "the number of requests");
		offer_figure(finder,
			     (struct figure){ SUBJECT_ENGINE, name, NULL, "execute", "mean_ns" },
			     ROLE_CAUSE, longer_ns, "the mean execute time");
		for (size_t i = 0; i < COUNT_OF(others); i++)
			offer_figure(finder,
				     (struct figure){ SUBJECT_ENGINE, name, NULL, others[i].group,
						      others[i].key },
				     others[i].role, 0, others[i].what);
	}
	json_decref(counts);
	json_decref(times);
}

static bool all_have(const struct run_sets *sets, const char *report, const char *key)
{
	const json_t *run;

	for (size_t i = 0; (run = runs_at(sets, i)); i++) {
		const json_t *part =
			json_object_get(report ? json_object_get(run, report) : run, key);

		if (!json_array_size(part) && !json_object_size(part))
			return false;
	}
	return true;
}

/* A sum of rows is taken to be as unsure as any row of their kind. */
static enum certainty certainty_of_rows(const struct run_sets *sets, const char *report,
					const char *rows, const char *key)
{
	uint32_t certainty = CERTAINTY_EXACT;
	const json_t *run, *row;
	size_t index;

	for (size_t i = 0; (run = runs_at(sets, i)); i++)
		json_array_foreach(
			json_object_get(report ? json_object_get(run, report) : run, rows), index,
			row)
			certainty |= certainty_in(row, key);
	return certainty ? CERTAINTY_ESTIMATE : CERTAINTY_EXACT;
}

/* A client that came or went is a cause. For the others, the engines' figures tell more. */
static void offer_clients(struct finder *finder)
{
	const struct run_sets *sets = finder->sets;
	enum subject subject = all_have(sets, NULL, "processes") ? SUBJECT_PROCESS : SUBJECT_CLIENT;
	json_t *all = series_gather(sets, (struct series_query){ NULL, subject_keys[subject],
								 "comm", NULL, "busy_ns" }),
	       *own;
	enum certainty certainty = certainty_of_rows(sets, NULL, subject_keys[subject], "busy_ns");
	bool is_mixed = runs_mixed_accuracy(sets, NULL);
	const char *comm;

	json_object_foreach(all, comm, own) {
		const json_t *series = json_object_get(own, "");
		double base = series_median(series, sets, true),
		       now = series_median(series, sets, false);

		if (*comm && (!is_mixed || !base || !now))
			offer(finder,
			      (struct candidate){
				      runs_path(&(struct figure){
					      .subject = subject, .name = comm, .key = "busy_ns" }),
				      value_of_format("the busy time of %s", comm), NULL,
				      series_sample(series, sets, true),
				      series_sample(series, sets, false), certainty,
				      base && now ? ROLE_BETWEEN : ROLE_CAUSE, base + now, true });
	}
	json_decref(all);
}

static void offer_causes(struct finder *finder)
{
	const struct run_sets *sets = finder->sets;
	json_t *all = series_gather(sets, (struct series_query){ "reports", "causes", "comm",
								 "cause", "total_ns" }),
	       *own, *series;
	enum certainty certainty = certainty_of_rows(sets, "reports", "causes", "total_ns");
	const char *comm, *cause;

	json_object_foreach(all, comm, own)
		json_object_foreach(own, cause, series)
			offer(finder,
			      (struct candidate){
				      value_of_format("causes[%s].%s_ns", comm, cause),
				      value_of_format("the latency of %s through %s", comm, cause),
				      NULL, series_sample(series, sets, true),
				      series_sample(series, sets, false), certainty, ROLE_EFFECT, 0,
				      false });
	json_decref(all);
}

static void offer_stream(struct finder *finder, const char *name)
{
	static const char *const keys[][3] = {
		{ NULL, "fps", "the frame rate" },
		{ NULL, "low_1pct_fps", "the 1% low" },
		{ NULL, "late_pct", "the share of late frames" },
		{ "time", "p99_ns", "the p99 frame time" },
		{ "gpu", "mean_ns", "the mean GPU time in a frame" },
	};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		offer_figure(finder,
			     (struct figure){ SUBJECT_FRAMES, name, NULL, keys[i][0], keys[i][1] },
			     ROLE_EFFECT, 0, keys[i][2]);
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++) {
		struct strbuf what = { 0 };

		strbuf_addf(&what, "the number of frames late through %s", cause_names[cause]);
		offer_figure(finder,
			     (struct figure){ SUBJECT_FRAMES, name, NULL, "late_causes",
					      cause_names[cause] },
			     ROLE_BETWEEN, 0, what.text);
	}
}

void changes_add(json_t *figures, const struct run_sets *sets)
{
	struct figure frequency = { .subject = SUBJECT_GPU, .key = "mean_busy_mhz" };
	double speed =
		runs_median(sets->current, &frequency) / runs_median(sets->baseline, &frequency);
	struct finder finder = { .sets = sets,
				 .rows = json_array(),
				 .speed = speed > 0 && isfinite(speed) ? speed : 1 };
	json_t *engines = runs_names(sets, SUBJECT_ENGINE, NULL),
	       *streams = runs_names(sets, SUBJECT_FRAMES, NULL), *row;
	const char *name;
	size_t index;

	json_object_foreach(engines, name, row)
		finder.busy_ns += fmax(
			runs_median(sets->baseline, &(struct figure){ .subject = SUBJECT_ENGINE,
								      .name = name,
								      .key = "busy_ns" }),
			0);
	offer_figure(&finder, frequency, ROLE_CAUSE, finder.busy_ns * fabs(1 / finder.speed - 1),
		     "the GPU's mean frequency");
	offer_figure(&finder, (struct figure){ .subject = SUBJECT_GPU, .key = "busy_pct" },
		     ROLE_EFFECT, 0, "the GPU's busy time");
	offer_engines(&finder, engines);
	offer_clients(&finder);
	if (all_have(sets, "reports", "causes") && !runs_mixed_accuracy(sets, NULL))
		offer_causes(&finder);
	json_object_foreach(streams, name, row)
		if (!runs_differ_in_source(sets, name))
			offer_stream(&finder, name);
	values_rank(finder.rows, "rank");
	json_array_foreach(finder.rows, index, row)
		json_object_del(row, "rank");
	values_set(figures, "changes", finder.rows);
	values_set(figures, "unchanged", value_of_count(finder.unchanged));
	values_set(figures, "incomparable", value_of_count(finder.incomparable));
	json_decref(engines);
	json_decref(streams);
}

/* An engine may be slow through another, on whose results it waits. */
json_t *changes_behind(const json_t *figures, const char *engines)
{
	const json_t *rows = json_object_get(figures, "changes");
	json_t *row;
	size_t index;

	json_array_foreach(rows, index, row)
		if (json_is_true(json_object_get(row, "is_cause")) &&
		    (!values_text(row, "engine", NULL) ||
		     glob_matches(engines, values_text(row, "engine", ""))))
			return row;
	return json_array_get(rows, 0);
}
