#include "account/compare/blame.h"

#include <math.h>
#include <stdlib.h>

struct suspect {
	double move;
	json_t *description;
};

/* Takes the description's reference. */
static void consider(struct suspect *worst, json_t *description, double base_ns, double now_ns)
{
	if (fabs(now_ns - base_ns) > worst->move) {
		json_decref(worst->description);
		*worst = (struct suspect){ fabs(now_ns - base_ns), json_incref(description) };
		values_set(description, "base_ns", value_of_real(base_ns));
		values_set(description, "now_ns", value_of_real(now_ns));
	}
	json_decref(description);
}

static json_t *stage_that_moved(const struct run_sets *sets, const char *glob)
{
	json_t *names = runs_names(sets, SUBJECT_ENGINE, glob), *unused;
	struct suspect worst = { 0 };
	const char *name;

	json_object_foreach(names, name, unused) {
		for (size_t stage = 0; stage < STAGE_LATENCY; stage++) {
			struct figure mean = { SUBJECT_ENGINE, name, NULL, stage_names[stage],
					       "mean_ns" };

			consider(&worst,
				 json_pack("{ssss}", "engine", name, "stage", stage_names[stage]),
				 runs_median(sets->baseline, &mean),
				 runs_median(sets->current, &mean));
		}
	}
	json_decref(names);
	return worst.description;
}

/* For each comm, its busy time in each run: the baseline's runs first. */
static void gather_busy(json_t *by_comm, const json_t *runs, size_t first_place, size_t places,
			const char *glob)
{
	const json_t *row;
	size_t index;

	for (size_t run = 0; run < json_array_size(runs); run++) {
		json_array_foreach(json_object_get(json_array_get(runs, run), "clients"), index,
				   row) {
			const char *comm = values_text(row, "comm", NULL);

			if (!comm || !glob_matches(glob, values_text(row, "engine", "")))
				continue;

			json_t *busy = json_object_get(by_comm, comm)
					       ? json_object_get(by_comm, comm)
					       : values_set(by_comm, comm, json_array());

			while (json_array_size(busy) < places)
				values_append(busy, json_real(0));

			json_t *total = json_array_get(busy, first_place + run);

			json_real_set(total,
				      json_real_value(total) + values_number(row, "busy_ns"));
		}
	}
}

static double median_of(const json_t *values, size_t start, size_t end)
{
	struct sample sample = { 0 };

	for (size_t i = start; i < end; i++)
		ARRAY_PUSH(sample) = json_real_value(json_array_get(values, i));

	double median = sample_median(&sample);

	free(sample.items);
	return median;
}

static json_t *client_that_moved(const struct run_sets *sets, const char *glob)
{
	size_t base_runs = json_array_size(sets->baseline),
	       all_runs = base_runs + json_array_size(sets->current);
	json_t *by_comm = json_object(), *busy;
	struct suspect worst = { 0 };
	const char *comm;

	gather_busy(by_comm, sets->baseline, 0, all_runs, glob);
	gather_busy(by_comm, sets->current, base_runs, all_runs, glob);
	json_object_foreach(by_comm, comm, busy)
		consider(&worst, json_pack("{ss}", "comm", comm), median_of(busy, 0, base_runs),
			 median_of(busy, base_runs, all_runs));
	json_decref(by_comm);
	return worst.description;
}

void blame_add(json_t *result, const struct run_sets *sets, const struct figure *figure)
{
	if (!json_array_size(sets->baseline))
		return;

	char *glob = figure_engine_glob(figure);
	json_t *stage = stage_that_moved(sets, glob), *client = client_that_moved(sets, glob);

	if (stage)
		values_set(result, "stage_moved", stage);
	if (client)
		values_set(result, "client_moved", client);
	free(glob);
}
