#include "account/report/summary.h"

#include <inttypes.h>
#include <stdlib.h>

#include "account/stats/clients.h"
#include "account/stats/counted.h"
#include "base/nearest.h"

const struct report *const reports[] = {
	&clients_report,
	&contexts_report,
	&stages_report,
	&histogram_report,
	&slowest_report,
	&gaps_report,
	&waits_report,
	&overlap_report,
	&hotspot_report,
	&warmup_report,
	&freq_report,
	&lanes_report,
	NULL,
};

static void plan(struct summary *summary, const struct report *report)
{
	for (size_t i = 0; i < summary->sections.count; i++)
		if (summary->sections.items[i].report == report)
			return;
	ARRAY_PUSH(summary->sections) = (struct section){ .report = report };
}

static bool plan_by_name(struct summary *summary, const char *name, struct error *error)
{
	struct strbuf names = { 0 };
	struct nearest nearest;
	bool found = false;

	nearest_start(&nearest, span_of(name));
	for (const struct report *const *report = reports; *report; report++) {
		if (!strcmp(name, (*report)->name) || !strcmp(name, "all")) {
			plan(summary, *report);
			found = true;
		}
		nearest_offer(&nearest, (*report)->name);
		strbuf_list(&names, ", ", "%s", (*report)->name);
	}
	return found ||
	       error_trouble(
		       error,
		       "--report: there is no report '%s'\nhint: did you mean '%s'? There are %s and all",
		       name, nearest.word, names.text);
}

bool summary_plan(struct summary *summary, const struct report_options *options,
		  struct error *error)
{
	summary->options = options;
	for (size_t i = 0; i < options->names.count; i++)
		if (!plan_by_name(summary, options->names.items[i], error))
			return false;
	return true;
}

static void start(struct summary *summary, struct section *section, const struct report *report,
		  struct account *account)
{
	section->report = report;
	section->state = memory_zeroed(report->state_size);
	*(struct report_base *)section->state =
		(struct report_base){ account_overview(account), &summary->stats,
				      summary->options };
	account_observe(account, &report->observer, section->state);
	summary->stats.warmups.keeps_all |= report == &warmup_report;
}

void summary_follow(struct summary *summary, struct account *account, bool classic)
{
	stats_follow(&summary->stats, account);
	for (size_t i = 0; i < summary->sections.count; i++)
		start(summary, &summary->sections.items[i], summary->sections.items[i].report,
		      account);
	if (summary->options->request.wanted)
		start(summary, &summary->request, &request_report, account);
	if (classic)
		start(summary, &summary->classic, &classic_report, account);
}

static void suggest_frequency(const struct overview *overview, struct strbuf *hint)
{
	for (const struct engine *engine = overview->engines;
	     engine < overview->engines + overview->engine_count; engine++)
		if (engine->listed && !strstr(hint->text, engine->info->driver->frequency_hint))
			strbuf_list(hint, "; or ", "%s", engine->info->driver->frequency_hint);
}

static void add_report(json_t *figures, struct section *section, const struct trace *trace,
		       const struct overview *overview)
{
	const struct report *report = section->report;
	json_t *warnings = json_object_get(figures, "warnings");
	struct strbuf events = { 0 };

	section->value = report->result(section->state);
	if (!report->table_only)
		json_object_set(json_object_get(figures, "reports"), report->name,
				section->value ? section->value : json_null());
	if (section->value)
		return;
	trace_suggest_events(trace, report->needs, &events);
	if (report == &freq_report)
		suggest_frequency(overview, &events);
	else if (events.length)
		strbuf_addf(&events, ", if the kernel has it");
	if (events.length)
		values_add_warning(figures, "report_unavailable",
				   "this trace cannot give the %s report; record %s", report->name,
				   events.text);
	else
		values_add_warning(
			figures, "report_unavailable",
			"this trace cannot give the %s report, as no event tells that of the chosen engines",
			report->name);
	section->reason =
		values_text(json_array_get(warnings, json_array_size(warnings) - 1), "message", "");
}

static void rank_clients(struct summary *summary)
{
	json_t *processes = json_object_get(summary->figures, "processes");

	summary->top.by_process = json_array_size(processes);
	summary->top.rows =
		summary->top.by_process ? processes : json_object_get(summary->figures, "clients");
	summary->top.count = json_array_size(summary->top.rows) < summary->options->top
				     ? json_array_size(summary->top.rows)
				     : (size_t)summary->options->top;
	summary->top.rest = clients_sum_rest(summary->top.rows, summary->top.count);
}

bool summary_of_trace(struct summary *summary, const struct trace *trace, struct error *error)
{
	const struct overview *overview = summary->stats.overview;
	json_t *figures = summary->figures = figures_new();

	stats_finish(&summary->stats);
	summary->runs = json_pack("[O]", figures);
	figures_add_engines(figures, overview, &summary->stats.totals, overview->window.start_ns,
			    overview->window.end_ns);
	values_set(json_object_get(figures, "window"), "unrecorded_ns",
		   value_of_ns(overview->window.unrecorded_ns));
	figures_add_input(figures, trace, overview);
	clients_add(figures, &summary->stats);
	clients_add_processes(figures, trace->catalog.newest_task);
	rank_clients(summary);
	findings_add(figures, &summary->stats);
	values_set(figures, "warnings", json_array());
	warnings_add(figures, trace, overview);
	counted_add(figures, overview);
	if (summary->sections.count)
		values_set(figures, "reports", json_object());
	for (size_t i = 0; i < summary->sections.count; i++)
		add_report(figures, &summary->sections.items[i], trace, overview);
	if (summary->classic.report)
		summary->classic.value = classic_report.result(summary->classic.state);
	if (!summary->request.report)
		return true;
	summary->request.value = request_report.result(summary->request.state);
	if (!summary->request.value)
		return error_no_answer(
			error, "no_match",
			"there is no request %" PRIu64 "/%" PRIu32 " among those selected\n"
			"hint: --csv lists every request, and --report=slowest the longest",
			summary->options->request.ctx, summary->options->request.seqno);
	json_object_set(figures, "request", summary->request.value);
	return true;
}

void summary_of_runs(struct summary *summary, json_t *runs)
{
	json_t *figures = summary->figures =
		json_copy(json_array_get(runs, json_array_size(runs) - 1));

	summary->runs = runs;
	/* These were about the circumstances of that run, not of this one. */
	json_object_del(figures, "gates");
	json_object_del(figures, "comparison");
	values_set(figures, "warnings", json_array());
	rank_clients(summary);
}

void summary_of_failure(struct summary *summary, const struct trace *trace,
			const struct error *error)
{
	json_decref(summary->figures);
	summary->figures = figures_new();
	summary->failed = true;
	if (trace)
		figures_add_input(summary->figures, trace, NULL);
	values_set(summary->figures, "warnings", json_array());
	values_add_warning(summary->figures, error->code, "%s", error->message);
}

static void release_section(struct section *section)
{
	if (section->state && section->report->release)
		section->report->release(section->state);
	free(section->state);
	json_decref(section->value);
}

void summary_release(struct summary *summary)
{
	for (size_t i = 0; i < summary->sections.count; i++)
		release_section(&summary->sections.items[i]);
	release_section(&summary->request);
	release_section(&summary->classic);
	stats_release(&summary->stats);
	free(summary->sections.items);
	json_decref(summary->figures);
	json_decref(summary->runs);
	json_decref(summary->top.rest);
}
