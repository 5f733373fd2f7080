#include "account/report/warnings.h"

#include <inttypes.h>

/* With fewer prompt ends than this, an upper bound is mostly the wait for the clean-up. */
#define LOOSE_BELOW_PCT 80

#define LARGER_BUFFERS "record with larger buffers (perf record -m, trace-cmd record -b)"

/* One --from must do for every kind of loss, so only the warning of the latest gives it. */
struct hint {
	int64_t last_ns;
	bool given;
};

static bool add_hint(struct strbuf *message, struct hint *hint, int64_t last_ns)
{
	if (hint->given || last_ns != hint->last_ns)
		return false;
	strbuf_addf(message, ". Start after it with --from %s, or ",
		    units_timestamp(last_ns / NS_PER_US * NS_PER_US + NS_PER_US).text);
	return hint->given = true;
}

static void add_last_loss(struct strbuf *message, struct hint *hint, int64_t last_ns)
{
	strbuf_addf(message, "; the last loss is at %s", units_timestamp(last_ns).text);
	if (add_hint(message, hint, last_ns))
		strbuf_addf(message, LARGER_BUFFERS);
}

static void warn_of_lost_events(struct run *run, const struct input *input, const struct loss *loss,
				struct hint *hint)
{
	struct strbuf message = { 0 };

	if (!input->lost_events)
		return;
	strbuf_addf(&message, "at least %" PRIu64 " event%s lost%s", input->lost_events,
		    input->lost_events == 1 ? " was" : "s were",
		    input->overwritten ? ", as full ring buffers overwrote their start" : "");
	if (!loss->lost_in_window)
		strbuf_addf(&message, ", but outside the window");
	else if (loss->lost_at_unknown_time)
		strbuf_addf(&message, ", so the figures are unsure; " LARGER_BUFFERS
				      ". perf script --show-lost-events tells when, for --from");
	else if (!loss->last_lost_ns)
		strbuf_addf(&message, ", so the figures are unsure; " LARGER_BUFFERS "%s",
			    hint->last_ns ? "" : ", or skip the start with --from");
	else
		add_last_loss(&message, hint, loss->last_lost_ns);
	run_warn(run, WARNING_LOST_EVENTS, "%s", message.text);
}

static void warn_of_suspected_loss(struct run *run, const struct loss *loss, struct hint *hint)
{
	struct strbuf message = { 0 };

	if (!loss->suspected_in_window)
		return;
	strbuf_addf(&message, "%" PRIu64 " request%s events that the trace should have",
		    loss->suspected_in_window,
		    loss->suspected_in_window == 1 ? " lacks" : "s lack");
	if (loss_is_widely_suspected(loss))
		add_last_loss(&message, hint, loss->last_suspected_ns);
	else if (!run_is_damaged(run))
		strbuf_addf(&message, ", which is too few to spoil the figures");
	run_warn(run, WARNING_SUSPECTED_LOSS, "%s", message.text);
}

static void explain_malformed_lines(struct strbuf *message, const struct input *input,
				    const struct loss *loss, struct hint *hint)
{
	if (loss->malformed_in_window) {
		strbuf_addf(message, ", the last near %s",
			    units_timestamp(loss->last_malformed_ns).text);
		if (add_hint(message, hint, loss->last_malformed_ns))
			strbuf_addf(message, "mend the line");
	}
	strbuf_addf(message,
		    input->has_wrong_time
			    ? ". A time that is far from both its neighbours' is taken to be wrong"
			    : ". With 2>&1, perf's messages land within lines");
}

static void warn_of_malformed_lines(struct run *run, const struct overview *overview,
				    struct hint *hint)
{
	const struct input *input = &overview->input;
	struct strbuf message = { 0 };

	if (!input->malformed_lines)
		return;
	strbuf_addf(&message, "%" PRIu64 " damaged %s%s left out", input->malformed_lines,
		    overview->is_profile ? "event" : "line",
		    input->malformed_lines == 1 ? " was" : "s were");
	if (!overview->is_profile)
		explain_malformed_lines(&message, input, &overview->loss, hint);
	else if (overview->loss.malformed_in_window)
		strbuf_addf(
			&message,
			", and GPU work may be missing. Mend the name or the times, or profile again");
	else
		strbuf_addf(&message, ", and no GPU work is missing");
	FOR_EACH(const struct malformed_line, line, input->examples)
		strbuf_addf(&message, "\n  line %" PRIu64 ": %s", line->number, line->text);
	run_warn(run, WARNING_MALFORMED_LINES, "%s", message.text);
}

static void warn_of_loss(struct run *run, const struct overview *overview)
{
	const struct input *input = &overview->input;
	const struct loss *loss = &overview->loss;
	struct hint hint = { max_ns(loss->last_lost_ns, loss->last_malformed_ns), false };

	if (loss_is_widely_suspected(loss))
		hint.last_ns = max_ns(hint.last_ns, loss->last_suspected_ns);
	if (input->cut_short)
		run_warn(run, WARNING_CUT_SHORT,
			 "the input is cut short at offset %" PRIu64
			 "; the figures are of what it holds",
			 input->cut_offset);
	warn_of_lost_events(run, input, loss, &hint);
	warn_of_malformed_lines(run, overview, &hint);
	warn_of_suspected_loss(run, loss, &hint);
}

static void warn_of_disorder(struct run *run, const struct overview *overview)
{
	const struct disorder *disorder = &overview->disorder;

	if (disorder->doubled)
		run_warn(
			run, WARNING_DOUBLED_EVENTS,
			"%" PRIu64
			" request%s added twice at one time, so the trace has doubled lines. Record each event once, or take the doubles out with awk '!seen[$0]++'",
			disorder->doubled, disorder->doubled == 1 ? " is" : "s are");
	if (disorder->lone_ns && window_holds(&overview->window, disorder->lone_ns))
		run_warn(
			run, WARNING_LONE_EVENT,
			"the event at %s lies very far from all others, so its time is probably wrong. Leave it out of the window, or delete its line",
			units_timestamp(disorder->lone_ns).text);
	if (disorder->too_late)
		run_warn(
			run, WARNING_OUT_OF_ORDER,
			"%" PRIu64
			" event%s came too far out of order to be used: time jumps back by up to %s. If traces were joined, read each by itself",
			disorder->too_late, plural(disorder->too_late),
			units_duration((double)disorder->furthest_back_ns).text);
	else if (disorder->reordered > disorder->events / 3 || disorder_has_jump(disorder))
		run_warn(
			run, WARNING_TIME_JUMPS,
			"time jumps back by up to %s, and %" PRIu64
			" event%s had to be put in order. If traces were joined, read each by itself",
			units_duration((double)disorder->furthest_back_ns).text,
			disorder->reordered, plural(disorder->reordered));
}

static void warn_of_late_ends(struct run *run, const struct overview *overview)
{
	if (overview->late_completions)
		run_warn(
			run, WARNING_LATE_EVIDENCE,
			"in %" PRIu64
			" case%s, a completion or a new kind of event came more than %d events after the time in question, so some time may be placed wrongly or bounded loosely. Recording fewer kinds of event lengthens that look-ahead",
			overview->late_completions, plural(overview->late_completions),
			LOOKAHEAD_EVENTS);
	if (overview->presumed_busy)
		run_warn(
			run, WARNING_PRESUMED_BUSY,
			"intervals and reports could not wait for the end of %" PRIu64
			" job%s, and show the engine busy meanwhile. No end came, so the totals charge nothing",
			overview->presumed_busy, plural(overview->presumed_busy));
}

static void add_request(struct strbuf *text, const struct request_id *request)
{
	strbuf_addf(text, "request %" PRIu64 "/%" PRIu32, request->ctx, request->seqno);
	if (request->selected && thread_comm(request->thread))
		strbuf_addf(text, " of %s", request->thread->comm);
}

static void warn_of_stuck_requests(struct run *run, const struct overview *overview)
{
	const struct stuck *hung = &overview->hung, *never_ran = &overview->never_ran;
	struct strbuf hung_name = { 0 }, unrun_name = { 0 };

	add_request(&hung_name, &hung->request);
	add_request(&unrun_name, &never_ran->request);
	if (hung->count)
		run_warn(
			run, WARNING_HUNG_REQUEST,
			"%s was dispatched to %s %s before the trace ends, and never finished: a hang, or its end was not recorded. It is charged %s (%" PRIu64
			" such request%s in all)",
			hung_name.text, hung->engine->name,
			units_duration((double)hung->age_ns).text,
			hung->charged ? "to the end of the window" : "nothing", hung->count,
			plural(hung->count));
	if (never_ran->count)
		run_warn(
			run, WARNING_NEVER_RAN,
			"%s was pushed to %s %s before the trace ends, and never ran: its client was killed, or it is still blocked. It is charged nothing (%" PRIu64
			" such request%s in all)",
			unrun_name.text, never_ran->engine->name,
			units_duration((double)never_ran->age_ns).text, never_ran->count,
			plural(never_ran->count));
}

static void warn_of_resets(struct run *run, const struct overview *overview)
{
	for (size_t i = 0; i < overview->reset_count && i < COUNT_OF(overview->resets); i++) {
		const struct reset *reset = &overview->resets[i];
		struct strbuf job = { 0 };

		if (reset->engine) {
			add_request(&job, &reset->request);
			strbuf_addf(&job, " was running on %s", reset->engine->name);
		}
		run_warn(
			run, WARNING_GPU_RESET,
			"the driver reports a timeout or a reset at %s (%s), when %s. The kernel log says more",
			units_timestamp(reset->time_ns).text, reset->event_name,
			job.length ? job.text : "none of the trace's jobs was running there");
	}
	if (overview->reset_count > COUNT_OF(overview->resets))
		run_warn(run, WARNING_GPU_RESET,
			 "the driver reports %" PRIu64 " timeouts or resets in all",
			 overview->reset_count);
}

static void warn_of_engines(struct run *run, const struct overview *overview)
{
	const struct engine *engines[MAX_ENGINES];
	size_t count = overview_list_engines(overview, engines);
	struct strbuf loose = { 0 }, unplaced = { 0 };
	const char *loose_hint = NULL, *unplaced_hint = NULL;

	for (size_t i = 0; i < count; i++) {
		const struct engine *engine = engines[i];
		const struct hints *hints = &engine->hints;
		const struct engine_figures *figures = run_engine(run, engine->name);
		double prompt_pct = figures ? figure_value(figures->prompt_end_pct) : NAN;

		if (prompt_pct < LOOSE_BELOW_PCT && hints->loose) {
			strbuf_list(&loose, ", ", "%s (%.0f%%)", engine->name, prompt_pct);
			loose_hint = hints->loose;
		}
		if (engine->unplaced_jobs) {
			strbuf_list(&unplaced, ", ", "%s", engine->name);
			unplaced_hint = hints->unplaced;
		}
		if (engine->completed_at_dispatch && hints->completed_at_dispatch)
			run_warn(run, WARNING_INSTANT_JOBS,
				 "%s may be far busier than it seems: %" PRIu64
				 " job%s ended on being run. %s",
				 engine->name, engine->completed_at_dispatch,
				 plural(engine->completed_at_dispatch),
				 hints->completed_at_dispatch);
	}
	if (loose_hint)
		run_warn(
			run, WARNING_LOOSE_BOUND,
			"the upper bound is loose, as few requests were seen to end before their retire on %s. To tighten it, %s",
			loose.text, loose_hint);
	if (unplaced_hint)
		run_warn(
			run, WARNING_UNPLACED_JOBS,
			"the trace does not say which engine ran the jobs of %s. To learn that, %s",
			unplaced.text, unplaced_hint);
}

static void warn_of_window(struct run *run, const struct overview *overview)
{
	const struct window *window = &overview->window;

	if (window->from_ns == window->all_cpus_ns && window->from_ns > window->first_event_ns &&
	    !window->selection->from.kind)
		run_warn(
			run, WARNING_LATE_CPUS,
			"the CPUs' buffers began at different times, so the window starts at %s, where all of them record. That leaves out the first %s",
			units_timestamp(window->start_ns).text,
			units_duration((double)(window->start_ns - window->first_event_ns)).text);
	if (window->unrecorded_ns > window_duration(window) / 100)
		run_warn(
			run, WARNING_WIDE_WINDOW,
			"%s of the time that was asked for lies outside the recording, which runs from %s to %s. Give seconds as the trace prints them, or +1.5s for a time from its first request",
			units_duration((double)window->unrecorded_ns).text,
			units_timestamp(window->recorded.start_ns).text,
			units_timestamp(window->recorded.end_ns).text);
	if (!overview->requests && overview->is_profile)
		run_warn(
			run, WARNING_NO_GPU_EVENTS,
			"the profile has no GPU work, so GPU time is unknown. Profile the GPU's activities too");
	else if (!overview->requests)
		run_warn(
			run, WARNING_NO_GPU_EVENTS,
			"the trace has no GPU request events, so GPU time is unknown, and a wait for the GPU counts as sleep or kernel_wait. NVIDIA's own driver has no such events; for another, --trace records them");
	else if (!run->engines.count && !overview->loss.lacks_ends)
		run_warn(run, WARNING_NO_ENGINES,
			 "no request finished or held an engine in the window");
}

void warnings_of_trace(struct run *run, const struct overview *overview)
{
	const struct input *input = &overview->input;

	warn_of_loss(run, overview);
	if (overview->loss.lacks_ends)
		run_warn(
			run, WARNING_NO_ENDS,
			"few or none of a GPU's requests are seen to end, so its busy time is unknown. Record %s too, for the whole run",
			input->end_events.text);
	warn_of_disorder(run, overview);
	warn_of_late_ends(run, overview);
	warn_of_stuck_requests(run, overview);
	warn_of_resets(run, overview);
	warn_of_engines(run, overview);
	if (input->unseen_work)
		run_warn(run, WARNING_UNSEEN_WORK, "%s", input->unseen_work);
	warn_of_window(run, overview);
}
