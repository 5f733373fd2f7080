#include "account/compare/runs.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

bool glob_matches(const char *glob, const char *name)
{
	return !glob || !strcmp(glob, name) || !fnmatch(glob, name, FNM_CASEFOLD);
}

/* Threads get new ids in each run, so a client or a process is all the rows of its name. */
static bool is_of_client(const json_t *row, const struct figure *figure)
{
	const char *comm = values_text(row, "comm", NULL);

	return comm && !strcmp(comm, figure->name) &&
	       glob_matches(figure->engines, values_text(row, "engine", ""));
}

static double client_value(const json_t *run, const struct figure *figure)
{
	double total = 0;
	bool found = false;
	const json_t *row;
	size_t index;

	json_array_foreach(json_object_get(run, subject_keys[figure->subject]), index, row) {
		if (is_of_client(row, figure)) {
			total += values_number(row, figure->key);
			found = true;
		}
	}
	return found ? total : NAN;
}

static double value_in(const json_t *run, const struct figure *figure)
{
	const json_t *object = json_object_get(run, subject_keys[figure->subject]);

	if (subject_has_comm(figure->subject))
		return client_value(run, figure);
	if (figure->name)
		object = json_object_get(object, figure->name);
	/* A cause that made no frame late is not listed. */
	if (figure->subject == SUBJECT_FRAMES && figure->group &&
	    !strcmp(figure->group, "late_causes") && object)
		return json_number_value(values_get(object, figure->group, figure->key));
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

json_t *runs_at(const struct run_sets *sets, size_t index)
{
	size_t currents = json_array_size(sets->current);

	return index < currents ? json_array_get(sets->current, index)
				: json_array_get(sets->baseline, index - currents);
}

json_t *runs_names(const struct run_sets *sets, enum subject subject, const char *glob)
{
	json_t *names = json_object(), *run, *value;
	const char *name;

	for (size_t i = 0; (run = runs_at(sets, i)); i++)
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
		return value_of_format("classes.%s.%s%s%s", figure->name, group, dot, figure->key);
	case SUBJECT_FRAMES:
		return value_of_format("frames[%s].%s%s%s", figure->name, group, dot, figure->key);
	case SUBJECT_CLIENT:
	case SUBJECT_PROCESS:
		return value_of_format("%s[%s].%s%s%s",
				       figure->subject == SUBJECT_CLIENT ? "client" : "process",
				       figure->name, figure->engines ? figure->engines : "",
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

static enum certainty certainty_in_run(const json_t *run, const struct figure *figure)
{
	uint32_t certainty = CERTAINTY_EXACT;
	const char *name;
	json_t *part;
	size_t index;

	if (figure->subject == SUBJECT_ENGINE || figure->subject == SUBJECT_FRAMES) {
		part = values_get(run, subject_keys[figure->subject], figure->name);
		return figure->group ? certainty_of_statistic(certainty_in(part, figure->group),
							      figure->key)
				     : certainty_in(part, figure->key);
	}
	if (subject_has_comm(figure->subject)) {
		json_array_foreach(json_object_get(run, subject_keys[figure->subject]), index, part)
			certainty |=
				is_of_client(part, figure) ? certainty_in(part, figure->key) : 0;
	} else if (figure->subject == SUBJECT_CLASS && figure->group) {
		return certainty_in(values_get(run, "classes", figure->name), figure->group);
	} else if (figure->subject == SUBJECT_CLASS) {
		json_object_foreach(json_object_get(run, "engines"), name, part)
			if (span_starts_with(span_of(name), figure->name))
				certainty |= certainty_in(part, figure->key);
	} else if (figure->subject == SUBJECT_GPU) {
		return certainty_in(json_object_get(run, "gpu"), figure->key);
	}
	return (enum certainty)certainty;
}

enum certainty runs_certainty(const json_t *runs, const struct figure *figure)
{
	uint32_t certainty = CERTAINTY_EXACT;

	for (size_t i = 0; i < json_array_size(runs); i++)
		certainty |= certainty_in_run(json_array_get(runs, i), figure);
	return (enum certainty)certainty;
}

static const char *figure_key(const struct figure *figure)
{
	return subject_has_comm(figure->subject) ? CLIENTS_FIGURE
	       : figure->group			 ? figure->group
						 : figure->key;
}

/* Of the engines that the figure is made from, in any of the runs. */
static uint32_t doubts_listed(const json_t *runs, const struct figure *figure, const char *list)
{
	char *glob = figure_engine_glob(figure);
	uint32_t doubts = 0;
	const char *name;
	json_t *engine;

	for (size_t i = 0; i < json_array_size(runs); i++)
		json_object_foreach(json_object_get(json_array_get(runs, i), "engines"), name,
				    engine)
			doubts |= glob_matches(glob, name)
					  ? doubts_named(json_object_get(engine, list))
					  : 0;
	free(glob);
	return doubts;
}

static uint32_t doubts_in(const json_t *runs, const struct figure *figure)
{
	return doubts_listed(runs, figure, "doubts");
}

bool runs_differ_in_certainty(const struct run_sets *sets, const struct figure *figure)
{
	if (runs_certainty(sets->current, figure) == runs_certainty(sets->baseline, figure))
		return false;

	/* A doubt that a stored run could not record counts as no difference. */
	uint32_t possible = doubts_listed(sets->current, figure, "possible_doubts") |
			    doubts_listed(sets->baseline, figure, "possible_doubts"),
		 differing = doubts_in(sets->current, figure) ^ doubts_in(sets->baseline, figure);

	return figure->subject == SUBJECT_FRAMES ||
	       !certainty_of(differing & possible, figure_key(figure)) ||
	       certainty_of(differing & ~possible, figure_key(figure));
}

static void suggest_counted(struct strbuf *text, const struct run_sets *sets,
			    const struct figure *figure)
{
	struct figure counted = *figure;
	const char *name;
	json_t *row;

	counted.group = "counted";
	json_object_foreach(
		json_object_get(json_array_get(sets->current, 0), subject_keys[figure->subject]),
		name, row) {
		if (glob_matches(figure->name, name) && json_object_get(row, "counted")) {
			json_t *path = runs_path(&counted);

			strbuf_addf(text, " The hardware's counters know it exactly: gate on %s.",
				    json_string_value(path));
			json_decref(path);
			return;
		}
	}
}

void runs_explain_certainty(struct strbuf *text, const struct run_sets *sets,
			    const struct figure *figure)
{
	doubts_explain(text, doubts_in(sets->current, figure) | doubts_in(sets->baseline, figure),
		       figure_key(figure));
	if (certainty_of(doubts_listed(sets->current, figure, "possible_doubts") |
				 doubts_listed(sets->baseline, figure, "possible_doubts"),
			 figure_key(figure)))
		strbuf_addf(text,
			    " A run from an earlier release did not store whether that is so.");
	if (figure->subject == SUBJECT_FRAMES)
		strbuf_addf(
			text,
			" The trace leaves it open whose work ran when, or which of it a flip showed.");
	if (doubts_in(sets->current, figure) & DOUBT_BIT(DOUBT_SOME_CLIENTS) &&
	    !figure_is_counted(figure))
		return;
	if (figure_is_counted(figure))
		strbuf_addf(
			text,
			" The counters' readings do not cover the window. They need a longer window, a recording that goes on for a moment after it, no lines left out, and in text perf script --header.");
	else if (figure->subject <= SUBJECT_CLASS && !figure->group &&
		 span_starts_with(span_of(figure->key), "busy_"))
		suggest_counted(text, sets, figure);
	else if (figure->subject == SUBJECT_GPU && strcmp(figure->key, "mean_busy_mhz") != 0)
		suggest_counted(text, sets,
				&(struct figure){ .subject = SUBJECT_ENGINE,
						  .name = "*",
						  .key = "busy_pct" });
}

bool figure_is_counted(const struct figure *figure)
{
	return figure->group && !strcmp(figure->group, "counted");
}

bool figure_survives_accuracy(const struct run_sets *sets, const struct figure *figure)
{
	static const char *const counts[] = { "requests", "requests_per_s", "cancelled", "wait_pct",
					      "engines" };

	if (figure->subject == SUBJECT_FRAMES)
		return !figure->group || !strcmp(figure->group, "time");
	for (size_t i = 0; !figure->group && i < COUNT_OF(counts); i++)
		if (!strcmp(figure->key, counts[i]))
			return true;
	if (figure->group && !strcmp(figure->group, "latency"))
		return !runs_certainty(sets->current, figure) &&
		       !runs_certainty(sets->baseline, figure);
	return figure_is_counted(figure) || (figure->group && !strcmp(figure->group, "wait"));
}

bool runs_differ_in_model(const struct run_sets *sets, const struct figure *figure)
{
	uint32_t differing = doubts_in(sets->current, figure) ^ doubts_in(sets->baseline, figure);

	return runs_certainty(sets->current, figure) &&
	       certainty_of(differing & DOUBT_BIT(DOUBT_SIDE_BY_SIDE), figure_key(figure));
}

bool runs_differ_in_source(const struct run_sets *sets, const char *stream)
{
	const char *first = NULL;
	const json_t *run;

	for (size_t i = 0; (run = runs_at(sets, i)); i++) {
		const char *source =
			values_text(values_get(run, "frames", stream), "source", first);

		if (first && strcmp(first, source) != 0)
			return true;
		first = source;
	}
	return false;
}

bool runs_have_warning(const json_t *runs, const char *code)
{
	const json_t *warning;
	size_t index;

	for (size_t i = 0; i < json_array_size(runs); i++)
		json_array_foreach(json_object_get(json_array_get(runs, i), "warnings"), index,
				   warning)
			if (!strcmp(values_text(warning, "code", ""), code))
				return true;
	return false;
}

bool runs_are_damaged(const json_t *runs)
{
	for (size_t i = 0; i < json_array_size(runs); i++)
		if (json_is_true(values_get(json_array_get(runs, i), "input", "damaged")))
			return true;
	return false;
}

bool runs_have_accuracy(const json_t *runs, enum accuracy accuracy)
{
	const char *name;
	json_t *engine;

	for (size_t i = 0; i < json_array_size(runs); i++)
		json_object_foreach(json_object_get(json_array_get(runs, i), "engines"), name,
				    engine)
			if (!strcmp(values_text(engine, "accuracy", ""), accuracy_names[accuracy]))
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

const char *runs_mixed_accuracy(const struct run_sets *sets, const char *glob)
{
	json_t *first_seen = json_object(), *run, *engine;
	const char *name, *mixed = NULL;

	for (size_t i = 0; !mixed && (run = runs_at(sets, i)); i++) {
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
