#include "account/compare/series.h"

#include <math.h>
#include <stdlib.h>

static json_t *member_of(json_t *object, const char *name, json_t *(*make)(void))
{
	json_t *member = json_object_get(object, name);

	return member ? member : values_set(object, name, make());
}

json_t *series_gather(const struct run_sets *sets, struct series_query query)
{
	size_t runs = json_array_size(sets->baseline) + json_array_size(sets->current), index;
	json_t *all = json_object();
	const json_t *row;

	for (size_t i = 0; i < runs; i++) {
		const json_t *run = runs_at(sets, i);

		json_array_foreach(
			json_object_get(query.report ? json_object_get(run, query.report) : run,
					query.rows),
			index, row) {
			json_t *series = member_of(
				member_of(all, values_text(row, query.outer, ""), json_object),
				query.inner ? values_text(row, query.inner, "") : "", json_array);

			while (json_array_size(series) < runs)
				values_append(series, json_real(0));
			json_real_set(json_array_get(series, i),
				      json_real_value(json_array_get(series, i)) +
					      fmax(values_number(row, query.key), 0));
		}
	}
	return all;
}

struct sample series_sample(const json_t *series, const struct run_sets *sets, bool of_baseline)
{
	size_t first = of_baseline ? json_array_size(sets->current) : 0;
	struct sample sample = { 0 };

	for (size_t i = 0; i < json_array_size(of_baseline ? sets->baseline : sets->current); i++)
		ARRAY_PUSH(sample) = json_real_value(json_array_get(series, first + i));
	return sample;
}

double series_median(const json_t *series, const struct run_sets *sets, bool of_baseline)
{
	struct sample sample = series_sample(series, sets, of_baseline);
	double median = sample_median(&sample);

	free(sample.items);
	return median;
}
