#include "emit/text/views.h"

#include <math.h>

#include "emit/text/changes.h"

static void add_row(struct grid *grid, const char *name, const json_t *object,
		    const char *const *keys, size_t count)
{
	grid_text(grid, name);
	for (size_t i = 0; i < count; i++)
		grid_figure(grid, object, keys[i]);
}

/* With --comm, the busy time is that of some clients, and the counter's that of all. */
static bool shows_counted(const json_t *engine)
{
	return json_object_get(engine, "counted") && !certainty_in(engine, "counted") &&
	       certainty_in(engine, "busy_pct") == CERTAINTY_AT_MOST;
}

void view_engines(struct grid *grid, const json_t *figures)
{
	static const char *const titles[] = { "<engine", "requests", "busy",	 "idle",
					      "latency", "p99",	     "<accuracy" };
	const json_t *gpu = json_object_get(figures, "gpu");
	const char *name;
	json_t *engine;

	grid_columns(grid, titles, COUNT_OF(titles));
	json_object_foreach(json_object_get(figures, "engines"), name, engine) {
		const json_t *usage =
			shows_counted(engine) ? json_object_get(engine, "counted") : engine;

		grid_text(grid, name);
		grid_figure(grid, engine, "requests");
		grid_figure(grid, usage, "busy_pct");
		grid_figure(grid, usage, "idle_pct");
		grid_text(grid, figure_of_stage(engine, "latency", "mean_ns").text);
		grid_text(grid, figure_of_stage(engine, "latency", "p99_ns").text);
		grid_text(grid,
			  usage == engine ? values_text(engine, "accuracy", NULL) : "counted");
	}
	grid_text(grid, "GPU");
	grid_text(grid, "");
	grid_figure(grid, gpu, "busy_pct");
	grid_figure(grid, gpu, "idle_pct");
	while (grid->cells.count % COUNT_OF(titles))
		grid_text(grid, "");
}

void view_queues(struct grid *grid, const json_t *figures)
{
	static const char *const titles[] = { "<engine", "idle: ready",		 "blocked",
					      "no work", "mean depth: runnable", "queued",
					      "waits" };
	static const char *const idle[] = { "idle_runnable_pct", "idle_blocked_pct",
					    "idle_empty_pct" };
	static const char *const depths[] = { "runnable_pct", "queued_pct", "wait_pct" };
	const char *name;
	json_t *engine;

	grid_columns(grid, titles, COUNT_OF(titles));
	json_object_foreach(json_object_get(figures, "engines"), name, engine) {
		add_row(grid, name, engine, idle, COUNT_OF(idle));
		for (size_t i = 0; i < COUNT_OF(depths); i++)
			grid_text(grid, figure_of_depth(engine, depths[i]).text);
	}
}

void view_incidents(struct grid *grid, const json_t *figures)
{
	static const char *const titles[] = { "<engine", "preemptions", "unfinished", "partial",
					      "cancelled" };
	const char *name;
	json_t *engine;

	grid_columns(grid, titles, COUNT_OF(titles));
	json_object_foreach(json_object_get(figures, "engines"), name, engine) {
		bool has_any = false;

		for (size_t i = 1; i < COUNT_OF(titles); i++)
			has_any |= values_number(engine, titles[i]) > 0;
		if (has_any)
			add_row(grid, name, engine, titles + 1, COUNT_OF(titles) - 1);
	}
}

const char *view_selection(const struct overview *overview)
{
	return overview && selection_limits_clients(overview->selection)
		       ? "Busy time is that of the chosen clients, and idle time the engine's own. The rest went to other clients."
		       : "";
}

void view_clients(struct grid *grid, const struct top_clients *top)
{
	const char *id = top->by_process ? "pid" : "tid";
	const char *const titles[] = { top->by_process ? "<top processes" : "<top clients",
				       id,
				       "<engine",
				       "requests",
				       "busy time",
				       "busy" };
	const char *const keys[] = { id, "engine", "requests", "busy_ns", "busy_pct" };

	grid_columns(grid, titles, COUNT_OF(titles));
	for (size_t i = 0; i < top->count; i++)
		add_row(grid, values_text(json_array_get(top->rows, i), "comm", "(unknown)"),
			json_array_get(top->rows, i), keys, COUNT_OF(keys));
	if (!top->rest)
		return;
	grid_format(grid, "(%s more)", figure_of(top->rest, "rows").text);
	grid_text(grid, "");
	add_row(grid, "", top->rest, keys + 2, COUNT_OF(keys) - 2);
}

static bool any_has(const json_t *rows, const char *key)
{
	for (size_t i = 0; i < json_array_size(rows); i++)
		if (!isnan(values_number(json_array_get(rows, i), key)))
			return true;
	return false;
}

static void add_side(struct grid *grid, const json_t *row, const char *key,
		     const char *certainty_key, const char *spread_key, bool with_spread)
{
	grid_text(grid, figure_with_sign(json_object_get(row, key), values_text(row, "metric", ""),
					 certainty_named(values_text(row, certainty_key, NULL)))
				.text);
	if (with_spread)
		grid_format(grid, "%s%s", isnan(values_number(row, spread_key)) ? "" : "+-",
			    figure_of(row, spread_key).text);
}

void view_comparison(struct grid *grid, const json_t *figures)
{
	static const char *const titles[] = { "<figure", "base",   "spread", "now",
					      "spread",	 "change", "p" };
	const json_t *rows = json_object_get(figures, "comparison"), *row;
	bool base_spread = any_has(rows, "base_spread_pct"),
	     now_spread = any_has(rows, "now_spread_pct"), tested = any_has(rows, "p_value");
	size_t index;

	grid_columns(grid, titles, 2 + base_spread);
	grid_columns(grid, titles + 3, 1 + now_spread);
	grid_columns(grid, titles + 5, 1 + tested);
	json_array_foreach(rows, index, row) {
		double change = values_number(row, "change_pct"), p = values_number(row, "p_value");

		grid_figure(grid, row, "metric");
		add_side(grid, row, "base", "base_certainty", "base_spread_pct", base_spread);
		add_side(grid, row, "now", "certainty", "now_spread_pct", now_spread);
		grid_format(grid, "%s%s", change > 0 ? "+" : "", figure_of(row, "change_pct").text);
		if (tested)
			grid_format(grid, isnan(p) ? "-" : "%.3f", p);
	}
}

void view_window(struct strbuf *text, const json_t *figures)
{
	const json_t *window = json_object_get(figures, "window"),
		     *input = json_object_get(figures, "input"),
		     *gpu = json_object_get(figures, "gpu");

	strbuf_addf(text, "%s, from %s to %s; %s events", figure_of(window, "duration_ns").text,
		    figure_of(window, "start_ns").text, figure_of(window, "end_ns").text,
		    figure_of(input, "events").text);
	if (!isnan(values_number(gpu, "mean_busy_mhz")))
		strbuf_addf(text, "; %s while busy", figure_of(gpu, "mean_busy_mhz").text);
}

static void add_counted(struct strbuf *text, const json_t *figures)
{
	struct strbuf names = { 0 };
	const char *name;
	json_t *row;

	json_object_foreach(json_object_get(figures, "engines"), name, row)
		if (shows_counted(row))
			strbuf_list(&names, ", ", "%s", name);
	if (names.length)
		strbuf_list(text, " ",
			    "The busy and idle time of %s come from the hardware's counters.",
			    names.text);
	json_object_foreach(json_object_get(figures, "classes"), name, row) {
		struct strbuf any = { 0 };

		strbuf_addf(&any, "%s" ANY_ENGINE, name);
		if (json_object_get(row, "counted") && values_get(figures, "engines", any.text))
			strbuf_list(text, " ",
				    "By the counters, the %s engines were %s busy on average.",
				    name, figure_of_stage(row, "counted", "busy_pct").text);
	}
}

const char *view_damage(const json_t *figures)
{
	return json_is_true(values_get(figures, "input", "damaged"))
		       ? "The trace is damaged: events are missing, so these figures are unsure."
		       : NULL;
}

void view_doubts(struct strbuf *text, const json_t *figures)
{
	uint32_t doubts = doubts_of_figures(figures);
	const char *name;
	json_t *engine;

	if (doubts)
		strbuf_addf(text, "%s is at most, %s at least and %s an estimate.",
			    certainty_signs[CERTAINTY_AT_MOST], certainty_signs[CERTAINTY_AT_LEAST],
			    certainty_signs[CERTAINTY_ESTIMATE]);
	add_counted(text, figures);
	doubts_explain(text, doubts, NULL);
	json_object_foreach(json_object_get(figures, "engines"), name, engine)
		if (json_is_false(json_object_get(engine, "in_gpu")))
			strbuf_list(text, " ",
				    "%s is not the GPU's work, and is left out of its total.",
				    name);
}

void view_engine_line(struct strbuf *text, const char *name, const json_t *engine)
{
	strbuf_addf(text, "%s: %s", name, values_text(engine, "accuracy", ""));
	if (certainty_in(engine, "busy_pct"))
		strbuf_addf(text, ", %sbusy", certainty_signs[certainty_in(engine, "busy_pct")]);
	for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
		if (certainty_in(engine, stage_names[stage]))
			strbuf_addf(text, ", %s%s",
				    certainty_signs[certainty_in(engine, stage_names[stage])],
				    stage_names[stage]);
}

const char *const gate_status_names[GATE_STATUS_COUNT] = { "PASS", "WARN", "FAIL", "UNKNOWN" };

enum gate_status view_gate_status(const json_t *result)
{
	const char *status = values_text(result, "status", "");

	if (!strcmp(status, "pass"))
		return GATE_PASS;
	if (json_is_true(json_object_get(result, "warn_only")))
		return GATE_WARN;
	return !strcmp(status, "fail") ? GATE_FAIL : GATE_UNKNOWN;
}

/* With all its digits if rounding would hide how it differs from `other`. */
static void add_number(struct strbuf *text, const json_t *result, const char *key,
		       const char *other)
{
	const char *metric = values_text(result, "metric", "");
	struct label label = figure_label(json_object_get(result, key), metric);
	bool hides = values_number(result, key) != values_number(result, other) &&
		     !strcmp(label.text, figure_label(json_object_get(result, other), metric).text);

	if (hides)
		strbuf_addf(text, "%.15g%s", values_number(result, key),
			    span_ends_with(span_of(metric), "_ns")    ? " ns"
			    : span_ends_with(span_of(metric), "_pct") ? "%"
								      : "");
	else
		strbuf_addf(text, "%s", label.text);
}

void view_gate(struct strbuf *text, const json_t *result)
{
	const char *metric = values_text(result, "metric", ""),
		   *reason = values_text(result, "reason", NULL),
		   *sign = certainty_signs[certainty_named(values_text(result, "certainty", NULL))];
	double p = values_number(result, "p_value");

	if (reason) {
		strbuf_addf(text, "%s: %s", metric, reason);
		return;
	}
	strbuf_addf(text, "%s is %s", metric, sign);
	add_number(text, result, "value", "limit");
	strbuf_addf(text, "; the limit is %s ", values_text(result, "relation", ""));
	add_number(text, result, "limit", "value");
	if (!isnan(values_number(result, "base")))
		strbuf_addf(text, "; the baseline is %s",
			    figure_label(json_object_get(result, "base"), metric).text);
	if (!isnan(p))
		strbuf_addf(text, "; p = %.3f", p);
	if (values_text(result, "hint", NULL))
		strbuf_addf(text, ". This is not proven, as %s", values_text(result, "hint", ""));
}

void view_blame(struct strbuf *text, const json_t *result)
{
	const json_t *stage = json_object_get(result, "stage_moved"),
		     *client = json_object_get(result, "client_moved");

	if (json_object_get(result, "change"))
		view_change(text, "What changed most for it", json_object_get(result, "change"));
	else if (stage)
		strbuf_list(text, " ",
			    "The stage that moved most is %s on %s, whose mean went from %s to %s.",
			    values_text(stage, "stage", ""), values_text(stage, "engine", ""),
			    figure_of(stage, "base_ns").text, figure_of(stage, "now_ns").text);
	if (client)
		strbuf_list(text, " ",
			    "The client that moved most is %s, whose busy time went from %s to %s.",
			    values_text(client, "comm", ""), figure_of(client, "base_ns").text,
			    figure_of(client, "now_ns").text);
}
