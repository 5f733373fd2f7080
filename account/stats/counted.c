#include "account/stats/counted.h"

#include <stdlib.h>

#define APART_FROM_PCT 3

/* `counted` is a sum over so many engines. */
static struct counted_figures figures_of(const struct overview *overview,
					 const struct counted *counted, int64_t engines,
					 uint32_t certainty)
{
	double whole_ns = (double)engines * (double)window_duration(&overview->window),
	       busy_ns = (double)counted->busy_ns;
	struct counted_figures figures = { .busy_ns = figure_integer(counted->busy_ns),
					   .busy_pct = figure_share(busy_ns, whole_ns),
					   .idle_pct = figure_share(whole_ns - busy_ns, whole_ns) };

	certainty |= (double)counted->unread_ns > whole_ns / 100 ? CERTAINTY_AT_LEAST : 0;
	certainty |= (double)counted->guessed_ns > whole_ns / 100 ? CERTAINTY_ESTIMATE : 0;
	group_set_certainty(&counted_layout, &figures, (enum certainty)certainty);
	return figures;
}

/* Of an engine, or of a class, of this device. */
static struct strbuf key_of(const struct overview *overview, const struct device *device,
			    const char *name)
{
	struct strbuf key = { 0 };

	strbuf_addf(&key, "%s%s%s", overview->several_gpus ? device->name : "",
		    overview->several_gpus ? "/" : "", name);
	return key;
}

/* The counters then have work that the trace shows under another name. */
static bool has_virtual_engine(const struct overview *overview, const char *class_name)
{
	for (const struct engine *engine = overview->engines;
	     engine < overview->engines + overview->engine_count; engine++)
		if (engine->used && engine->is_virtual && engine->completed &&
		    !strcmp(engine->class_name, class_name))
			return true;
	return false;
}

/* An engine that only ran the work of a virtual one has a counter, but no figures of its own. */
static void add_to_class(struct run *run, const struct overview *overview,
			 const struct counted *member)
{
	char *class_name = hardware_class_of(member->engine);
	struct class_figures *row = list_find(&run->classes.rows, &class_layout,
					      key_of(overview, member->device, class_name).text);
	struct counted sum = { 0 };
	int64_t engines = 0;

	for (const struct counted *other = overview->counted.items;
	     other < overview->counted.items + overview->counted.count; other++) {
		char *other_class = hardware_class_of(other->engine);

		if (other->device == member->device && !strcmp(other_class, class_name)) {
			sum.busy_ns = saturated_sum(sum.busy_ns, other->busy_ns);
			sum.unread_ns = saturated_sum(sum.unread_ns, other->unread_ns);
			sum.guessed_ns = saturated_sum(sum.guessed_ns, other->guessed_ns);
			engines++;
		}
		free(other_class);
	}

	/* An engine that stayed idle may be missing from the mean. */
	bool may_lack_one = !overview->lists_counters && has_virtual_engine(overview, class_name);

	if (row)
		row->counted =
			figures_of(overview, &sum, engines, may_lack_one ? CERTAINTY_AT_MOST : 0);
	free(class_name);
}

static void check(struct strbuf *apart, const struct engine_figures *row,
		  const struct overview *overview, const struct counted *counted)
{
	char *class_name = hardware_class_of(counted->engine);
	double per_ns = 100 / (double)window_duration(&overview->window),
	       /* With --comm, busy time is only that of some clients. */
		traced_pct = 100 - figure_value(row->idle_pct),
	       counted_pct = (double)counted->busy_ns * per_ns,
	       slack_pct = APART_FROM_PCT + (double)counted->guessed_ns * per_ns;
	bool too_high = !row->idle_pct.certainty &&
			traced_pct - counted_pct > slack_pct + (double)counted->unread_ns * per_ns,
	     is_bound = row->accuracy == ACCURACY_UPPER_BOUND;

	if ((too_high || counted_pct - traced_pct > slack_pct) && !is_bound &&
	    !has_virtual_engine(overview, class_name))
		strbuf_list(apart, ", ", "%s (%.1f%% traced, %.1f%% counted)", counted->engine,
			    traced_pct, counted_pct);
	free(class_name);
}

void counted_add(struct run *run, const struct overview *overview)
{
	struct strbuf apart = { 0 };

	for (size_t i = 0; i < overview->counted.count; i++) {
		const struct counted *counted = &overview->counted.items[i];
		struct engine_figures *row =
			run_engine(run, key_of(overview, counted->device, counted->engine).text);

		add_to_class(run, overview, counted);
		if (!row)
			continue;
		row->counted = figures_of(overview, counted, 1, CERTAINTY_EXACT);
		check(&apart, row, overview, counted);
	}
	if (apart.length && !overview_is_damaged(overview))
		run_warn(
			run, WARNING_COUNTERS_DISAGREE,
			"the trace and the hardware's counters disagree on the busy time of %s. Trust the counters. Please report this as a bug in trace2stats, with the recording, which --keep saves",
			apart.text);
}
