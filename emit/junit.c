/* --junit: a test case for each gate's result. One that is unknown is an error, never a skip. */
#include "emit/format.h"
#include "emit/text/safe.h"
#include "emit/text/views.h"

static void put_case(FILE *stream, const struct gate_result *result)
{
	static const char *const elements[GATE_OUTCOMES] = {
		[GATE_PASS] = "system-out",
		[GATE_WARNS] = "system-out",
		[GATE_FAIL] = "failure",
		[GATE_UNKNOWN] = "error",
	};
	const char *gate = result->gate, *metric = result->metric;
	uint32_t status = view_gate_outcome(result);
	struct strbuf name = { 0 }, text = { 0 }, movers = { 0 };

	/* A glob gives several results, and CI systems merge cases of one name. */
	strbuf_addf(&name, span_starts_with(span_of(gate), metric) ? "%s" : "%s (%s)", gate,
		    metric);
	view_gate(&text, result);
	view_movers(&movers, result);
	fputs("    <testcase classname=\"trace2stats\" name=\"", stream);
	safe_put_xml(stream, name.text);
	fprintf(stream, "\">\n      <%s", elements[status]);
	if (status == GATE_FAIL || status == GATE_UNKNOWN) {
		fputs(" message=\"", stream);
		safe_put_xml(stream, text.text);
		fputc('"', stream);
	}
	fprintf(stream, ">%s: ", gate_outcome_names[status]);
	safe_put_xml(stream, text.text);
	fputs(movers.length ? ". " : "", stream);
	safe_put_xml(stream, movers.text);
	fprintf(stream, "</%s>\n    </testcase>\n", elements[status]);
}

/* Why the run itself is an error, or NULL. */
static const char *error_of(const struct summary *summary)
{
	if (run_bad_ending(summary->run))
		return run_bad_ending(summary->run);
	return summary->failed ? summary->run->warnings.items->message : NULL;
}

static void put_run(FILE *stream, const char *error)
{
	fputs("    <testcase classname=\"trace2stats\" name=\"the trace gives figures\">\n",
	      stream);
	if (error) {
		fputs("      <error message=\"", stream);
		safe_put_xml(stream, error);
		fputs("\"/>\n", stream);
	}
	fputs("    </testcase>\n", stream);
}

static void put_notes(FILE *stream, const struct run *run)
{
	struct strbuf doubts = { 0 };

	fputs("    <system-out>", stream);
	FOR_EACH(const struct engine_figures, engine, run->engines) {
		struct strbuf line = { 0 };

		view_engine_line(&line, engine);
		safe_put_xml(stream, line.text);
		fputc('\n', stream);
	}
	view_doubts(&doubts, run);
	safe_put_xml(stream, doubts.text);
	fputs(doubts.length ? "\n" : "", stream);
	FOR_EACH(const struct message, warning, run->warnings) {
		fputs("warning: ", stream);
		safe_put_xml(stream, warning->message);
		fputc('\n', stream);
	}
	fputs("</system-out>\n", stream);
}

static bool write_junit(struct output *output, const struct summary *summary)
{
	const struct verdict *verdict = &summary->verdict;
	size_t counts[GATE_OUTCOMES] = { 0 };
	struct strbuf totals = { 0 };
	const char *error = error_of(summary);
	/* CI systems take a file without a case for a fault, so the run itself may be the one. */
	bool lists_run = error || !verdict->gates.count;

	FOR_EACH(const struct gate_result, result, verdict->gates)
		counts[view_gate_outcome(result)]++;
	strbuf_addf(&totals, "name=\"trace2stats\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
		    verdict->gates.count + lists_run, counts[GATE_FAIL],
		    counts[GATE_UNKNOWN] + (error != NULL));
	fprintf(output->stream,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s>\n",
		totals.text, totals.text);
	FOR_EACH(const struct gate_result, result, verdict->gates)
		put_case(output->stream, result);
	if (lists_run)
		put_run(output->stream, error);
	put_notes(output->stream, summary->run);
	fputs("  </testsuite>\n</testsuites>\n", output->stream);
	return true;
}

const struct output_format junit_output = {
	.flag = { .name = "junit", .extension = ".xml", .help = "a test case for each gate" },
	.on_failure = FAILURE_TOLD,
	.write = write_junit,
};
