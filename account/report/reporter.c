#include "account/report/reporter.h"

#include <inttypes.h>
#include <stdlib.h>

#include "account/frame/frames.h"
#include "account/report/findings.h"
#include "account/report/warnings.h"
#include "account/stats/clients.h"
#include "account/stats/counted.h"
#include "account/stats/input.h"

struct follower {
	const struct report *report;
	struct report_base *state;
	enum {
		FOR_ALL, /* it is one of --report=all */
		FOR_NAME,
		FOR_ANSWERS,
		FOR_REQUEST,
		FOR_CLASSIC,
	} purpose;
};

struct reporter {
	struct records *records;
	const struct report_options *options;
	struct stats stats;
	struct history history;
	struct frames frames;
	ARRAY(struct follower) followers;
};

static void follow(struct reporter *reporter, const struct report *report, uint32_t purpose)
{
	struct report_base *state =
		memory_zeroed(report->state_size ? report->state_size : sizeof(*state));
	struct observer observer = report->observer;

	/* A live run sums up the frames that it has told, and so need not keep them. */
	if (reporter->options->frames.is_live && purpose != FOR_ANSWERS) {
		observer.live_frame = observer.frame;
		observer.frame = NULL;
	}
	*state = (struct report_base){ &reporter->records->overview, reporter->options,
				       &reporter->history, &reporter->stats, NULL };
	ARRAY_PUSH(reporter->followers) = (struct follower){ report, state, purpose };
	records_observe(reporter->records, &observer, state);
	reporter->stats.warmups.keeps_all |= report == &warmup_report;
}

struct reporter *reporter_new(struct records *records, const struct report_options *options,
			      uint32_t wants)
{
	struct reporter *reporter = memory_zeroed(sizeof(*reporter));

	reporter->records = records;
	reporter->options = options;
	stats_follow(&reporter->stats, records);
	if (wants & WANTS_CAUSES)
		history_follow(&reporter->history, records, wants & WANTS_FRAMES);
	if (wants & WANTS_FRAMES)
		frames_follow(&reporter->frames, &options->frames, options->top,
			      wants & WANTS_PROFILES, &reporter->history, records);
	FOR_EACH(const struct chosen_report, chosen, options->chosen)
		follow(reporter, chosen->report, chosen->is_named ? FOR_NAME : FOR_ALL);
	if (options->request.wanted)
		follow(reporter, &request_report, FOR_REQUEST);
	if (wants & WANTS_ANSWERS) {
		follow(reporter, &frames_report, FOR_ANSWERS);
		follow(reporter, &slowest_report, FOR_ANSWERS);
		follow(reporter, &gaps_report, FOR_ANSWERS);
	}
	if (wants & WANTS_CLASSIC)
		follow(reporter, &classic_report, FOR_CLASSIC);
	return reporter;
}

const struct history *reporter_history(const struct reporter *reporter)
{
	return &reporter->history;
}

static void add_section(struct run *run, const struct follower *follower)
{
	const struct report *report = follower->report;
	struct section *section =
		LIST_ADD(&run->reports.rows, struct section, .field = &report->field);
	struct list *rows = report == &frames_report ? &run->frames.rows : &section->rows;
	bool has_result = report->result(follower->state, rows);
	struct strbuf reason = { 0 };

	rows->is_present = has_result || (report == &frames_report && follower->purpose != FOR_ALL);
	if (report->add_warnings)
		report->add_warnings(follower->state, run);
	if (has_result || follower->purpose == FOR_ANSWERS ||
	    (report->is_rare && follower->purpose == FOR_ALL))
		return;
	strbuf_addf(&reason, "this trace cannot give the %s report", report->field.key);
	if (!follower->state->overview->is_profile)
		report->add_hint(follower->state, &reason);
	else
		strbuf_addf(&reason, "%s",
			    report->profile_hint ? report->profile_hint
						 : ", which is only for traces of the kernel");
	run_warn(run, WARNING_REPORT_UNAVAILABLE, "%s", reason.text);
}

static void add_figures(struct reporter *reporter, struct run *run)
{
	const struct overview *overview = &reporter->records->overview;

	stats_finish(&reporter->stats);
	figures_set_engines(run, overview, &reporter->stats.totals,
			    (struct stretch){ overview->window.start_ns, overview->window.end_ns });
	for (size_t i = 0; i < overview->engine_count; i++)
		if (overview->engines[i].listed)
			run_engine(run, overview->engines[i].name)->in_flight_ns =
				figure_integer(reporter->stats.in_flight_ns[i]);
	if (!overview->requests)
		run->gpu = (struct gpu_figures){ figure_unknown(), figure_unknown(),
						 figure_unknown(), figure_unknown() };
	run->window.unrecorded_ns = figure_integer(overview->window.unrecorded_ns);
	input_set(run, overview, true);
	input_set_circumstances(run, overview);
	for (size_t i = 0; i < overview->clients.count; i++)
		clients_add(run, overview->clients.items[i], &reporter->stats.clients.items[i]);
	clients_finish(run);
	kernels_finish(&reporter->stats.kernels, run);
	run->findings.is_present = run->warnings.is_present = true;
	warnings_of_trace(run, overview);
	counted_add(run, overview);
}

bool reporter_finish(struct reporter *reporter, struct run *run, struct summary *summary,
		     struct error *error)
{
	const struct overview *overview = &reporter->records->overview;
	const struct request_name *request = &reporter->options->request;

	add_figures(reporter, run);
	FOR_EACH(const struct follower, follower, reporter->followers) {
		follower->state->run = run;
		if (follower->purpose == FOR_REQUEST)
			follower->report->result(follower->state, &run->request.rows);
		else if (follower->purpose == FOR_CLASSIC)
			follower->report->result(follower->state, &summary->classic);
		else
			add_section(follower->purpose == FOR_ANSWERS ? &summary->answers : run,
				    follower);
	}
	if (run->reports.count)
		run->top = figure_count(reporter->options->top);
	findings_add(run, &reporter->stats);
	if (run->frames.count && !reporter->options->frames.source && !overview->is_profile)
		findings_of_clients_without_frames(run,
						   reporter->frames.choice.without_frames.items,
						   reporter->frames.choice.without_frames.count);
	warnings_of_causes(run, overview);
	if (summary && !run->frames.is_present) {
		warnings_of_causes(&summary->answers, overview);
		if (!run_is_damaged(run))
			findings_of_unasked_frames(&summary->answers, &summary->answers);
	}
	if (reporter->frames.streams.has_more)
		run_warn(
			run, WARNING_MANY_STREAMS,
			"only the first %d threads with frames are followed; --comm chooses among them",
			MAX_STREAMS);
	return !request->wanted || run->request.count ||
	       error_no_answer(error, "no_match",
			       "there is no request %" PRIu64 "/%" PRIu32 " among those selected\n"
			       "hint: --csv lists every request, and --report=slowest the longest",
			       request->ctx, request->seqno);
}

void reporter_free(struct reporter *reporter)
{
	if (!reporter)
		return;
	FOR_EACH(const struct follower, follower, reporter->followers) {
		if (follower->report->release)
			follower->report->release(follower->state);
		free(follower->state);
	}
	free(reporter->followers.items);
	stats_release(&reporter->stats);
	frames_release(&reporter->frames);
	history_release(&reporter->history);
	free(reporter);
}
