#include "account/stats/input.h"

#include <math.h>

#define WHOLE_FROM_PCT 99

void input_add_machine(json_t *figures, const struct trace *trace, const struct overview *overview)
{
	json_t *devices = json_array();
	bool seen[MAX_ENGINES] = { 0 };

	for (size_t i = 0; i < overview->engine_count; i++) {
		if (!overview->engines[i].listed || !engine_is_in_gpu(&overview->engines[i]))
			continue;

		const struct device_info *device = overview->engines[i].info->device;

		if (device->named && !seen[device->index])
			values_append(devices, value_of_text(device->name));
		seen[device->index] = true;
	}
	values_set(figures, "machine",
		   json_pack("{so so}", "kernel",
			     value_of_text(*trace->kernel ? trace->kernel : NULL), "devices",
			     devices));
}

/* A pid is new in each run, so only its use is noted. */
static void add_filters(json_t *figures, const struct selection *selection)
{
	json_t *rings = json_object(), *unused;
	struct strbuf text = { 0 };
	const char *ring;

	if (selection->engine)
		strbuf_list(&text, " ", "--engine %s", pattern_text(selection->engine));
	if (selection->comm)
		strbuf_list(&text, " ", "--comm %s", pattern_text(selection->comm));
	if (selection->pid)
		strbuf_list(&text, " ", "--pid");
	for (size_t i = 0; i < selection->ignored_rings.count; i++)
		values_set(rings, selection->ignored_rings.items[i], json_true());
	rings = values_sorted_by_key(rings);
	json_object_foreach(rings, ring, unused)
		strbuf_list(&text, " ", "-i %s", ring);
	json_decref(rings);
	values_set(figures, "filters", value_of_text(text.text));
}

/* A time on the trace's clock is new in each run, so only its use is noted. */
static void add_moment(struct strbuf *text, const char *option, const struct moment *moment)
{
	if (moment->kind == MOMENT_MARK)
		strbuf_list(text, " ", "%s mark:%s", option, pattern_text(moment->mark));
	else if (moment->kind == MOMENT_RELATIVE)
		strbuf_list(text, " ", "%s +%s", option, units_timestamp(moment->ns).text);
	else if (moment->kind == MOMENT_ABSOLUTE && moment->ns)
		strbuf_list(text, " ", "%s", option);
}

void input_add_selected(json_t *figures, double requests_in_trace)
{
	double requests = 0;
	const char *name;
	json_t *engine;

	json_object_foreach(json_object_get(figures, "engines"), name, engine)
		requests += fmax(values_number(engine, "requests"), 0) +
			    fmax(values_number(engine, "unfinished"), 0) +
			    fmax(values_number(engine, "cancelled"), 0);
	values_set(figures, "selected_pct",
		   value_of_real(requests < requests_in_trace ? 100 * requests / requests_in_trace
							      : 100));
}

bool input_is_whole(const json_t *figures)
{
	return values_number(figures, "selected_pct") >= WHOLE_FROM_PCT;
}

void input_add_selection(json_t *figures, const struct overview *overview)
{
	const struct selection *selection = overview->selection;
	/* No option then tells how much of the run is left out. */
	bool starts_with_last_cpu = !selection->from.kind && overview->window.from_ns > 0;
	struct strbuf range = { 0 };

	add_filters(figures, selection);
	add_moment(&range, "--from", &selection->from);
	add_moment(&range, "--to", &selection->to);
	values_set(figures, "time_range", value_of_text(starts_with_last_cpu ? NULL : range.text));
	input_add_selected(figures, (double)overview->requests);
}

void input_add(json_t *figures, const struct trace *trace, const struct overview *overview)
{
	json_t *counts = json_object();

	for (size_t i = 0; i < trace->counts.count; i++)
		if (trace->counts.items[i]->count)
			values_set(counts, trace->counts.items[i]->name,
				   value_of_count(trace->counts.items[i]->count));
	values_set(figures, "input",
		   json_pack("{so so so so so so sb}", "events",
			     value_of_count(trace_events(trace)), "event_counts",
			     values_sorted_by_key(counts), "malformed_lines",
			     value_of_count(trace->malformed_lines), "lost_events",
			     value_of_count(trace->lost_events), "suspected_loss",
			     overview ? value_of_count(overview->loss.suspected) : json_null(),
			     "out_of_order",
			     overview ? value_of_count(overview->disorder.too_late) : json_null(),
			     "damaged",
			     overview ? overview_is_damaged(overview)
				      : trace->malformed_lines || trace->lost_events ||
						trace->cut_short));
}
