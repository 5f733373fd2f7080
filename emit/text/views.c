#include "emit/text/views.h"

#include "emit/text/abridge.h"
#include "emit/text/changes.h"

/* With --comm, the busy time is that of some clients, and the counter's that of all. */
static bool shows_counted(const struct engine_figures *engine)
{
	return figure_is_known(engine->counted.busy_ns) && !engine->counted.certainty &&
	       engine->busy_pct.certainty == CERTAINTY_AT_MOST;
}

void view_engines(struct grid *grid, const struct run *run)
{
	static const char *const titles[] = { "<engine", "requests", "busy",	 "idle",
					      "latency", "p99",	     "<accuracy" };

	grid_columns(grid, titles, COUNT_OF(titles));
	FOR_EACH(const struct engine_figures, engine, run->engines) {
		bool is_counted = shows_counted(engine);

		grid_text(grid, engine->name);
		grid_figure(grid, engine->requests, UNIT_NUMBER);
		grid_figure(grid, is_counted ? engine->counted.busy_pct : engine->busy_pct,
			    UNIT_PCT);
		grid_figure(grid, is_counted ? engine->counted.idle_pct : engine->idle_pct,
			    UNIT_PCT);
		grid_figure(grid, engine->stages[STAGE_LATENCY].mean_ns, UNIT_NS);
		grid_figure(grid, abridge_statistics(engine->stages[STAGE_LATENCY]).p99_ns,
			    UNIT_NS);
		grid_text(grid, is_counted ? "counted" : accuracy_names[engine->accuracy]);
	}
	if (!run->engines.count)
		return;
	grid_text(grid, "GPU");
	grid_text(grid, "");
	grid_figure(grid, run->gpu.busy_pct, UNIT_PCT);
	grid_figure(grid, run->gpu.idle_pct, UNIT_PCT);
	while (grid->cells.count % COUNT_OF(titles))
		grid_text(grid, "");
}

void view_queues(struct grid *grid, const struct run *run)
{
	static const char *const titles[] = { "<engine", "idle: ready",		 "blocked",
					      "no work", "mean depth: runnable", "queued",
					      "waits" };

	grid_columns(grid, titles, COUNT_OF(titles));
	FOR_EACH(const struct engine_figures, engine, run->engines) {
		grid_text(grid, engine->name);
		grid_figure(grid, engine->idle_runnable_pct, UNIT_PCT);
		grid_figure(grid, engine->idle_blocked_pct, UNIT_PCT);
		grid_figure(grid, engine->idle_empty_pct, UNIT_PCT);
		grid_text(grid, figure_depth_label(engine->runnable_pct).text);
		grid_text(grid, figure_depth_label(engine->queued_pct).text);
		grid_text(grid, figure_depth_label(engine->wait_pct).text);
	}
}

void view_incidents(struct grid *grid, const struct run *run)
{
	static const char *const titles[] = { "<engine", "preemptions", "unfinished", "partial",
					      "cancelled" };

	grid_columns(grid, titles, COUNT_OF(titles));
	FOR_EACH(const struct engine_figures, engine, run->engines) {
		const struct figure counts[] = { engine->preemptions, engine->unfinished,
						 engine->partial, engine->cancelled };
		bool has_any = false;

		for (size_t i = 0; i < COUNT_OF(counts); i++)
			has_any |= figure_value(counts[i]) > 0;
		if (!has_any)
			continue;
		grid_text(grid, engine->name);
		for (size_t i = 0; i < COUNT_OF(counts); i++)
			grid_figure(grid, counts[i], UNIT_NUMBER);
	}
}

const char *view_selection(const struct overview *overview)
{
	return overview && selection_limits_clients(overview->selection)
		       ? "Busy time is that of the chosen clients, and idle time the engine's own. The rest went to other clients."
		       : "";
}

static void add_use(struct grid *grid, const struct client_figures *row)
{
	grid_figure(grid, row->requests, UNIT_NUMBER);
	grid_figure(grid, row->busy_ns, UNIT_NS);
	grid_figure(grid, row->busy_pct, UNIT_PCT);
}

void view_clients(struct grid *grid, const struct top_clients *top)
{
	const char *const titles[] = { top->by_process ? "<top processes" : "<top clients",
				       top->by_process ? "pid" : "tid",
				       "<engine",
				       "requests",
				       "busy time",
				       "busy" };

	grid_columns(grid, titles, COUNT_OF(titles));
	for (size_t i = 0; i < top->shown; i++) {
		const struct client_figures *row = &top->rows[i];

		grid_text(grid, text_or(row->comm, "(unknown)"));
		grid_figure(grid, top->by_process ? row->pid : row->tid, UNIT_NUMBER);
		grid_text(grid, row->engine);
		add_use(grid, row);
	}
	if (top->shown == top->count)
		return;
	grid_format(grid, "(%zu more)", top->count - top->shown);
	grid_text(grid, "");
	grid_text(grid, "");
	add_use(grid, &top->rest);
}

static void add_spread(struct grid *grid, struct figure spread)
{
	grid_format(grid, "%s%s", figure_is_known(spread) ? "+-" : "",
		    figure_label(spread, UNIT_PCT).text);
}

void view_comparison(struct grid *grid, const struct changes *changes)
{
	static const char *const titles[] = { "<figure", "base",   "spread", "now",
					      "spread",	 "change", "p" };
	bool base_spread = false, now_spread = false, tested = false;

	FOR_EACH(const struct compared, row, changes->comparison) {
		base_spread |= figure_is_known(row->base_spread_pct);
		now_spread |= figure_is_known(row->now_spread_pct);
		tested |= figure_is_known(row->p_value);
	}
	grid_columns(grid, titles, base_spread ? 3 : 2);
	grid_columns(grid, titles + 3, now_spread ? 2 : 1);
	grid_columns(grid, titles + 5, tested ? 2 : 1);
	FOR_EACH(const struct compared, row, changes->comparison) {
		grid_text(grid, row->metric);
		grid_figure(grid, row->base, row->unit);
		if (base_spread)
			add_spread(grid, row->base_spread_pct);
		grid_figure(grid, row->now, row->unit);
		if (now_spread)
			add_spread(grid, row->now_spread_pct);
		grid_format(grid, "%s%s", figure_value(row->change_pct) > 0 ? "+" : "",
			    figure_label(row->change_pct, UNIT_PCT).text);
		if (tested)
			grid_format(grid, figure_is_known(row->p_value) ? "%.3f" : "-",
				    figure_value(row->p_value));
	}
}

void view_window(struct strbuf *text, const struct run *run)
{
	strbuf_addf(text, "%s, from %s to %s; %s events",
		    figure_label(run->window.duration_ns, UNIT_NS).text,
		    figure_label(run->window.start_ns, UNIT_TIMESTAMP).text,
		    figure_label(run->window.end_ns, UNIT_TIMESTAMP).text,
		    figure_label(run->input.events, UNIT_NUMBER).text);
	if (figure_is_known(run->gpu.mean_busy_mhz))
		strbuf_addf(text, "; %s while busy",
			    figure_label(run->gpu.mean_busy_mhz, UNIT_MHZ).text);
}

static void add_counted(struct strbuf *text, const struct run *run)
{
	struct strbuf names = { 0 };

	FOR_EACH(const struct engine_figures, engine, run->engines)
		if (shows_counted(engine))
			strbuf_list(&names, ", ", "%s", engine->name);
	if (names.length)
		strbuf_list(text, " ",
			    "The busy and idle time of %s come from the hardware's counters.",
			    names.text);
	FOR_EACH(const struct class_figures, class, run->classes) {
		struct strbuf any = { 0 };

		strbuf_addf(&any, "%s" ANY_ENGINE, class->name);
		if (figure_is_known(class->counted.busy_ns) && run_engine(run, any.text))
			strbuf_list(text, " ",
				    "By the counters, the %s engines were %s busy on average.",
				    class->name,
				    figure_label(class->counted.busy_pct, UNIT_PCT).text);
	}
}

const char *view_damage(const struct run *run)
{
	return run_is_damaged(run)
		       ? "The trace is damaged: events are missing, so these figures are unsure."
		       : NULL;
}

void view_doubts(struct strbuf *text, const struct run *run)
{
	if (run_doubts(run))
		strbuf_addf(text, "%s is at most, %s at least and %s an estimate.",
			    certainty_signs[CERTAINTY_AT_MOST], certainty_signs[CERTAINTY_AT_LEAST],
			    certainty_signs[CERTAINTY_ESTIMATE]);
	add_counted(text, run);
	doubts_explain(text, run_doubts(run));
	FOR_EACH(const struct engine_figures, engine, run->engines)
		if (!engine_figures_in_gpu(engine))
			strbuf_list(text, " ",
				    "%s is not the GPU's work, and is left out of its total.",
				    engine->name);
}

void view_engine_line(struct strbuf *text, const struct engine_figures *engine)
{
	strbuf_addf(text, "%s: %s", engine->name, accuracy_names[engine->accuracy]);
	if (engine->busy_pct.certainty)
		strbuf_addf(text, ", %sbusy", certainty_signs[engine->busy_pct.certainty]);
	for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
		if (engine->stages[stage].certainty)
			strbuf_addf(text, ", %s%s",
				    certainty_signs[engine->stages[stage].certainty],
				    stage_names[stage]);
}

const char *const gate_outcome_names[GATE_OUTCOMES] = { "PASS", "FAIL", "UNKNOWN", "WARN" };

uint32_t view_gate_outcome(const struct gate_result *result)
{
	return result->status != GATE_PASS && result->warn_only.integer ? GATE_WARNS
									: result->status;
}

/* With all its digits if rounding would hide how it differs from `other`. */
static void add_number(struct strbuf *text, struct figure figure, struct figure other,
		       enum field_type unit)
{
	const char *sign = certainty_signs[figure.certainty];

	other.certainty = figure.certainty;
	if (figure_value(figure) == figure_value(other) ||
	    strcmp(figure_label(figure, unit).text, figure_label(other, unit).text) != 0)
		strbuf_addf(text, "%s", figure_label(figure, unit).text);
	else if (unit == UNIT_NS || unit == UNIT_TIMESTAMP)
		strbuf_addf(text, "%s%.15g ns", sign, figure_value(figure));
	else
		strbuf_addf(text, "%s%.15g%s", sign, figure_value(figure),
			    unit == UNIT_PCT ? "%" : "");
}

void view_gate(struct strbuf *text, const struct gate_result *result)
{
	const char *metric = text_or(result->short_metric, result->metric);

	if (result->reason) {
		strbuf_addf(text, "%s: %s", metric, result->reason);
		return;
	}
	strbuf_addf(text, "%s is ", metric);
	add_number(text, result->value, result->limit, result->unit);
	strbuf_addf(text, "; the limit is %s ", relation_signs[result->relation]);
	add_number(text, result->limit, result->value, result->unit);
	if (figure_is_known(result->base))
		strbuf_addf(text, "; the baseline is %s",
			    figure_label(result->base, result->unit).text);
	if (figure_is_known(result->p_value))
		strbuf_addf(text, "; p = %.3f", figure_value(result->p_value));
	if (result->hint)
		strbuf_addf(text, ". This is not proven, as %s", result->hint);
}

void view_movers(struct strbuf *text, const struct gate_result *result)
{
	const struct mover *stage = result->stage_moved, *client = result->client_moved;

	if (result->change)
		view_change(text, "What changed most for it", result->change);
	else if (stage)
		strbuf_list(text, " ",
			    "The stage that moved most is %s on %s, whose mean went from %s to %s.",
			    stage->stage, stage->engine, figure_label(stage->base_ns, UNIT_NS).text,
			    figure_label(stage->now_ns, UNIT_NS).text);
	if (client)
		strbuf_list(text, " ",
			    "The client that moved most is %s, whose busy time went from %s to %s.",
			    client->comm, figure_label(client->base_ns, UNIT_NS).text,
			    figure_label(client->now_ns, UNIT_NS).text);
}
