#include "account/stats/input.h"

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
void input_add_filters(json_t *figures, const struct selection *selection)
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
