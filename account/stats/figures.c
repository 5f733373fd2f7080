#include "account/stats/figures.h"

#include <stdlib.h>

struct statistics figures_of_stage(const struct distribution *stage, bool knowable)
{
	bool any = stage->count > 0;

	return (struct statistics){
		.count = figure_count(stage->count),
		.total_ns = figure_integer(any || knowable ? stage->total : UNKNOWN),
		.mean_ns = figure_integer(any ? llround(distribution_mean(stage)) : UNKNOWN),
		.stddev_ns = figure_integer(any ? llround(distribution_deviation(stage)) : UNKNOWN),
		.p50_ns = figure_integer(any ? distribution_percentile(stage, 50) : UNKNOWN),
		.p95_ns = figure_integer(any ? distribution_percentile(stage, 95) : UNKNOWN),
		.p99_ns = figure_integer(any ? distribution_percentile(stage, 99) : UNKNOWN),
		.max_ns = figure_integer(any ? stage->largest : UNKNOWN),
	};
}

static bool can_tell(const struct device *device, enum stage stage)
{
	switch (stage) {
	case STAGE_QUEUED:
		return device->shows_submits && device->shows_adds;
	case STAGE_RUNNABLE:
		return device_shows_ready_times(device);
	case STAGE_CTXSAVE:
		return device->shows_ports;
	case STAGE_LATENCY:
		return device->shows_adds;
	case STAGE_WAIT:
		return device->shows_wait_begins && device->shows_wait_ends;
	default:
		return device->accuracy != ACCURACY_UPPER_BOUND || device->shows_adds;
	}
}

static struct engine_figures of_engine(const struct engine *engine,
				       const struct engine_totals *totals, uint32_t doubts,
				       double duration_ns)
{
	const struct device *device = engine->device;
	const struct engine_usage *usage = &totals->usage;
	double idle_ns = duration_ns - (double)usage->activity_ns[ACTIVITY_BUSY],
	       ready_ns = (double)usage->activity_ns[ACTIVITY_IDLE_RUNNABLE],
	       blocked_ns = (double)usage->activity_ns[ACTIVITY_IDLE_BLOCKED];
	bool executes = can_tell(device, STAGE_EXECUTE), has_ports = device->shows_ports,
	     runnable = can_tell(device, STAGE_RUNNABLE), queued = can_tell(device, STAGE_QUEUED);
	struct engine_figures figures = {
		.name = figure_text(engine->name),
		.accuracy = device->accuracy,
		.in_gpu = figure_integer(engine_is_in_gpu(engine)),
		.requests = figure_count(totals->requests),
		.requests_per_s = figure_real((double)totals->requests * NS_PER_S / duration_ns),
		.unfinished = figure_count(totals->unfinished),
		.partial = figure_count(totals->partial),
		.cancelled = figure_count(totals->cancelled),
		.merged = figure_if(has_ports, figure_count(totals->merged)),
		.preemptions = figure_if(has_ports, figure_count(totals->preemptions)),
		.prompt_end_pct =
			figure_if(device->accuracy == ACCURACY_UPPER_BOUND,
				  figure_share((double)totals->prompt_ends,
					       (double)(totals->requests - totals->drivers_own))),
		.busy_ns = figure_if(executes, figure_integer(usage->selected_busy_ns)),
		.busy_pct = figure_if(executes,
				      figure_share((double)usage->selected_busy_ns, duration_ns)),
		.idle_pct = figure_if(executes, figure_share(idle_ns, duration_ns)),
		.idle_runnable_pct = figure_if(runnable, figure_share(ready_ns, duration_ns)),
		.idle_blocked_pct = figure_if(queued, figure_share(blocked_ns, duration_ns)),
		.idle_empty_pct =
			figure_if(device->shows_adds,
				  figure_share(idle_ns - ready_ns - blocked_ns, duration_ns)),
		.runnable_pct = figure_if(runnable, figure_share(usage->runnable_ns, duration_ns)),
		.queued_pct = figure_if(queued, figure_share(usage->queued_ns, duration_ns)),
		.wait_pct = figure_if(can_tell(device, STAGE_WAIT),
				      figure_share(usage->wait_ns, duration_ns)),
		.doubts = doubts,
	};

	/* Where requests finished but none gave a stage, its total is not 0 but unknown. */
	for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
		figures.stages[stage] = figures_of_stage(
			&totals->stages[stage],
			can_tell(device, stage) && (stage == STAGE_WAIT || !totals->requests));
	row_apply_doubts(&engine_layout, &figures, doubts);
	return figures;
}

/* An engine that the trace never names is on the device that its name gives, or on the first. */
static const struct device *device_for(const struct overview *overview, const char *name)
{
	const struct device *first = NULL;

	for (size_t i = 0; i < overview->engine_count; i++) {
		const struct engine *engine = &overview->engines[i];

		if (!engine->used)
			continue;
		if (!strncmp(name, engine->full_name, strlen(engine->device->name) + 1))
			return engine->device;
		first = first ? first : engine->device;
	}
	return first;
}

static void add_expected(struct run *run, const struct overview *overview, const char *name,
			 double duration_ns)
{
	struct engine engine = { .name = name, .device = device_for(overview, name) };
	struct pattern *pattern = overview->selection->engine;

	for (size_t i = 0; i < overview->engine_count; i++)
		if (overview->engines[i].used && engine_is_called(&overview->engines[i], name))
			return;
	if (engine.device && !run_engine(run, name) &&
	    (!pattern || pattern_match(pattern, span_of(name))))
		ARRAY_PUSH(run->engines) = of_engine(&engine, &(struct engine_totals){ 0 },
						     engine.device->doubts, duration_ns);
}

static void add_engines(struct run *run, const struct overview *overview,
			const struct totals *totals, double duration_ns)
{
	const struct names *expected = &overview->selection->expected_engines;

	for (size_t i = 0; i < overview->engine_count; i++) {
		const struct engine *engine = &overview->engines[i];

		/* An interval may be settled while the engine's first slice is still open. */
		if (!engine->listed &&
		    !(engine->selected &&
		      totals_of(totals, engine)->usage.activity_ns[ACTIVITY_BUSY]))
			continue;

		uint32_t doubts = totals_doubts(totals, engine);

		if (selection_limits_clients(overview->selection) &&
		    certainty_of(&client_doubts, doubts))
			doubts |= DOUBT_BIT(DOUBT_SOME_CLIENTS);
		ARRAY_PUSH(run->engines) =
			of_engine(engine, totals_of(totals, engine), doubts, duration_ns);
	}
	for (size_t i = 0; i < expected->count; i++)
		add_expected(run, overview, expected->items[i], duration_ns);
	list_sort(&run->engines.rows, &engine_layout, offsetof(struct engine_figures, name));
}

/* For an engine's name in the figures, which may be one that the user only expects. */
static char *class_of(const struct overview *overview, const char *name, bool *is_real)
{
	for (size_t i = 0; i < overview->engine_count; i++) {
		const struct engine *engine = &overview->engines[i];

		if (engine->used && !strcmp(engine->name, name)) {
			*is_real = !engine->is_virtual;
			return figure_textf("%.*s%s",
					    (int)(strlen(name) - strlen(engine->short_name)), name,
					    engine->class_name);
		}
	}
	*is_real = !strstr(name, ANY_ENGINE);
	return hardware_class_of(name);
}

/* A virtual engine's work ran on the real ones, so it adds to their load but not their number. */
static void add_classes(struct run *run, const struct overview *overview)
{
	FOR_EACH(const struct engine_figures, engine, run->engines) {
		bool is_real;
		char *name = class_of(overview, engine->name, &is_real);
		struct class_figures *sums = list_find(&run->classes.rows, &class_layout, name);

		if (!sums)
			sums = LIST_ADD(&run->classes.rows, struct class_figures, figure_text(name),
					.engines = figure_count(0), .busy_pct = figure_real(0));

		enum certainty certainty = sums->busy_pct.certainty | engine->busy_pct.certainty;

		sums->engines.integer += is_real;
		sums->busy_pct =
			figure_real(figure_value(sums->busy_pct) + figure_value(engine->busy_pct));
		if (figure_is_known(sums->busy_pct))
			sums->busy_pct.certainty = certainty;
		free(name);
	}
	FOR_EACH(struct class_figures, class, run->classes) {
		class->engines.integer = max_ns(class->engines.integer, 1);
		class->busy_pct.real =
			figure_real(
				fmin(class->busy_pct.real / (double)class->engines.integer, 100))
				.real;
	}
}

struct figure figures_of_mean_frequency(const struct gpu_usage *gpu)
{
	return figure_real(gpu->mhz_ns / (double)gpu->known_mhz_ns);
}

static void set_gpu(struct run *run, const struct overview *overview, const struct gpu_usage *usage,
		    double duration_ns)
{
	bool known = !overview->loss.lacks_ends || usage->busy_ns;

	FOR_EACH(const struct engine_figures, engine, run->engines)
		known &= figure_is_known(engine->busy_ns) || !engine_figures_in_gpu(engine);
	run->gpu = (struct gpu_figures){
		.busy_ns = figure_if(known, figure_integer(usage->selected_busy_ns)),
		.busy_pct = figure_if(known,
				      figure_share((double)usage->selected_busy_ns, duration_ns)),
		.idle_pct = figure_if(
			known, figure_share(duration_ns - (double)usage->busy_ns, duration_ns)),
		.mean_busy_mhz =
			figure_if(overview->has_frequency, figures_of_mean_frequency(usage)),
	};
	row_apply_doubts(&gpu_layout, &run->gpu, run_gpu_doubts(run));
}

void figures_set_engines(struct run *run, const struct overview *overview,
			 const struct totals *totals, struct stretch when)
{
	int64_t duration_ns = when.end_ns - when.start_ns;

	run->window = (struct window_figures){ .start_ns = figure_integer(when.start_ns),
					       .end_ns = figure_integer(when.end_ns),
					       .duration_ns = figure_integer(duration_ns) };
	run->engines.is_present = run->classes.is_present = true;
	add_engines(run, overview, totals, (double)duration_ns);
	add_classes(run, overview);
	set_gpu(run, overview, &totals->gpu, (double)duration_ns);
}
