#include "account/stats/figures.h"

#include <math.h>
#include <stdlib.h>

json_t *figures_new(void)
{
	return json_pack("{sssi}", "format", JSON_FORMAT, "version", JSON_VERSION);
}

json_t *figures_of_stage(const struct distribution *stage, bool knowable)
{
	bool any = stage->count > 0;

	return json_pack("{so so so so so so so so}", "count", value_of_count(stage->count),
			 "total_ns", value_of_ns(any || knowable ? stage->total : UNKNOWN),
			 "mean_ns", value_of_ns(any ? llround(distribution_mean(stage)) : UNKNOWN),
			 "stddev_ns",
			 value_of_ns(any ? llround(distribution_deviation(stage)) : UNKNOWN),
			 "p50_ns", value_of_ns(any ? distribution_percentile(stage, 50) : UNKNOWN),
			 "p95_ns", value_of_ns(any ? distribution_percentile(stage, 95) : UNKNOWN),
			 "p99_ns", value_of_ns(any ? distribution_percentile(stage, 99) : UNKNOWN),
			 "max_ns", value_of_ns(any ? stage->largest : UNKNOWN));
}

static bool can_tell(const struct device *device, enum stage stage)
{
	switch (stage) {
	case STAGE_QUEUED:
		return device_shows_submits(device) && device_has(device, EVENT_ADD);
	case STAGE_RUNNABLE:
		return device_shows_submits(device);
	case STAGE_CTXSAVE:
		return device_shows_ports(device);
	case STAGE_LATENCY:
		return device_has(device, EVENT_ADD);
	case STAGE_WAIT:
		return device_has(device, EVENT_WAIT_BEGIN) && device_has(device, EVENT_WAIT_END);
	default:
		return device->accuracy != ACCURACY_UPPER_BOUND || device_has(device, EVENT_ADD);
	}
}

static void add_counts(json_t *figures, const struct engine_totals *totals,
		       const struct device *device, double duration_ns)
{
	bool measured = device_shows_ports(device);

	values_set(figures, "requests", value_of_count(totals->requests));
	values_set(figures, "requests_per_s",
		   duration_ns > 0
			   ? value_of_real((double)totals->requests * NS_PER_S / duration_ns)
			   : json_null());
	values_set(figures, "unfinished", value_of_count(totals->unfinished));
	values_set(figures, "partial", value_of_count(totals->partial));
	values_set(figures, "cancelled", value_of_count(totals->cancelled));
	values_set(figures, "merged", value_if(measured, value_of_count(totals->merged)));
	values_set(figures, "preemptions", value_if(measured, value_of_count(totals->preemptions)));
	values_set(figures, "prompt_end_pct",
		   value_if(device->accuracy == ACCURACY_UPPER_BOUND,
			    value_of_share((double)totals->prompt_ends,
					   (double)(totals->requests - totals->drivers_own))));
}

static void add_times(json_t *figures, const struct engine_totals *totals,
		      const struct device *device, double duration_ns)
{
	double idle_ns = duration_ns - (double)totals->usage.activity_ns[ACTIVITY_BUSY];
	double ready_ns = (double)totals->usage.activity_ns[ACTIVITY_IDLE_RUNNABLE],
	       blocked_ns = (double)totals->usage.activity_ns[ACTIVITY_IDLE_BLOCKED];
	bool executes = can_tell(device, STAGE_EXECUTE),
	     runnable = can_tell(device, STAGE_RUNNABLE), queued = can_tell(device, STAGE_QUEUED);
	const struct {
		const char *key;
		bool known;
		double ns;
	} shares[] = {
		{ "busy_pct", executes, (double)totals->usage.selected_busy_ns },
		{ "idle_pct", executes, idle_ns },
		{ "idle_runnable_pct", runnable, ready_ns },
		{ "idle_blocked_pct", queued, blocked_ns },
		{ "idle_empty_pct", device_has(device, EVENT_ADD),
		  idle_ns - ready_ns - blocked_ns },
		{ "runnable_pct", runnable, totals->usage.runnable_ns },
		{ "queued_pct", queued, totals->usage.queued_ns },
		{ "wait_pct", can_tell(device, STAGE_WAIT), totals->usage.wait_ns },
	};

	values_set(figures, "busy_ns",
		   value_if(executes, value_of_ns(totals->usage.selected_busy_ns)));
	for (size_t i = 0; i < COUNT_OF(shares); i++)
		values_set(figures, shares[i].key,
			   value_if(shares[i].known, value_of_share(shares[i].ns, duration_ns)));
}

static json_t *of_engine(const struct engine_totals *totals, const struct device *device,
			 uint32_t doubts, bool in_gpu, double duration_ns)
{
	json_t *figures =
		json_pack("{sssb}", "accuracy", accuracy_names[device->accuracy], "in_gpu", in_gpu);

	add_counts(figures, totals, device, duration_ns);
	add_times(figures, totals, device, duration_ns);
	/* Where requests finished but none gave a stage, its total is not 0 but unknown. */
	for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
		values_set(figures, stage_names[stage],
			   figures_of_stage(&totals->stages[stage],
					    can_tell(device, stage) &&
						    (stage == STAGE_WAIT || !totals->requests)));
	certainty_mark_engine(figures, doubts);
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
		if (!strncmp(name, engine->full_name, strlen(engine->info->device->name) + 1))
			return engine->device;
		first = first ? first : engine->device;
	}
	return first;
}

static void add_expected(json_t *figures, const struct overview *overview, const char *name,
			 double duration_ns)
{
	const struct device *device = device_for(overview, name);
	struct pattern *pattern = overview->selection->engine;
	struct engine_totals nothing = { 0 };

	for (size_t i = 0; i < overview->engine_count; i++)
		if (overview->engines[i].used && engine_is_called(&overview->engines[i], name))
			return;
	if (device && (!pattern || pattern_match(pattern, span_of(name))))
		values_set(figures, name,
			   of_engine(&nothing, device, device_doubts(device, NULL), true,
				     duration_ns));
}

static json_t *of_engines(const struct overview *overview, const struct totals *totals,
			  double duration_ns)
{
	const struct names *expected = &overview->selection->expected_engines;
	json_t *figures = json_object();

	for (size_t i = 0; i < overview->engine_count; i++) {
		const struct engine *engine = &overview->engines[i];

		/* An interval may be settled while the engine's first slice is still open. */
		if (!engine->listed &&
		    !(engine->selected &&
		      totals_of(totals, engine)->usage.activity_ns[ACTIVITY_BUSY]))
			continue;

		uint32_t doubts = totals_doubts(totals, engine);

		if (selection_limits_clients(overview->selection) &&
		    certainty_of(doubts, CLIENTS_FIGURE))
			doubts |= DOUBT_BIT(DOUBT_SOME_CLIENTS);
		values_set(figures, engine->name,
			   of_engine(totals_of(totals, engine), engine->device, doubts,
				     engine_is_in_gpu(engine), duration_ns));
	}
	for (size_t i = 0; i < expected->count; i++)
		add_expected(figures, overview, expected->items[i], duration_ns);
	return values_sorted_by_key(figures);
}

/* For an engine's name in the figures, which may be one that the user only expects. */
static char *class_of(const struct overview *overview, const char *name, bool *is_real)
{
	for (size_t i = 0; i < overview->engine_count; i++) {
		const struct engine *engine = &overview->engines[i];

		if (engine->used && !strcmp(engine->name, name)) {
			*is_real = engine->info->kind == ENGINE_REAL;
			return memory_printf("%.*s%s",
					     (int)(strlen(name) - strlen(engine->info->name)), name,
					     engine->info->class_name);
		}
	}
	*is_real = !strstr(name, ANY_ENGINE);
	return catalog_class_of(name);
}

/* A virtual engine's work ran on the real ones, so it adds to their load but not their number. */
static json_t *of_classes(const struct overview *overview, json_t *engines)
{
	json_t *classes = json_object(), *value;
	const char *name;

	json_object_foreach(engines, name, value) {
		bool is_real;
		char *class_name = class_of(overview, name, &is_real);
		const json_t *sums = json_object_get(classes, class_name);
		double count = (sums ? values_number(sums, "engines") : 0) + is_real;
		double busy_pct = (sums ? values_number(sums, "busy_pct") : 0) +
				  values_number(value, "busy_pct");
		json_int_t doubts = json_integer_value(json_object_get(sums, "doubts")) |
				    doubts_of_engine(value);

		values_set(classes, class_name,
			   json_pack("{sisosI}", "engines", (int)count, "busy_pct",
				     value_of_real(busy_pct), "doubts", doubts));
		free(class_name);
	}
	json_object_foreach(classes, name, value) {
		double count = fmax(values_number(value, "engines"), 1),
		       mean = values_number(value, "busy_pct") / count;

		values_set(value, "engines", json_integer((int)count));
		values_set(value, "busy_pct", value_of_real(mean > 100 ? 100 : mean));
		certainty_mark(value, (uint32_t)values_number(value, "doubts"), "busy_pct",
			       "busy_pct");
		json_object_del(value, "doubts");
	}
	return classes;
}

json_t *figures_of_mean_frequency(const struct gpu_usage *gpu)
{
	return gpu->known_mhz_ns ? value_of_real(gpu->mhz_ns / (double)gpu->known_mhz_ns)
				 : json_null();
}

static json_t *of_gpu(const struct overview *overview, const struct totals *totals, json_t *engines,
		      double duration_ns)
{
	const char *name;
	json_t *engine;
	bool known = !overview->loss.lacks_ends || totals->gpu.busy_ns;

	json_object_foreach(engines, name, engine)
		known &= !json_is_null(json_object_get(engine, "busy_ns")) ||
			 json_is_false(json_object_get(engine, "in_gpu"));
	return json_pack(
		"{so so so so}", "busy_ns",
		value_if(known, value_of_ns(totals->gpu.selected_busy_ns)), "busy_pct",
		value_if(known, value_of_share((double)totals->gpu.selected_busy_ns, duration_ns)),
		"idle_pct",
		value_if(known,
			 value_of_share(duration_ns - (double)totals->gpu.busy_ns, duration_ns)),
		"mean_busy_mhz",
		value_if(overview->has_frequency, figures_of_mean_frequency(&totals->gpu)));
}

void figures_add_engines(json_t *figures, const struct overview *overview,
			 const struct totals *totals, int64_t start_ns, int64_t end_ns)
{
	double duration_ns = (double)(end_ns - start_ns);
	json_t *engines = of_engines(overview, totals, duration_ns);

	values_set(figures, "window",
		   json_pack("{sososo}", "start_ns", value_of_ns(start_ns), "end_ns",
			     value_of_ns(end_ns), "duration_ns", value_of_ns(end_ns - start_ns)));
	values_set(figures, "gpu", of_gpu(overview, totals, engines, duration_ns));
	values_set(figures, "engines", engines);
	values_set(figures, "classes", of_classes(overview, engines));
	certainty_mark_gpu(figures);
}
