#include "account/compare/runs.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

bool glob_matches(const char *glob, const char *name)
{
	return !glob || !strcmp(glob, name) || !fnmatch(glob, name, FNM_CASEFOLD);
}

/* Threads get new ids in each run, so a client is all the rows of its name. */
static double client_value(const json_t *run, const struct figure *figure)
{
	double total = 0;
	bool found = false;
	const json_t *row;
	size_t index;

	json_array_foreach(json_object_get(run, "clients"), index, row) {
		const char *comm = values_text(row, "comm", NULL);

		if (comm && !strcmp(comm, figure->name) &&
		    glob_matches(figure->engines, values_text(row, "engine", ""))) {
			total += values_number(row, figure->key);
			found = true;
		}
	}
	return found ? total : NAN;
}

static double value_in(const json_t *run, const struct figure *figure)
{
	const json_t *object = json_object_get(run, subject_keys[figure->subject]);

	if (figure->subject == SUBJECT_CLIENT)
		return client_value(run, figure);
	if (figure->name)
		object = json_object_get(object, figure->name);
	return values_number(figure->group ? json_object_get(object, figure->group) : object,
			     figure->key);
}

struct sample runs_sample(const json_t *runs, const struct figure *figure)
{
	struct sample sample = { 0 };

	for (size_t i = 0; i < json_array_size(runs); i++)
		ARRAY_PUSH(sample) = value_in(json_array_get(runs, i), figure);
	return sample;
}

double runs_median(const json_t *runs, const struct figure *figure)
{
	struct sample sample = runs_sample(runs, figure);
	double median = sample_is_whole(&sample) ? sample_median(&sample) : NAN;

	free(sample.items);
	return median;
}

static json_t *run_at(const json_t *runs, const json_t *more_runs, size_t index)
{
	return index < json_array_size(runs)
		       ? json_array_get(runs, index)
		       : json_array_get(more_runs, index - json_array_size(runs));
}

json_t *runs_names(const struct run_sets *sets, enum subject subject, const char *glob)
{
	json_t *names = json_object(), *run, *value;
	const char *name;

	for (size_t i = 0; (run = run_at(sets->current, sets->baseline, i)); i++)
		json_object_foreach(json_object_get(run, subject_keys[subject]), name, value)
			if (glob_matches(glob, name))
				values_set(names, name, json_true());
	return names;
}

json_t *runs_path(const struct figure *figure)
{
	const char *group = figure->group ? figure->group : "", *dot = figure->group ? "." : "";

	switch (figure->subject) {
	case SUBJECT_ENGINE:
		return value_of_format("%s.%s%s%s", figure->name, group, dot, figure->key);
	case SUBJECT_CLASS:
		return value_of_format("classes.%s.%s", figure->name, figure->key);
	case SUBJECT_CLIENT:
		return value_of_format("client[%s].%s%s%s", figure->name,
				       figure->engines ? figure->engines : "",
				       figure->engines ? "." : "", figure->key);
	default:
		return value_of_format("%s.%s%s%s", subject_keys[figure->subject], group, dot,
				       figure->key);
	}
}

char *figure_engine_glob(const struct figure *figure)
{
	if (figure->subject <= SUBJECT_CLASS)
		return memory_printf("%s%s", figure->name,
				     figure->subject == SUBJECT_CLASS ? "*" : "");
	return memory_printf("%s", figure->engines ? figure->engines : "*");
}

bool runs_are_damaged(const json_t *runs)
{
	for (size_t i = 0; i < json_array_size(runs); i++)
		if (json_is_true(values_get(json_array_get(runs, i), "input", "damaged")))
			return true;
	return false;
}

bool runs_have_engine(const json_t *runs, const char *engine)
{
	for (size_t i = 0; i < json_array_size(runs); i++)
		if (values_get(json_array_get(runs, i), "engines", engine))
			return true;
	return false;
}

const char *runs_mixed_accuracy(const json_t *runs, const json_t *more_runs, const char *glob)
{
	json_t *first_seen = json_object(), *run, *engine;
	const char *name, *mixed = NULL;

	for (size_t i = 0; !mixed && (run = run_at(runs, more_runs, i)); i++) {
		json_object_foreach(json_object_get(run, "engines"), name, engine) {
			const json_t *first = json_object_get(first_seen, name);

			if (!first)
				json_object_set(first_seen, name, engine);
			else if (!mixed && glob_matches(glob, name) &&
				 strcmp(values_text(first, "accuracy", ""),
					values_text(engine, "accuracy", "")) != 0)
				mixed = name;
		}
	}
	json_decref(first_seen);
	return mixed;
}
