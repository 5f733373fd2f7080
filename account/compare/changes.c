#include "account/compare/changes.h"

#include <stdlib.h>

#include "account/compare/likeness.h"
#include "base/kernel_name.h"

/* Stricter than a gate's, as dozens of figures are tested at once. */
#define SIGNIFICANCE_AMONG_MANY 0.005
#define LEAST_TESTED_PCT 1
#define LEAST_UNTESTED_PCT 5
#define FAR_PCT 25 /* from here, one odd run does not hide a cause; effects swing more */

/* A cause that moves less than this share of all busy time does not explain much. */
#define LEAST_CAUSE_PCT 1

struct finder {
	const struct run_sets *sets;
	struct changes *changes;
	double busy_ns;	  /* of the baseline's engines together */
	double speed;	  /* of now, over the baseline's, by the frequency */
	bool has_kernels; /* in every run */
};

struct candidate {
	char *metric, *what;
	const char *engine; /* NULL if it is about all */
	struct sample *base, *now;
	enum field_type unit;
	enum certainty certainty;
	enum role role;
	double moved_ns; /* of a cause: the busy time that it accounts for */
	bool zero_is_absence;
	const struct metric *kernel; /* NULL unless it is the figure of one */
};

/* Small figures swing by large shares. */
static double least_difference(enum field_type unit)
{
	return unit == UNIT_NS ? NS_PER_US : unit == UNIT_PCT ? 0.5 : 1.5;
}

/* Few runs cannot reach that significance, so it also counts if the sides lie apart. */
static bool stands_out(struct candidate *candidate, double base, double now, double p)
{
	struct sample *low = now > base ? candidate->base : candidate->now,
		      *high = now > base ? candidate->now : candidate->base;
	double least = fmax(least_difference(candidate->unit),
			    base * (isnan(p) ? LEAST_UNTESTED_PCT : LEAST_TESTED_PCT) / 100);

	/* Finding the medians has sorted them. */
	return fabs(now - base) >= least &&
	       (low->items[low->count - 1] < high->items[0] || p < SIGNIFICANCE_AMONG_MANY ||
		(!isnan(p) && candidate->role == ROLE_CAUSE &&
		 fabs(now - base) > base * FAR_PCT / 100 &&
		 sample_is_higher_but_for_outliers(high, low)));
}

/* Causes come first, by the busy time that they account for. The rest go by their change. */
static double rank_of(const struct finder *finder, const struct candidate *candidate, bool is_cause,
		      double base, double now)
{
	if (is_cause)
		return 2 + candidate->moved_ns / fmax(finder->busy_ns, 1);
	/* A tiny kernel may change by a large share. */
	if (candidate->kernel)
		return candidate->moved_ns / fmax(finder->busy_ns, 1);
	return (candidate->role == ROLE_EVIDENCE ? 1 : 0) +
	       0.9 * fabs(now - base) / (fabs(now) + fabs(base));
}

/* Takes the candidate's texts. */
static void offer(struct finder *finder, struct candidate candidate)
{
	bool is_whole = sample_is_whole(candidate.base) && sample_is_whole(candidate.now);
	double base = is_whole ? sample_median(candidate.base) : 0,
	       now = is_whole ? sample_median(candidate.now) : 0,
	       p = sample_two_sided_p(candidate.base, candidate.now);
	bool is_cause = candidate.role == ROLE_CAUSE &&
			candidate.moved_ns > finder->busy_ns * LEAST_CAUSE_PCT / 100;

	if (!is_whole || !stands_out(&candidate, base, now, p)) {
		finder->changes->unchanged.integer += is_whole;
		free(candidate.metric);
		free(candidate.what);
		return;
	}
	ARRAY_PUSH(finder->changes->changes) = (struct change){
		.metric = candidate.metric,
		.short_metric = candidate.kernel ? metric_short_path(candidate.kernel) : NULL,
		.what = candidate.what,
		.engine = figure_text(candidate.engine),
		.unit = candidate.unit,
		.certainty = candidate.certainty,
		.base = figure_if(base || !candidate.zero_is_absence, figure_real(base)),
		.value = figure_if(now || !candidate.zero_is_absence, figure_real(now)),
		.change_pct = figure_real(100 * (now - base) / base),
		.p_value = figure_real(p),
		.is_cause = figure_integer(is_cause),
		.rank = { .form = FIGURE_REAL,
			  .real = rank_of(finder, &candidate, is_cause, base, now) },
	};
}

static bool can_compare(const struct run_sets *sets, const struct metric *metric)
{
	return !runs_differ_in_accuracy(sets, metric) && !runs_differ_in_model(sets, metric) &&
	       !runs_differ_in_certainty(sets, metric) &&
	       runs_compare_selections(sets, metric) <= SELECTIONS_UNRECORDED;
}

/* A statistic takes its role, and the rest of its name, from its group. */
static const struct field *owner_of(const struct metric *metric)
{
	return metric_field(metric)->role ? metric_field(metric) : metric->steps[0].field;
}

static char *describe(const struct metric *metric)
{
	struct strbuf what = { 0 };

	strbuf_addf(&what, "%s", metric_field(metric)->what);
	if (owner_of(metric) != metric_field(metric))
		strbuf_addf(&what, " %s", owner_of(metric)->what);
	if (metric->name)
		strbuf_addf(&what, " %s %s", metric->subject == SUBJECT_ENGINE ? "on" : "of",
			    metric->name);
	return figure_text(what.text);
}

static void offer_figure(struct finder *finder, const struct metric *metric, double moved_ns)
{
	const struct run_sets *sets = finder->sets;

	if (!can_compare(sets, metric)) {
		finder->changes->incomparable.integer++;
		return;
	}

	struct sample base = runs_sample(&sets->baseline, metric),
		      now = runs_sample(&sets->current, metric);

	offer(finder, (struct candidate){ metric_path(metric), describe(metric),
					  metric->subject == SUBJECT_ENGINE ? metric->name : NULL,
					  &base, &now, metric_field(metric)->type,
					  runs_certainty(&sets->current, metric),
					  owner_of(metric)->role, moved_ns, false, NULL });
	free(base.items);
	free(now.items);
}

/* Offers a row's figures but for the causes, for which the caller knows what they account for. */
static void offer_row(struct finder *finder, enum subject subject, const char *name)
{
	for (struct metric metric = { .subject = subject, .name = name };
	     metric_next_compared(&metric);)
		if (owner_of(&metric)->role && owner_of(&metric)->role != ROLE_CAUSE)
			offer_figure(finder, &metric, 0);
}

/*
 * Splits the change in an engine's busy time into that from more jobs and that from longer ones.
 * It goes client by client, or a newcomer or another mix would pass for either.
 */
static void offer_engine(struct finder *finder, const struct row_sums *clients, const char *name)
{
	struct metric requests = ENGINE_METRIC(name, requests),
		      execute = ENGINE_METRIC(name, stages[STAGE_EXECUTE].mean_ns);
	double more_ns = 0, longer_ns = 0;

	for (size_t i = 0; i < clients->all.count; i++) {
		struct row_sum *sum = clients->all.items[i];
		double base_count = sample_median(&sum->base_requests),
		       count = sample_median(&sum->now_requests);

		if (!base_count || !count || strcmp(sum->detail, name) != 0)
			continue;

		double base_mean = sample_median(&sum->base_ns) / base_count,
		       mean = sample_median(&sum->now_ns) / count;

		more_ns += fabs(count - base_count) * base_mean;
		longer_ns += fmin(fabs(mean - base_mean), fabs(mean * finder->speed - base_mean)) *
			     count;
	}
	/* Kernels say better where the time has gone. */
	offer_figure(finder, &requests, finder->has_kernels ? 0 : more_ns);
	offer_figure(finder, &execute, finder->has_kernels ? 0 : longer_ns);
	offer_row(finder, SUBJECT_ENGINE, name);
}

/* An engine that one side lacks had no requests there. */
static void offer_presence(struct finder *finder, const char *name)
{
	struct metric requests = ENGINE_METRIC(name, requests);
	struct sample base = runs_sample(&finder->sets->baseline, &requests),
		      now = runs_sample(&finder->sets->current, &requests);

	FOR_EACH(double, count, base)
		*count = fmax(*count, 0);
	FOR_EACH(double, count, now)
		*count = fmax(*count, 0);
	offer(finder, (struct candidate){ metric_path(&requests), describe(&requests), name, &base,
					  &now, .role = ROLE_EVIDENCE, .zero_is_absence = true });
	free(base.items);
	free(now.items);
}

/* A client that came or went is a cause. For the others, the engines' figures tell more. */
static void offer_clients(struct finder *finder)
{
	const struct run_sets *sets = finder->sets;
	enum subject subject = SUBJECT_PROCESS;
	enum certainty certainty = CERTAINTY_EXACT;
	bool is_mixed = runs_mixed_accuracy(sets, NULL);
	const struct run *run;

	for (size_t i = 0; (run = runs_at(sets, i)); i++) {
		subject = run->processes.count ? subject : SUBJECT_CLIENT;
		/* A sum of rows is taken to be as unsure as any row of their kind. */
		FOR_EACH(const struct client_figures, client, run->clients)
			certainty = client->busy_ns.certainty ? CERTAINTY_ESTIMATE : certainty;
	}

	struct row_sums sums = row_sums_of_clients(sets, subject, false);

	for (size_t i = 0; i < sums.all.count; i++) {
		struct row_sum *sum = sums.all.items[i];
		struct metric busy =
			metric_at(subject, sum->comm, offsetof(struct client_figures, busy_ns));
		double base = sample_median(&sum->base_ns), now = sample_median(&sum->now_ns);

		if (*sum->comm && (!is_mixed || !base || !now))
			offer(finder, (struct candidate){
					      metric_path(&busy),
					      figure_textf("the busy time of %s", sum->comm), NULL,
					      &sum->base_ns, &sum->now_ns, UNIT_NS, certainty,
					      base && now ? ROLE_EVIDENCE : ROLE_CAUSE, base + now,
					      true, NULL });
	}
	row_sums_release(&sums);
}

static bool all_have_kernels(const struct run_sets *sets)
{
	const struct run *run;

	for (size_t i = 0; (run = runs_at(sets, i)); i++)
		if (!run->kernels.count)
			return false;
	return true;
}

static void offer_kernels(struct finder *finder)
{
	const struct run_sets *sets = finder->sets;
	struct metric total =
		metric_at(SUBJECT_KERNEL, "", offsetof(struct kernel_figures, total_ns));
	enum certainty certainty = CERTAINTY_EXACT;
	struct row_sums sums = { 0 };
	const struct run *run;

	if (!can_compare(sets, &total)) {
		finder->changes->incomparable.integer++;
		return;
	}
	for (size_t i = 0; (run = runs_at(sets, i)); i++) {
		FOR_EACH(const struct kernel_figures, kernel, run->kernels) {
			row_sums_add(&sums, sets, i, kernel->name, NULL, kernel->total_ns,
				     kernel->count);
			certainty |= kernel->total_ns.certainty;
		}
	}
	FOR_EACH(struct row_sum *, each, sums.all) {
		struct row_sum *sum = *each;

		total.name = sum->comm;
		offer(finder,
		      (struct candidate){
			      metric_path(&total),
			      figure_textf("the total time of %s",
					   kernel_name_shorten(sum->comm).text),
			      NULL, &sum->base_ns, &sum->now_ns, UNIT_NS, certainty, ROLE_CAUSE,
			      fabs(sample_median(&sum->now_ns) - sample_median(&sum->base_ns)),
			      true, &total });
	}
	row_sums_release(&sums);
}

static void offer_causes(struct finder *finder)
{
	enum certainty certainty = CERTAINTY_EXACT;
	struct row_sums sums = { 0 };
	bool all_have = !runs_mixed_accuracy(finder->sets, NULL);
	const struct run *run;

	for (size_t i = 0; all_have && (run = runs_at(finder->sets, i)); i++) {
		const struct section *section = run_section(run, &causes_report.field);

		all_have = section && section->rows.count;
		for (size_t index = 0; all_have && index < section->rows.count; index++) {
			const struct cause_figures *row =
				(const struct cause_figures *)section->rows.items + index;

			row_sums_add(&sums, finder->sets, i, row->comm, cause_names[row->cause],
				     row->total_ns, figure_unknown());
			certainty = row->total_ns.certainty ? CERTAINTY_ESTIMATE : certainty;
		}
	}
	for (size_t i = 0; all_have && i < sums.all.count; i++) {
		struct row_sum *sum = sums.all.items[i];

		offer(finder,
		      (struct candidate){
			      figure_textf("causes[%s].%s_ns", sum->comm, sum->detail),
			      figure_textf("the latency of %s through %s", sum->comm, sum->detail),
			      NULL, &sum->base_ns, &sum->now_ns, UNIT_NS, certainty, ROLE_EFFECT, 0,
			      false, NULL });
	}
	row_sums_release(&sums);
}

void changes_find(struct changes *changes, const struct run_sets *sets)
{
	struct metric frequency = GPU_METRIC(mean_busy_mhz);
	double speed =
		runs_median(&sets->current, &frequency) / runs_median(&sets->baseline, &frequency);
	struct finder finder = { sets, changes, .speed = speed > 0 && isfinite(speed) ? speed : 1,
				 .has_kernels = all_have_kernels(sets) };
	struct names engines = runs_names(sets, &(struct metric){ SUBJECT_ENGINE, .name = "*" }),
		     streams = runs_names(sets, &(struct metric){ SUBJECT_FRAMES, .name = "*" });
	struct row_sums clients = row_sums_of_clients(sets, SUBJECT_CLIENT, true);

	changes->changes.is_present = true;
	changes->unchanged = changes->incomparable = figure_count(0);
	FOR_EACH(char *, name, engines) {
		struct metric busy = ENGINE_METRIC(*name, busy_ns);

		finder.busy_ns += fmax(runs_median(&sets->baseline, &busy), 0);
	}
	offer_figure(&finder, &frequency, finder.busy_ns * fabs(1 / finder.speed - 1));
	offer_row(&finder, SUBJECT_GPU, NULL);
	FOR_EACH(char *, name, engines) {
		if (runs_have_engine(&sets->baseline, *name) &&
		    runs_have_engine(&sets->current, *name))
			offer_engine(&finder, &clients, *name);
		else
			offer_presence(&finder, *name);
	}
	if (finder.has_kernels)
		offer_kernels(&finder);
	offer_clients(&finder);
	offer_causes(&finder);
	FOR_EACH(char *, name, streams)
		if (!runs_differ_in_source(sets, *name))
			offer_row(&finder, SUBJECT_FRAMES, *name);
	list_rank(&changes->changes.rows, &change_layout, offsetof(struct change, rank),
		  UINT64_MAX);
	row_sums_release(&clients);
	names_release(&engines);
	names_release(&streams);
}
