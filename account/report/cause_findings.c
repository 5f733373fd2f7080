/* What the causes come to: what made most frames late, and what limits each main client. */
#include "account/cause/tally.h"
#include "account/report/report.h"

#define MOST_CLIENTS 3
#define MAIN_CLIENT_FROM_PCT 10

static const char *const phrases[CAUSE_COUNT] = {
	[CAUSE_GPU] = "its own GPU work",
	[CAUSE_GPU_CONTENTION] = "the GPU work of others",
	[CAUSE_DEPENDENCY] = "waiting for the results of others",
	[CAUSE_CPU_CONTENTION] = "waiting for a CPU",
	[CAUSE_DRIVER] = "the driver's delays",
	[CAUSE_CPU] = "its own work or spinning on a CPU",
	[CAUSE_SLEEP] = "sleep, with no GPU work pending",
	[CAUSE_OUTSIDE_GPU] = "time outside the GPU",
	[CAUSE_UNKNOWN] = "what the trace cannot tell",
};

static enum cause cause_named(const char *name)
{
	enum cause cause = 0;

	while (cause < CAUSE_UNKNOWN && strcmp(name, cause_names[cause]) != 0)
		cause++;
	return cause;
}

/* Of an object with a number for each cause. */
static enum cause largest_of(const json_t *by_cause)
{
	enum cause largest = CAUSE_UNKNOWN;

	for (enum cause cause = 0; cause < CAUSE_UNKNOWN; cause++)
		if (values_number(by_cause, cause_names[cause]) >
		    json_number_value(json_object_get(by_cause, cause_names[largest])))
			largest = cause;
	return largest;
}

static void add_worst(struct strbuf *text, const json_t *frame, enum cause usual)
{
	const json_t *culprit = json_object_get(frame, "culprit");
	enum cause cause = cause_named(values_text(frame, "cause", ""));
	const char *comm = cause == CAUSE_GPU ? NULL : values_text(culprit, "comm", NULL);

	strbuf_addf(text, " The worst took %s",
		    units_duration(values_number(frame, "duration_ns")).text);
	if (cause != usual)
		strbuf_addf(text, ", through %s", phrases[cause]);
	strbuf_addf(text, "%s%s.", comm ? ", held up by " : "", comm ? comm : "");
	if (values_text(culprit, "engine", NULL))
		strbuf_addf(text, " See --request %.0f/%.0f.", values_number(culprit, "ctx"),
			    values_number(culprit, "seqno"));
}

static void find_in_stream(json_t *findings, const char *name, const json_t *stream)
{
	const json_t *late_causes = json_object_get(stream, "late_causes"),
		     *causes = json_object_get(stream, "causes");
	bool any_late = values_number(stream, "late") > 0;
	enum cause cause = largest_of(any_late ? late_causes : causes);
	struct strbuf text = { 0 };

	if (any_late) {
		double late = values_number(stream, "late"),
		       most = values_number(late_causes, cause_names[cause]);
		bool stands_out = most > late / 3;

		strbuf_addf(&text, "%s: %.0f of %.0f frames were late, ", name, late,
			    values_number(stream, "count"));
		if (stands_out)
			strbuf_addf(&text, "%.0f of them through %s.", most, phrases[cause]);
		else
			strbuf_addf(&text, "through many causes.");
		add_worst(&text, json_array_get(json_object_get(stream, "late_frames"), 0),
			  stands_out ? cause : CAUSE_COUNT);
	} else {
		strbuf_addf(&text, "%s: no frame was late. %s%.0f%% of its time is %s.", name,
			    certainty_signs[certainty_in(stream, "causes")],
			    100 * values_number(causes, cause_names[cause]) /
				    values_number(json_object_get(stream, "time"), "total_ns"),
			    phrases[cause]);
	}
	if (!strstr(text.text, "--request"))
		strbuf_addf(&text, " Use --html to see each frame.");
	values_add_row(findings, "{ssso}", "code", any_late ? "late_frames" : "frame_limit",
		       "message", value_of_text(text.text));
}

/* The first row of each client is its largest. */
static void find_limits(json_t *findings, const json_t *rows)
{
	struct strbuf text = { 0 };
	double first_ns = 0;
	size_t clients = 0, index;
	const json_t *row;

	json_array_foreach(rows, index, row) {
		const json_t *before = index ? json_array_get(rows, index - 1) : NULL;
		const char *culprit = values_text(row, "culprit", NULL);
		enum cause cause = cause_named(values_text(row, "cause", ""));
		double latency_ns =
			values_number(row, "total_ns") / values_number(row, "pct") * 100;

		if (before &&
		    json_equal(json_object_get(before, "tid"), json_object_get(row, "tid")) &&
		    json_equal(json_object_get(before, "pid"), json_object_get(row, "pid")))
			continue;
		first_ns = index ? first_ns : latency_ns;
		if (clients++ == MOST_CLIENTS || latency_ns < first_ns * MAIN_CLIENT_FROM_PCT / 100)
			break;
		if (cause != CAUSE_UNKNOWN)
			strbuf_list(&text, " ", "%s%.0f%% of the latency of %s is %s%s%s%s.",
				    certainty_signs[certainty_in(row, "pct")],
				    values_number(row, "pct"),
				    values_text(row, "comm", "an unnamed client"), phrases[cause],
				    culprit ? " (" : "", culprit ? culprit : "",
				    culprit ? ")" : "");
	}
	if (text.length)
		values_add_row(findings, "{ssso}", "code", "client_limits", "message",
			       value_of_format("%s See --report=slowest.", text.text));
}

void cause_findings_add(json_t *findings, json_t *figures)
{
	size_t streams = 0;
	const char *name;
	json_t *stream;

	json_object_foreach(json_object_get(figures, "frames"), name, stream)
		if (streams++ < MAIN_STREAMS)
			find_in_stream(findings, name, stream);
	find_limits(findings, values_get(figures, "reports", "causes"));
}
