#include "account/compare/blame.h"

#include <math.h>
#include <stdlib.h>

#include "account/compare/changes.h"
#include "account/compare/series.h"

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

static json_t *client_that_moved(const struct run_sets *sets, const char *glob)
{
	json_t *all = series_gather(
		       sets, (struct series_query){ NULL, "clients", "comm", "engine", "busy_ns" }),
	       *own, *series;
	struct suspect worst = { 0 };
	const char *comm, *engine;

	json_object_del(all, "");
	json_object_foreach(all, comm, own) {
		double base_ns = 0, now_ns = 0;

		json_object_foreach(own, engine, series) {
			base_ns +=
				glob_matches(glob, engine) ? series_median(series, sets, true) : 0;
			now_ns +=
				glob_matches(glob, engine) ? series_median(series, sets, false) : 0;
		}
		consider(&worst, json_pack("{ss}", "comm", comm), base_ns, now_ns);
	}
	json_decref(all);
	return worst.description;
}

void blame_add(json_t *result, const json_t *figures, const struct run_sets *sets,
	       const struct figure *figure)
{
	if (!json_array_size(sets->baseline))
		return;

	char *glob = figure_engine_glob(figure);
	json_t *stage = stage_that_moved(sets, glob), *client = client_that_moved(sets, glob);

	if (changes_behind(figures, glob))
		json_object_set(result, "change", changes_behind(figures, glob));
	if (stage)
		values_set(result, "stage_moved", stage);
	if (client)
		values_set(result, "client_moved", client);
	free(glob);
}
