/* What the causes come to: what made most frames late, and what limits each main client. */
#include "account/report/findings.h"

#define MOST_CLIENTS 3
#define MAIN_CLIENT_FROM_PCT 10

static enum cause largest_of(const struct by_cause *figures)
{
	enum cause largest = CAUSE_UNKNOWN;

	for (enum cause cause = 0; cause < CAUSE_UNKNOWN; cause++)
		if (figures->of[cause].integer > figures->of[largest].integer)
			largest = cause;
	return largest;
}

/* Returns whether it has pointed to a request. */
static bool add_worst(struct strbuf *text, const struct frame_figures *frame, enum cause usual)
{
	const struct culprit_figures *culprit = frame->culprit;
	const char *comm = culprit && frame->cause != CAUSE_GPU ? culprit->comm : NULL;

	strbuf_addf(text, " The worst took %s",
		    units_duration(figure_value(frame->duration_ns)).text);
	if (frame->cause != usual)
		strbuf_addf(text, ", through %s", cause_phrases[frame->cause]);
	strbuf_addf(text, "%s%s.", comm ? ", held up by " : "", comm ? comm : "");
	if (!culprit || !culprit->engine)
		return false;
	strbuf_addf(text, " See --request %.0f/%.0f.", figure_value(culprit->ctx),
		    figure_value(culprit->seqno));
	return true;
}

static void find_in_stream(struct run *run, const struct stream_figures *stream)
{
	bool any_late = stream->late.integer > 0, names_request = false;
	enum cause cause = largest_of(any_late ? &stream->late_causes : &stream->causes);
	struct strbuf text = { 0 };

	if (any_late) {
		double late = figure_value(stream->late),
		       most = figure_value(stream->late_causes.of[cause]);
		bool stands_out = most > late / 3;

		strbuf_addf(&text, "%s: %.0f of %.0f frames were late, ", stream->name, late,
			    figure_value(stream->count));
		if (stands_out)
			strbuf_addf(&text, "%.0f of them through %s.", most, cause_phrases[cause]);
		else
			strbuf_addf(&text, "through many causes.");
		names_request = add_worst(&text, stream->late_frames.items,
					  stands_out ? cause : CAUSE_COUNT);
	} else {
		strbuf_addf(&text, "%s: no frame was late. %s%.0f%% of its time is %s.",
			    stream->name, certainty_signs[stream->causes.certainty],
			    100 * figure_value(stream->causes.of[cause]) /
				    figure_value(stream->time.total_ns),
			    cause_phrases[cause]);
	}
	if (!names_request)
		strbuf_addf(&text, " Use --html to see each frame.");
	ARRAY_PUSH(run->findings) =
		(struct message){ figure_text(any_late ? "late_frames" : "frame_limit"),
				  figure_text(text.text) };
}

/* The first row of each client is its largest. */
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
		if (row->cause == CAUSE_UNKNOWN)
			continue;
		strbuf_list(&text, " ", "%s%.0f%% of the latency of %s is %s",
			    certainty_signs[row->pct.certainty], figure_value(row->pct),
			    row->comm ? row->comm : "an unnamed client", cause_phrases[row->cause]);
		if (row->culprit)
			strbuf_addf(&text, " (%s)", row->culprit);
		strbuf_addf(&text, ".");
	}
	if (text.length)
		ARRAY_PUSH(run->findings) =
			(struct message){ figure_text("client_limits"),
					  figure_textf("%s See --report=slowest.", text.text) };
}

void findings_of_causes(struct run *run)
{
	const struct section *causes = run_section(run, &causes_report.field);

	for (size_t i = 0; i < run->frames.count && i < MAIN_STREAMS; i++)
		find_in_stream(run, &run->frames.items[i]);
	if (causes && causes->rows.count)
		find_limits(run, causes->rows.items, causes->rows.count);
}
