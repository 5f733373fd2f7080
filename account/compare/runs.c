#include "account/compare/runs.h"

#include <stdlib.h>

const struct run *runs_at(const struct run_sets *sets, size_t index)
{
	if (index < sets->current.count)
		return &sets->current.items[index];
	index -= sets->current.count;
	return index < sets->baseline.count ? &sets->baseline.items[index] : NULL;
}

struct sample runs_sample(const struct runs *runs, const struct metric *metric)
{
	struct sample sample = { 0 };

	FOR_EACH(const struct run, run, *runs)
		ARRAY_PUSH(sample) = figure_value(metric_figure(metric, run));
	return sample;
}

double runs_median(const struct runs *runs, const struct metric *metric)
{
	struct sample sample = runs_sample(runs, metric);
	double median = sample_is_whole(&sample) ? sample_median(&sample) : NAN;

	free(sample.items);
	return median;
}

enum certainty runs_certainty(const struct runs *runs, const struct metric *metric)
{
	enum certainty certainty = CERTAINTY_EXACT;

	FOR_EACH(const struct run, run, *runs)
		certainty |= metric_figure(metric, run).certainty;
	return certainty;
}

/* Each name is listed once. */
static void add_name(struct names *names, struct map *seen, const char *name)
{
	if (!map_put(seen, span_hash(span_of(name)), 0, seen))
		ARRAY_PUSH(*names) = figure_text(name);
}

static void add_names_of_run(struct names *names, struct map *seen, const struct run *run,
			     const struct metric *metric)
{
	const struct list *rows = metric_rows(metric, run);

	/* A kernel's name may be longer than a row's can. */
	if (metric->subject == SUBJECT_KERNEL) {
		FOR_EACH(const struct kernel_figures, kernel, run->kernels)
			if (kernel->name && glob_matches_kernel(metric->name, kernel->name))
				add_name(names, seen, kernel->name);
		return;
	}
	for (size_t i = 0; rows && i < rows->count; i++) {
		struct strbuf name =
			row_name(metric_layout(metric), list_row(rows, metric_layout(metric), i));

		if (glob_matches(metric->name, name.text))
			add_name(names, seen, name.text);
	}
}

struct names runs_names(const struct run_sets *sets, const struct metric *metric)
{
	struct names names = { 0 };
	struct map seen = { 0 };
	const struct run *run;

	for (size_t i = 0; (run = runs_at(sets, i)); i++)
		add_names_of_run(&names, &seen, run, metric);

	/* A stream goes by its own name, or else by its process's. */
	bool goes_by_process = metric->subject == SUBJECT_FRAMES && !names.count;

	for (size_t i = 0; goes_by_process && (run = runs_at(sets, i)); i++)
		FOR_EACH(const struct stream_figures, stream, run->frames)
			if (stream->process && glob_matches(metric->name, stream->process))
				add_name(&names, &seen, stream->name);
	map_release(&seen, NULL);
	return names;
}

bool runs_are_damaged(const struct runs *runs)
{
	FOR_EACH(const struct run, run, *runs)
		if (run_is_damaged(run))
			return true;
	return false;
}

bool runs_have_accuracy(const struct runs *runs, enum accuracy accuracy)
{
	FOR_EACH(const struct run, run, *runs)
		FOR_EACH(const struct engine_figures, engine, run->engines)
			if (engine->accuracy == accuracy)
				return true;
	return false;
}

bool runs_have_engine(const struct runs *runs, const char *engine)
{
	FOR_EACH(const struct run, run, *runs)
		if (run_engine(run, engine))
			return true;
	return false;
}

static struct sample zeros(const struct runs *runs)
{
	return (struct sample){ memory_zeroed(runs->count * sizeof(double)), runs->count,
				runs->count };
}

void row_sums_add(struct row_sums *sums, const struct run_sets *sets, size_t run, const char *comm,
		  const char *detail, struct figure ns, struct figure requests)
{
	comm = comm ? comm : "";
	detail = detail ? detail : "";

	struct row_sum *sum =
		ORDERED_MAP_OBTAIN(sums->all, span_hash(span_of(comm)), span_hash(span_of(detail)));
	bool is_current = run < sets->current.count;

	if (!sum->comm)
		*sum = (struct row_sum){ comm,
					 detail,
					 zeros(&sets->baseline),
					 zeros(&sets->current),
					 zeros(&sets->baseline),
					 zeros(&sets->current) };
	run -= is_current ? 0 : sets->current.count;
	(is_current ? sum->now_ns : sum->base_ns).items[run] += fmax(figure_value(ns), 0);
	(is_current ? sum->now_requests : sum->base_requests).items[run] +=
		fmax(figure_value(requests), 0);
}

struct row_sums row_sums_of_clients(const struct run_sets *sets, enum subject subject,
				    bool by_engine)
{
	struct row_sums sums = { 0 };
	const struct run *run;

	for (size_t i = 0; (run = runs_at(sets, i)); i++) {
		const struct list *rows =
			subject == SUBJECT_PROCESS ? &run->processes.rows : &run->clients.rows;

		for (size_t index = 0; index < rows->count; index++) {
			const struct client_figures *row = list_row(rows, &client_layout, index);

			row_sums_add(&sums, sets, i, row->comm, by_engine ? row->engine : NULL,
				     row->busy_ns, row->requests);
		}
	}
	return sums;
}

void row_sums_release(struct row_sums *sums)
{
	FOR_EACH(struct row_sum *, sum, sums->all) {
		free((*sum)->base_ns.items);
		free((*sum)->now_ns.items);
		free((*sum)->base_requests.items);
		free((*sum)->now_requests.items);
	}
	ORDERED_MAP_RELEASE(sums->all);
}
