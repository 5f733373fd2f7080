#include <inttypes.h>

#include "account/report/report.h"
#include "base/strbuf.h"
#include "parse/advice.h"
#include "parse/driver/decode.h"

/* With fewer prompt ends than this, an upper bound is mostly the wait for the clean-up. */
#define LOOSE_BELOW_PCT 80

#define LARGER_BUFFERS "record with larger buffers (perf record -m, trace-cmd record -b)"

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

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

static void warn_of_lost_events(json_t *figures, const struct trace *trace, const struct loss *loss,
				struct hint *hint)
{
	struct strbuf message = { 0 };

	if (!trace->lost_events)
		return;
	strbuf_addf(&message, "at least %" PRIu64 " event%s lost%s", trace->lost_events,
		    trace->lost_events == 1 ? " was" : "s were",
		    trace->overwritten ? ", as full ring buffers overwrote their start" : "");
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
	values_add_warning(figures, "lost_events", "%s", message.text);
}

static void warn_of_suspected_loss(json_t *figures, const struct loss *loss, struct hint *hint)
{
	struct strbuf message = { 0 };

	if (!loss->suspected_in_window)
		return;
	strbuf_addf(&message, "%" PRIu64 " request%s events that the trace should have",
		    loss->suspected_in_window,
		    loss->suspected_in_window == 1 ? " lacks" : "s lack");
	if (loss_is_widely_suspected(loss))
		add_last_loss(&message, hint, loss->last_suspected_ns);
	else if (!json_is_true(values_get(figures, "input", "damaged")))
		strbuf_addf(&message, ", which is too few to spoil the figures");
	values_add_warning(figures, "suspected_loss", "%s", message.text);
}

static void warn_of_malformed_lines(json_t *figures, const struct trace *trace,
				    const struct loss *loss, struct hint *hint)
{
	struct strbuf message = { 0 };

	if (!trace->malformed_lines)
		return;
	strbuf_addf(&message, "%" PRIu64 " damaged line%s left out", trace->malformed_lines,
		    trace->malformed_lines == 1 ? " was" : "s were");
	if (loss->malformed_in_window) {
		strbuf_addf(&message, ", the last near %s",
			    units_timestamp(loss->last_malformed_ns).text);
		if (add_hint(&message, hint, loss->last_malformed_ns))
			strbuf_addf(&message, "mend the line");
	}
	strbuf_addf(&message,
		    trace->has_wrong_time
			    ? ". A time that is far from both its neighbours' is taken to be wrong"
			    : ". With 2>&1, perf's messages land within lines");
	for (size_t i = 0; i < MALFORMED_EXAMPLES && i < trace->malformed_lines; i++)
		strbuf_addf(&message, "\n  line %" PRIu64 ": %s", trace->malformed[i].line,
			    trace->malformed[i].text);
	values_add_warning(figures, "malformed_lines", "%s", message.text);
}

static void warn_of_loss(json_t *figures, const struct trace *trace, const struct loss *loss)
{
	struct hint hint = { max_ns(loss->last_lost_ns, loss->last_malformed_ns), false };

	if (loss_is_widely_suspected(loss))
		hint.last_ns = max_ns(hint.last_ns, loss->last_suspected_ns);
	if (trace->cut_short)
		values_add_warning(figures, "cut_short",
				   "the input is cut short at offset %" PRIu64
				   "; the figures are of what it holds",
				   trace->cut_offset);
	warn_of_lost_events(figures, trace, loss, &hint);
	warn_of_malformed_lines(figures, trace, loss, &hint);
	warn_of_suspected_loss(figures, loss, &hint);
}

static void warn_of_missing_ends(json_t *figures, const struct trace *trace)
{
	struct strbuf events = { 0 };

	for (size_t i = 0; i < trace->counts.count; i++) {
		const struct event_type *type = trace->counts.items[i]->type;

		if (!type || !event_names_request(type->kind))
			continue;
		type = decode_end_of(type);
		if (!strstr(events.text, type->name))
			strbuf_list(&events, " and ", "%s:%s", type->system, type->name);
	}
	values_add_warning(
		figures, "no_ends",
		"few or none of a GPU's requests are seen to end, so its busy time is unknown. Record %s too, for the whole run",
		events.text);
}

static void warn_of_disorder(json_t *figures, const struct overview *overview)
{
	const struct disorder *disorder = &overview->disorder;

	if (disorder->doubled)
		values_add_warning(
			figures, "doubled_events",
			"%" PRIu64
			" request%s added twice at one time, so the trace has doubled lines. Record each event once, or take the doubles out with awk '!seen[$0]++'",
			disorder->doubled, disorder->doubled == 1 ? " is" : "s are");
	if (disorder->lone_ns && window_holds(&overview->window, disorder->lone_ns))
		values_add_warning(
			figures, "lone_event",
			"the event at %s lies very far from all others, so its time is probably wrong. Leave it out of the window, or delete its line",
			units_timestamp(disorder->lone_ns).text);
	if (disorder->too_late)
		values_add_warning(
			figures, "out_of_order",
			"%" PRIu64
			" event%s came too far out of order to be used: time jumps back by up to %s. If traces were joined, read each by itself",
			disorder->too_late, plural(disorder->too_late),
			units_duration((double)disorder->furthest_back_ns).text);
	else if (disorder->reordered > disorder->events / 3 || disorder_has_jump(disorder))
		values_add_warning(
			figures, "time_jumps",
			"time jumps back by up to %s, and %" PRIu64
			" event%s had to be put in order. If traces were joined, read each by itself",
			units_duration((double)disorder->furthest_back_ns).text,
			disorder->reordered, plural(disorder->reordered));
}

static void warn_of_late_ends(json_t *figures, const struct overview *overview)
{
	if (overview->late_completions)
		values_add_warning(
			figures, "late_evidence",
			"in %" PRIu64
			" case%s, a completion or a new kind of event came more than %d events after the time in question, so some time may be placed wrongly or bounded loosely. Recording fewer kinds of event lengthens that look-ahead",
			overview->late_completions, plural(overview->late_completions),
			LOOKAHEAD_EVENTS);
	if (overview->presumed_busy)
		values_add_warning(
			figures, "presumed_busy",
			"intervals and reports could not wait for the end of %" PRIu64
			" job%s, and show the engine busy meanwhile. No end came, so the totals charge nothing",
			overview->presumed_busy, plural(overview->presumed_busy));
}

static void add_request(struct strbuf *text, const struct request_id *request)
{
	strbuf_addf(text, "request %" PRIu64 "/%" PRIu32, request->ctx, request->seqno);
	if (request->selected && task_comm(request->task))
		strbuf_addf(text, " of %s", request->task->comm);
}

static void warn_of_stuck_requests(json_t *figures, const struct overview *overview)
{
	const struct stuck *hung = &overview->hung, *never_ran = &overview->never_ran,
			   *overdue = &overview->overdue;
	struct strbuf hung_name = { 0 }, unrun_name = { 0 }, overdue_name = { 0 };

	add_request(&hung_name, &hung->request);
	add_request(&unrun_name, &never_ran->request);
	add_request(&overdue_name, &overdue->request);
	if (hung->count)
		values_add_warning(
			figures, "hung_request",
			"%s was dispatched to %s %s before the trace ends, and never finished: a hang, or its end was not recorded. It is charged %s (%" PRIu64
			" such request%s in all)",
			hung_name.text, hung->engine->name,
			units_duration((double)hung->age_ns).text,
			hung->charged ? "to the end of the window" : "nothing", hung->count,
			plural(hung->count));
	else if (overdue->count)
		values_add_warning(
			figures, "hung_request",
			"%s was dispatched to %s %s before the window ends, and finished only after it: a hang, or very long work. No latency includes it, unless --to is later",
			overdue_name.text, overdue->engine->name,
			units_duration((double)overdue->age_ns).text);
	if (never_ran->count)
		values_add_warning(
			figures, "never_ran",
			"%s was pushed to %s %s before the trace ends, and never ran: its client was killed, or it is still blocked. It is charged nothing (%" PRIu64
			" such request%s in all)",
			unrun_name.text, never_ran->engine->name,
			units_duration((double)never_ran->age_ns).text, never_ran->count,
			plural(never_ran->count));
}

static void warn_of_resets(json_t *figures, const struct overview *overview)
{
	for (size_t i = 0; i < overview->reset_count && i < COUNT_OF(overview->resets); i++) {
		const struct reset *reset = &overview->resets[i];
		struct strbuf job = { 0 };

		if (reset->engine) {
			add_request(&job, &reset->request);
			strbuf_addf(&job, " was running on %s", reset->engine->name);
		}
		values_add_warning(
			figures, "gpu_reset",
			"the driver reports a timeout or a reset at %s (%s), when %s. The kernel log says more",
			units_timestamp(reset->time_ns).text, reset->event_name,
			job.length ? job.text : "none of the trace's jobs was running there");
	}
	if (overview->reset_count > COUNT_OF(overview->resets))
		values_add_warning(figures, "gpu_reset",
				   "the driver reports %" PRIu64 " timeouts or resets in all",
				   overview->reset_count);
}

static void warn_of_engines(json_t *figures, const struct overview *overview)
{
	const struct engine *engines[MAX_ENGINES];
	size_t count = overview_list_engines(overview, engines);
	struct strbuf loose = { 0 }, unplaced = { 0 };
	const char *loose_hint = NULL, *unplaced_hint = NULL;

	for (size_t i = 0; i < count; i++) {
		const struct engine *engine = engines[i];
		const struct driver *driver = engine->info->driver;
		double prompt_pct = values_number(values_get(figures, "engines", engine->name),
						  "prompt_end_pct");

		if (prompt_pct < LOOSE_BELOW_PCT && driver->loose_hint) {
			strbuf_list(&loose, ", ", "%s (%.0f%%)", engine->name, prompt_pct);
			loose_hint = driver->loose_hint;
		}
		if (engine->unplaced_jobs) {
			strbuf_list(&unplaced, ", ", "%s", engine->name);
			unplaced_hint = driver->unplaced_hint;
		}
		if (engine->completed_at_dispatch && driver->completed_at_dispatch_reason)
			values_add_warning(figures, "instant_jobs",
					   "%s may be far busier than it seems: %" PRIu64
					   " job%s ended on being run. %s",
					   engine->name, engine->completed_at_dispatch,
					   plural(engine->completed_at_dispatch),
					   driver->completed_at_dispatch_reason);
	}
	if (loose_hint)
		values_add_warning(
			figures, "loose_bound",
			"the upper bound is loose, as few requests were seen to end before their retire on %s. To tighten it, %s",
			loose.text, loose_hint);
	if (unplaced_hint)
		values_add_warning(
			figures, "unplaced_jobs",
			"the trace does not say which engine ran the jobs of %s. To learn that, %s",
			unplaced.text, unplaced_hint);
}

static void warn_of_window(json_t *figures, const struct overview *overview)
{
	const struct window *window = &overview->window;

	if (window->from_ns == window->all_cpus_ns && window->from_ns > window->first_event_ns &&
	    !window->selection->from.kind)
		values_add_warning(
			figures, "late_cpus",
			"the CPUs' buffers began at different times, so the window starts at %s, where all of them record. That leaves out the first %s",
			units_timestamp(window->start_ns).text,
			units_duration((double)(window->start_ns - window->first_event_ns)).text);
	if (window->unrecorded_ns > window_duration(window) / 100)
		values_add_warning(
			figures, "wide_window",
			"%s of the time that was asked for lies outside the recording, which runs from %s to %s. Give seconds as the trace prints them, or +1.5s for a time from its first request",
			units_duration((double)window->unrecorded_ns).text,
			units_timestamp(window->recorded.start_ns).text,
			units_timestamp(window->recorded.end_ns).text);
	if (!json_object_size(json_object_get(figures, "engines")) && !overview->loss.lacks_ends)
		values_add_warning(figures, "no_engines",
				   "no request finished or held an engine in the window");
}

void warnings_add(json_t *figures, const struct trace *trace, const struct overview *overview)
{
	const char *unseen_work = advice_unseen_work(trace, overview->loss.user_queues_in_window);

	warn_of_loss(figures, trace, &overview->loss);
	if (overview->loss.lacks_ends)
		warn_of_missing_ends(figures, trace);
	warn_of_disorder(figures, overview);
	warn_of_late_ends(figures, overview);
	warn_of_stuck_requests(figures, overview);
	warn_of_resets(figures, overview);
	warn_of_engines(figures, overview);
	if (unseen_work)
		values_add_warning(figures, "unseen_work", "%s", unseen_work);
	warn_of_window(figures, overview);
}
