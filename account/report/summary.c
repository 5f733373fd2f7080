#include "account/report/summary.h"

#include <inttypes.h>
#include <stdlib.h>

#include "account/frame/judge.h"
#include "account/stats/clients.h"
#include "account/stats/counted.h"
#include "account/stats/input.h"
#include "base/nearest.h"
#include "parse/advice.h"

const struct report *const reports[] = {
	&frames_report,	  &causes_report, &phases_report,    &clients_report,
	&contexts_report, &stages_report, &histogram_report, &slowest_report,
	&gaps_report,	  &waits_report,  &overlap_report,   &hotspot_report,
	&warmup_report,	  &freq_report,	  &lanes_report,     NULL,
};

static void plan(struct summary *summary, const struct report *report, bool is_named)
{
	size_t i = 0;

	while (i < summary->sections.count && summary->sections.items[i].report != report)
		i++;
	ARRAY_AT(summary->sections, i)->report = report;
	summary->sections.items[i].is_named |= is_named;
	summary->wants |= report->wants;
}

static bool plan_by_name(struct summary *summary, const char *name, struct error *error)
{
	struct strbuf names = { 0 };
	struct nearest nearest;
	bool found = false;

	nearest_start(&nearest, span_of(name));
	for (const struct report *const *report = reports; *report; report++) {
		if (!strcmp(name, (*report)->name) || !strcmp(name, "all")) {
			plan(summary, *report, !strcmp(name, (*report)->name));
			found = true;
		}
		nearest_offer(&nearest, (*report)->name);
		strbuf_list(&names, ", ", "%s", (*report)->name);
	}
	if (found)
		return true;
	nearest_offer_synonyms(
		&nearest,
		"latency=slowest idle=gaps processes=clients fps=frames why=causes frequency=freq");
	return error_trouble(error,
			     "--report: there is no report '%s'\nhint: %s%s%sThere are %s and all",
			     name, *nearest.word ? "did you mean '" : "", nearest.word,
			     *nearest.word ? "'? " : "", names.text);
}

bool summary_plan(struct summary *summary, const struct report_options *options, uint32_t wants,
		  struct error *error)
{
	summary->options = options;
	summary->wants = wants | (options->request.wanted ? request_report.wants : 0);
	for (size_t i = 0; i < options->names.count; i++)
		if (!plan_by_name(summary, options->names.items[i], error))
			return false;
	return true;
}

void summary_ask(const struct summary *summary, struct trace *trace)
{
	const struct frame_options *frames = &summary->options->frames;

	trace->wants_frames = summary->wants & WANTS_FRAMES;
	trace->wants_marks =
		(summary->wants & WANTS_MARKS) || (trace->wants_frames && !frames->source);
	trace->wants_timelines = summary->wants & WANTS_CAUSES;
	trace->boundary_name = frames->event;
}

static void start(struct summary *summary, struct section *section, const struct report *report,
		  struct account *account)
{
	section->report = report;
	section->state = memory_zeroed(report->state_size);
	*(struct report_base *)section->state =
		(struct report_base){ account_overview(account), &summary->stats, summary->options,
				      &summary->history, &summary->frames };
	account_observe(account, &report->observer, section->state);
	summary->stats.warmups.keeps_all |= report == &warmup_report;
}

void summary_follow(struct summary *summary, struct account *account, bool classic)
{
	stats_follow(&summary->stats, account);
	if (summary->wants & WANTS_CAUSES)
		history_follow(&summary->history, account);
	if (summary->wants & WANTS_FRAMES)
		frames_follow(&summary->frames, &summary->options->frames, &summary->history,
			      account);
	for (size_t i = 0; i < summary->sections.count; i++)
		start(summary, &summary->sections.items[i], summary->sections.items[i].report,
		      account);
	if (summary->options->request.wanted)
		start(summary, &summary->request, &request_report, account);
	if (summary->wants & WANTS_ANSWERS) {
		start(summary, &summary->slowest, &slowest_report, account);
		start(summary, &summary->gaps, &gaps_report, account);
	}
	if (classic)
		start(summary, &summary->classic, &classic_report, account);
}

static void explain_lack(struct strbuf *reason, const struct section *section,
			 const struct trace *trace)
{
	const struct report *report = section->report;
	struct strbuf events = { 0 };

	strbuf_addf(reason, "this trace cannot give the %s report", report->name);
	advice_list_events(trace, report->needs, &events);
	if (report->add_hint)
		report->add_hint(section->state, reason);
	else if (events.length)
		strbuf_addf(reason, "; where the kernel allows, record %s", events.text);
	else
		strbuf_addf(reason, ", as no event tells that of the chosen engines");
}

static void add_report(json_t *figures, struct section *section, const struct trace *trace)
{
	const struct report *report = section->report;
	json_t *warnings = json_object_get(figures, "warnings");
	struct strbuf reason = { 0 };

	section->value = report->result(section->state);
	if (report->add_warnings)
		report->add_warnings(section->state, figures);
	if (!report->table_only)
		json_object_set(json_object_get(figures, "reports"), report->name,
				section->value ? section->value : json_null());
	if (report == &frames_report && (section->value || section->is_named))
		values_set(figures, "frames",
			   section->value ? json_incref(section->value) : json_object());
	if (section->value || (report->is_rare && !section->is_named))
		return;
	explain_lack(&reason, section, trace);
	values_add_warning(figures, "report_unavailable", "%s", reason.text);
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

static void add_answers(struct summary *summary)
{
	summary->answers = json_pack("{so so? so s[]}", "frames",
				     judge_figures(&summary->frames, summary->options->top),
				     "slowest", slowest_report.result(summary->slowest.state),
				     "gaps", gaps_report.result(summary->gaps.state), "warnings");
	if (!json_object_get(summary->figures, "frames"))
		cause_warnings_add(summary->answers, summary->frames.cpus.has_wakings);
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
	input_add(figures, trace, overview);
	input_add_machine(figures, trace, overview);
	input_add_selection(figures, overview);
	clients_add(figures, &summary->stats);
	clients_add_processes(figures, trace->catalog.newest_task);
	rank_clients(summary);
	values_set(figures, "findings", json_array());
	values_set(figures, "warnings", json_array());
	warnings_add(figures, trace, overview);
	counted_add(figures, overview);
	if (summary->wants & WANTS_FRAMES)
		judge_streams(&summary->frames);
	if (summary->sections.count)
		values_set(figures, "reports", json_object());
	for (size_t i = 0; i < summary->sections.count; i++)
		add_report(figures, &summary->sections.items[i], trace);
	findings_add(figures, &summary->stats);
	cause_warnings_add(figures, summary->frames.cpus.has_wakings);
	if (summary->frames.has_more_streams)
		values_add_warning(
			figures, "many_streams",
			"only the first %d threads with frames are followed; --comm chooses among them",
			MAX_STREAMS);
	if (summary->wants & WANTS_ANSWERS)
		add_answers(summary);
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

static bool is_of_comparison(struct span code)
{
	return span_starts_with(code, "different_") || span_starts_with(code, "damaged_") ||
	       span_equals(code, "within_noise");
}

/* What a run said of its trace still holds. Each kind comes from the first run that has it. */
static json_t *warnings_of_runs(const json_t *runs)
{
	json_t *warnings = json_array(), *first_runs = json_object(), *run, *warning;
	size_t i, j;

	json_array_foreach(runs, i, run) {
		json_array_foreach(json_object_get(run, "warnings"), j, warning) {
			const char *code = values_text(warning, "code", NULL);

			if (!code || is_of_comparison(span_of(code)) ||
			    values_number(first_runs, code) < (double)i)
				continue;
			values_set(first_runs, code, value_of_count(i));
			values_add_row(warnings, "{ssss}", "code", code, "message",
				       values_text(warning, "message", ""));
		}
	}
	json_decref(first_runs);
	return warnings;
}

static void recall_section(struct section *section, const json_t *figures, size_t runs)
{
	json_t *value = values_get(figures, "reports", section->report->name);

	if (runs == 1 && !section->report->table_only)
		section->value = json_is_null(value) ? NULL : json_incref(value);
	else if (section->is_named && section->report != &frames_report)
		section->reason =
			"To see this report, give one trace as the input, without --current.";
}

void summary_of_runs(struct summary *summary, json_t *runs)
{
	json_t *figures = summary->figures =
		json_copy(json_array_get(runs, json_array_size(runs) - 1));

	summary->runs = runs;
	/* These were about the circumstances of that run, not of this one. */
	json_object_del(figures, "gates");
	json_object_del(figures, "comparison");
	json_object_del(figures, "changes");
	json_object_del(figures, "unchanged");
	json_object_del(figures, "incomparable");
	json_object_del(figures, "base_label");
	values_set(figures, "warnings", warnings_of_runs(runs));
	rank_clients(summary);
	for (size_t i = 0; i < summary->sections.count; i++)
		recall_section(&summary->sections.items[i], figures, json_array_size(runs));
}

void summary_of_failure(struct summary *summary, const struct trace *trace,
			const struct error *error)
{
	json_decref(summary->figures);
	summary->figures = figures_new();
	summary->failed = true;
	if (trace)
		input_add(summary->figures, trace, NULL);
	values_set(summary->figures, "warnings", json_array());
	values_add_warning(summary->figures, error->code, "%.*s",
			   error->has_private_hint ? (int)strcspn(error->message, "\n") : -1,
			   error->message);
}

void summary_add_ending(struct summary *summary, const struct error *command_error,
			bool was_interrupted)
{
	if (command_error->status)
		values_add_warning(summary->figures, "command_failed", "%s",
				   command_error->message);
	if (was_interrupted)
		values_add_warning(
			summary->figures, "interrupted",
			"the traced command was interrupted, so the figures are of a part of its run");
}

const char *summary_bad_ending(const json_t *figures)
{
	const json_t *warning;
	size_t index;

	json_array_foreach(json_object_get(figures, "warnings"), index, warning)
		if (!strcmp(values_text(warning, "code", ""), "command_failed") ||
		    !strcmp(values_text(warning, "code", ""), "interrupted"))
			return values_text(warning, "message", "");
	return NULL;
}

bool summary_is_good(const json_t *figures)
{
	return json_object_get(figures, "engines") && !summary_bad_ending(figures) &&
	       !json_is_true(values_get(figures, "input", "damaged"));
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
	release_section(&summary->slowest);
	release_section(&summary->gaps);
	stats_release(&summary->stats);
	frames_release(&summary->frames);
	history_release(&summary->history);
	free(summary->sections.items);
	json_decref(summary->figures);
	json_decref(summary->answers);
	json_decref(summary->runs);
	json_decref(summary->top.rest);
}
