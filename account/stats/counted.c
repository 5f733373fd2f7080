#include "account/stats/counted.h"

#include <math.h>

#include "account/stats/certainty.h"

#define APART_FROM_PCT 3

static void set_counted(json_t *object, const struct overview *overview, double busy_ns,
			double engines)
{
	int64_t duration_ns = window_duration(&overview->window);
	double whole_ns = engines * (double)duration_ns;

	values_set(object, "counted",
		   json_pack("{sososo}", "busy_ns", value_of_ns(llround(busy_ns)), "busy_pct",
			     value_of_share(busy_ns, whole_ns), "idle_pct",
			     value_of_share(whole_ns - busy_ns, whole_ns)));
	if (overview->unread_ns > duration_ns / 100)
		values_set(json_object_get(object, "certainty"), "counted",
			   json_string(certainty_names[CERTAINTY_AT_LEAST]));
}

/* What the figures call an engine, or a class, of this device. The caller frees it. */
static char *name_on(const struct overview *overview, const struct device_info *device,
		     const char *name)
{
	return overview->several_gpus ? memory_printf("%s/%s", device->name, name)
				      : memory_printf("%s", name);
}

static bool is_of_class(const struct counted *counted, const struct device_info *device,
			const char *class_name)
{
	char *own = catalog_class_of(counted->engine);
	bool is = counted->device == device && !strcmp(own, class_name);

	free(own);
	return is;
}

/* An engine that only ran the work of a virtual one has a counter, but no figures of its own. */
static void add_to_class(json_t *classes, const struct overview *overview,
			 const struct counted *member)
{
	char *class_name = catalog_class_of(member->engine),
	     *name = name_on(overview, member->device, class_name);
	double busy_ns = 0, engines = 0;

	for (size_t i = 0; i < overview->counted.count; i++) {
		if (is_of_class(&overview->counted.items[i], member->device, class_name)) {
			busy_ns += (double)overview->counted.items[i].busy_ns;
			engines++;
		}
	}
	if (json_object_get(classes, name))
		set_counted(json_object_get(classes, name), overview, busy_ns, engines);
	free(class_name);
	free(name);
}

void counted_add(json_t *figures, const struct overview *overview)
{
	for (size_t i = 0; i < overview->counted.count; i++) {
		const struct counted *counted = &overview->counted.items[i];
		char *name = name_on(overview, counted->device, counted->engine);
		json_t *engine = values_get(figures, "engines", name);

		if (engine)
			set_counted(engine, overview, (double)counted->busy_ns, 1);
		add_to_class(json_object_get(figures, "classes"), overview, counted);
		free(name);
	}
}

/* The counter then has work that the trace shows under another name. */
static bool shares_with_virtual(const struct overview *overview, const struct engine_info *real)
{
	for (const struct engine *other = overview->engines;
	     other < overview->engines + overview->engine_count; other++)
		if (other->used && other->info->kind != ENGINE_REAL && other->completed &&
		    other->info->driver == real->driver &&
		    !strcmp(other->info->class_name, real->class_name))
			return true;
	return false;
}

void counted_check(json_t *figures, const struct overview *overview)
{
	double slack_pct =
		100.0 * (double)overview->unread_ns / (double)window_duration(&overview->window);
	struct strbuf apart = { 0 };

	for (const struct engine *engine = overview->engines;
	     engine < overview->engines + overview->engine_count; engine++) {
		const json_t *row =
			engine->listed ? values_get(figures, "engines", engine->name) : NULL;
		/* With --comm, busy time is only that of some clients. */
		double traced_pct = 100 - values_number(row, "idle_pct"),
		       counted_pct = values_number(json_object_get(row, "counted"), "busy_pct");
		bool too_high = traced_pct - counted_pct > APART_FROM_PCT + slack_pct,
		     too_low = counted_pct - traced_pct > APART_FROM_PCT;

		if ((too_high || too_low) && engine->device->accuracy != ACCURACY_UPPER_BOUND &&
		    !shares_with_virtual(overview, engine->info))
			strbuf_list(
				&apart, ", ", "%s (%s%.1f%% traced, %.1f%% counted)", engine->name,
				certainty_in(row, "idle_pct") ? certainty_signs[CERTAINTY_AT_MOST]
							      : "",
				traced_pct, counted_pct);
	}
	if (apart.length && !overview_is_damaged(overview))
		values_add_warning(
			figures, "counters_disagree",
			"the trace and the hardware's counters disagree on the busy time of %s. Trust the counters. Please report this as a bug in trace2stats, with the recording, which --keep saves",
			apart.text);
}
