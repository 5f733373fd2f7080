#include "account/stats/input.h"

#include <stdlib.h>

static void set_machine(struct machine *machine, const struct overview *overview)
{
	bool seen[MAX_ENGINES] = { 0 };

	machine->kernel = figure_text(overview->input.kernel);
	machine->devices.is_present = true;
	for (size_t i = 0; i < overview->engine_count; i++) {
		const struct device *device = overview->engines[i].device;

		if (!overview->engines[i].listed || !engine_is_in_gpu(&overview->engines[i]))
			continue;
		if (device->is_named && !seen[device->index])
			ARRAY_PUSH(machine->devices) = figure_text(device->name);
		seen[device->index] = true;
	}
}

/* A pid is new in each run, so only its use is noted. */
static char *describe_filters(const struct selection *selection)
{
	LIST(char *) rings = { 0 };
	struct strbuf text = { 0 };

	if (selection->engine)
		strbuf_list(&text, " ", "--engine %s", pattern_text(selection->engine));
	if (selection->comm)
		strbuf_list(&text, " ", "--comm %s", pattern_text(selection->comm));
	if (selection->pid)
		strbuf_list(&text, " ", "--pid");
	FOR_EACH(char *const, ring, selection->ignored_rings)
		ARRAY_PUSH(rings) = *ring;
	list_sort(&rings.rows, &text_layout, 0);
	for (size_t i = 0; i < rings.count; i++)
		if (!i || strcmp(rings.items[i], rings.items[i - 1]) != 0)
			strbuf_list(&text, " ", "-i %s", rings.items[i]);
	free(rings.items);
	return figure_text(text.text);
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

void input_set_selected(struct run *run, double requests_in_trace)
{
	double requests = 0;

	FOR_EACH(const struct engine_figures, engine, run->engines)
		requests += fmax(figure_value(engine->requests), 0) +
			    fmax(figure_value(engine->unfinished), 0) +
			    fmax(figure_value(engine->cancelled), 0);
	run->selected_pct = requests < requests_in_trace ? figure_share(requests, requests_in_trace)
							 : figure_real(100);
}

void input_set_circumstances(struct run *run, const struct overview *overview)
{
	const struct selection *selection = overview->selection;
	/* No option then tells how much of the run is left out. */
	bool starts_with_last_cpu = !selection->from.kind && overview->window.from_ns > 0;
	struct strbuf range = { 0 };

	set_machine(&run->machine, overview);
	run->filters = describe_filters(selection);
	add_moment(&range, "--from", &selection->from);
	add_moment(&range, "--to", &selection->to);
	run->time_range = figure_text(starts_with_last_cpu ? NULL : range.text);
	input_set_selected(run, (double)overview->requests);
}

void input_set(struct run *run, const struct overview *overview, bool has_figures)
{
	const struct input *input = &overview->input;
	bool is_damaged =
		has_figures ? overview_is_damaged(overview)
			    : input->malformed_lines || input->lost_events || input->cut_short;
	uint64_t events = 0;

	FOR_EACH(const struct event_total, total, input->events) {
		ARRAY_PUSH(run->input.event_counts) =
			(struct event_figures){ figure_text(total->name),
						figure_count(total->count) };
		events += total->count;
	}
	list_sort(&run->input.event_counts.rows, &event_layout,
		  offsetof(struct event_figures, name));
	run->input.events = figure_count(events);
	run->input.malformed_lines = figure_count(input->malformed_lines);
	run->input.lost_events = figure_count(input->lost_events);
	run->input.suspected_loss = figure_if(has_figures, figure_count(overview->loss.suspected));
	run->input.out_of_order = figure_if(has_figures, figure_count(overview->disorder.too_late));
	run->input.damaged = figure_integer(is_damaged);
}
