/* What the causes come to: what made most frames late, and what limits each main client. */
#include "account/report/findings.h"

#include <inttypes.h>

#define MOST_CLIENTS 3
#define MAIN_CLIENT_FROM_PCT 10

#define MAIN_CULPRIT_FROM_PCT 20

static enum cause largest_of(const struct by_cause *figures)
{
	enum cause largest = CAUSE_UNKNOWN;

	for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
		if (figures->of[cause].integer > figures->of[largest].integer)
			largest = cause;
	return largest;
}

static void add_culprit(struct strbuf *text, const struct loss_figures *culprit)
{
	strbuf_addf(text, "%.0f%% to %s", figure_value(culprit->pct),
		    cause_phrases[culprit->cause]);
	if (culprit->comm && culprit->cause != CAUSE_GPU)
		strbuf_addf(text, " (%s)", culprit->comm);
}

/* `next_step` may be NULL, for the best one after the frames report. */
static void find_lost_time(struct run *run, const struct stream_figures *stream,
			   const char *next_step)
{
	const struct frame_figures *worst = stream->late_frames.items;
	const struct loss_figures *culprits = stream->culprits.items;
	struct strbuf text = { 0 };
	size_t named = 0;

	strbuf_addf(&text, "%s lost %s%s in %" PRId64 " late frame%s of %" PRId64, stream->name,
		    certainty_signs[stream->lost_ns.certainty],
		    units_duration(figure_value(stream->lost_ns)).text, stream->late.integer,
		    plural((uint64_t)stream->late.integer), stream->count.integer);
	while (named < stream->culprits.count &&
	       figure_value(culprits[named].pct) > MAIN_CULPRIT_FROM_PCT)
		named++;
	if (!named) {
		strbuf_addf(&text, ", through many causes. The largest");
		named = 1;
	}
	for (size_t i = 0; i < named; i++) {
		strbuf_addf(&text, "%s", !i ? ": " : i + 1 < named ? ", " : ", and ");
		add_culprit(&text, &culprits[i]);
	}
	strbuf_addf(&text, ". The worst %s %s.",
		    worst->duration_ns.certainty == CERTAINTY_AT_LEAST
			    ? "was still stuck at the end, after"
			    : "took",
		    units_duration(figure_value(worst->duration_ns)).text);
	if (next_step)
		strbuf_addf(&text, "%s", next_step);
	else if (worst->culprit && worst->culprit->engine)
		strbuf_addf(&text, " See --request %.0f/%.0f.", figure_value(worst->culprit->ctx),
			    figure_value(worst->culprit->seqno));
	else
		strbuf_addf(&text, " Use --html to see each frame.");
	run_add_finding(run, "late_frames", "%s", text.text);
}

/* Each that has over a fifth of the time lost is named, and the largest in any case. */
static void find_functions(struct run *run, const struct stream_figures *stream)
{
	struct strbuf list = { 0 };

	FOR_EACH(const struct loss_figures, row, stream->functions) {
		if (list.length && figure_value(row->pct) <= MAIN_CULPRIT_FROM_PCT)
			break;
		strbuf_list(&list, ", ", "%.0f%% in %s%s (%s, %" PRId64 " frame%s)",
			    figure_value(row->pct), row->function ? "" : "unnamed code of ",
			    row->function ? row->function : row->library, cause_names[row->cause],
			    row->late.integer, plural((uint64_t)row->late.integer));
	}
	run_add_finding(run, "late_functions",
			"By function, %s lost %s%s. Use --folded for a flame graph.", stream->name,
			list.text,
			stream->functions.items[0].pct.certainty
				? ", counting only its longest late frames, which --top can raise"
				: "");
}

static void find_limit(struct run *run, const struct stream_figures *stream)
{
	enum cause cause = largest_of(&stream->causes);
	struct strbuf text = { 0 };

	if (stream->late.certainty == CERTAINTY_AT_LEAST)
		strbuf_addf(
			&text,
			"%s went for up to %s without a flip, and the trace does not show whether it had anything to draw.",
			stream->name, units_duration(figure_value(stream->time.max_ns)).text);
	else
		strbuf_addf(&text, "%s: no frame was late. %s%.0f%% of its time is %s.",
			    stream->name, certainty_signs[stream->causes.certainty],
			    100 * figure_value(stream->causes.of[cause]) /
				    figure_value(stream->time.total_ns),
			    cause_phrases[cause]);
	run_add_finding(run, "frame_limit", "%s Use --html to see each frame.", text.text);
}

/* Such a stream has no late frame, as its median is the halved rate. */
static void find_halved_rate(struct run *run, const struct stream_figures *stream)
{
	double refresh_ns = figure_value(stream->refresh_ns),
	       work_ns = (double)(stream->time.total_ns.integer -
				  stream->causes.of[CAUSE_DISPLAY].integer -
				  stream->causes.of[CAUSE_SLEEP].integer -
				  stream->causes.of[CAUSE_UNKNOWN].integer -
				  stream->causes.of[CAUSE_OUTSIDE_GPU].integer) /
			 figure_value(stream->count);

	if (fabs(figure_value(stream->time.p50_ns) / refresh_ns - 2) < 0.1 &&
	    work_ns > 0.9 * refresh_ns && work_ns < 1.5 * refresh_ns)
		run_add_finding(
			run, "half_refresh_rate",
			"%s runs at half the refresh rate, as it just misses each vblank: a frame's work takes %s, and a refresh %s.",
			stream->name, units_duration(work_ns).text,
			units_duration(refresh_ns).text);
}

static void find_trouble(struct run *run, const struct stream_figures *stream,
			 const char *next_step)
{
	if (stream->late_frames.count)
		find_lost_time(run, stream, next_step);
	if (stream->functions.count)
		find_functions(run, stream);
	find_halved_rate(run, stream);
	if (stream->may_be_stuck)
		run_add_finding(
			run, "may_be_stuck",
			"%s may be stuck at the end: its frames stop, and it sleeps while another thread of its process works on. Record for longer, or cut that end off with --to.",
			stream->name);
}

void findings_of_clients_without_frames(struct run *run, const struct thread *const *threads,
					size_t count)
{
	struct strbuf names = { 0 };

	for (size_t i = 0; i < count && i < MOST_CLIENTS; i++)
		strbuf_list(&names, ", ", "%s",
			    thread_client_name(threads[i]) ? thread_client_name(threads[i])
							   : "an unnamed client");
	if (count > MOST_CLIENTS)
		strbuf_addf(&names, " and %zu more", count - MOST_CLIENTS);
	if (count)
		run_add_finding(
			run, "no_frames",
			"The trace has no frames of these busy clients: %s. If one of them draws, try --frames flip.",
			names.text);
}

static bool is_name_shared(const struct cause_figures *row, const struct cause_figures *rows,
			   size_t count)
{
	for (const struct cause_figures *other = rows; other < rows + count; other++)
		if (other != row && other->latency_ns && other->comm && row->comm &&
		    !strcmp(other->comm, row->comm))
			return true;
	return false;
}

/*
 * The first row of each client is its largest. That a client waits for its own work is news only of
 * the first client, and only in a run without frames.
 */
static void find_limits(struct run *run, const struct cause_figures *rows, size_t count)
{
	struct strbuf text = { 0 };
	size_t clients = 0;

	for (const struct cause_figures *row = rows; row < rows + count; row++) {
		if (!row->latency_ns)
			continue;
		if (clients++ == MOST_CLIENTS ||
		    (double)row->latency_ns < (double)rows->latency_ns * MAIN_CLIENT_FROM_PCT / 100)
			break;
		if (row->cause == CAUSE_UNKNOWN ||
		    (row->cause == CAUSE_GPU &&
		     (row != rows || row->pct.certainty || run->frames.count)))
			continue;
		strbuf_list(&text, " ", "%s%.0f%% of the latency of %s",
			    certainty_signs[row->pct.certainty], figure_value(row->pct),
			    row->comm ? row->comm : "an unnamed client");
		if (is_name_shared(row, rows, count))
			strbuf_addf(&text, " %.0f",
				    figure_value(figure_is_known(row->pid) ? row->pid : row->tid));
		strbuf_addf(&text, " is %s", cause_phrases[row->cause]);
		if (row->culprit)
			strbuf_addf(&text, " (%s)", row->culprit);
		strbuf_addf(&text, ".");
	}
	if (text.length)
		run_add_finding(run, "client_limits", "%s See --report=slowest.", text.text);
}

void findings_of_unasked_frames(struct run *answers, const struct run *with_frames)
{
	for (size_t i = 0; i < with_frames->frames.count && i < MAIN_STREAMS; i++)
		find_trouble(answers, &with_frames->frames.items[i], " See --report=frames.");
}

void findings_of_unread_frames(struct run *run)
{
	run_add_finding(
		run, "has_frames",
		"The trace has frames. See --report=frames for the late ones, and their causes.");
}

void findings_of_causes(struct run *run)
{
	const struct section *causes = run_section(run, &causes_report.field);

	for (size_t i = 0; i < run->frames.count && i < MAIN_STREAMS; i++) {
		const struct stream_figures *stream = &run->frames.items[i];

		find_trouble(run, stream, NULL);
		if (!stream->may_be_stuck && !stream->late.integer)
			find_limit(run, stream);
	}
	if (causes && causes->rows.count)
		find_limits(run, causes->rows.items, causes->rows.count);
}
