/* --junit: a test case for each gate's result. One that is unknown is an error, never a skip. */
#include "emit/format.h"
#include "emit/text/safe.h"
#include "emit/text/views.h"

static void put_case(FILE *stream, const json_t *result)
{
	static const char *const elements[GATE_STATUS_COUNT] = {
		[GATE_PASS] = "system-out",
		[GATE_WARN] = "system-out",
		[GATE_FAIL] = "failure",
		[GATE_UNKNOWN] = "error",
	};
	const char *gate = values_text(result, "gate", ""),
		   *metric = values_text(result, "metric", "");
	enum gate_status status = view_gate_status(result);
	struct strbuf name = { 0 }, text = { 0 }, blame = { 0 };

	/* A glob gives several results, and CI systems merge cases of one name. */
	strbuf_addf(&name, span_starts_with(span_of(gate), metric) ? "%s" : "%s (%s)", gate,
		    metric);
	view_gate(&text, result);
	view_blame(&blame, result);
	fputs("    <testcase classname=\"trace2stats\" name=\"", stream);
	safe_put_xml(stream, name.text);
	fprintf(stream, "\">\n      <%s", elements[status]);
	if (status == GATE_FAIL || status == GATE_UNKNOWN) {
		fputs(" message=\"", stream);
		safe_put_xml(stream, text.text);
		fputc('"', stream);
	}
	fprintf(stream, ">%s: ", gate_status_names[status]);
	safe_put_xml(stream, text.text);
	fputs(blame.length ? ". " : "", stream);
	safe_put_xml(stream, blame.text);
	fprintf(stream, "</%s>\n    </testcase>\n", elements[status]);
}

/* Why the run itself is an error, or NULL. */
static const char *error_of(const struct summary *summary)
{
	const json_t *first = json_array_get(json_object_get(summary->figures, "warnings"), 0);

	if (summary_bad_ending(summary->figures))
		return summary_bad_ending(summary->figures);
	return summary->failed ? values_text(first, "message", "") : NULL;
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

static void put_notes(FILE *stream, const json_t *figures)
{
	const json_t *warnings = json_object_get(figures, "warnings");
	struct strbuf doubts = { 0 };
	const char *name;
	json_t *engine;

	fputs("    <system-out>", stream);
	json_object_foreach(json_object_get(figures, "engines"), name, engine) {
		struct strbuf line = { 0 };

		view_engine_line(&line, name, engine);
		safe_put_xml(stream, line.text);
		fputc('\n', stream);
	}
	view_doubts(&doubts, figures);
	safe_put_xml(stream, doubts.text);
	fputs(doubts.length ? "\n" : "", stream);
	for (size_t i = 0; i < json_array_size(warnings); i++) {
		fputs("warning: ", stream);
		safe_put_xml(stream, values_text(json_array_get(warnings, i), "message", ""));
		fputc('\n', stream);
	}
	fputs("</system-out>\n", stream);
}

static bool write_junit(struct output *output, const struct summary *summary)
{
	const json_t *gates = json_object_get(summary->figures, "gates");
	size_t counts[GATE_STATUS_COUNT] = { 0 };
	struct strbuf totals = { 0 };
	const char *error = error_of(summary);
	/* CI systems take a file without a case for a fault, so the run itself may be the one. */
	bool lists_run = error || !gates;

	for (size_t i = 0; i < json_array_size(gates); i++)
		counts[view_gate_status(json_array_get(gates, i))]++;
	strbuf_addf(&totals, "name=\"trace2stats\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
		    json_array_size(gates) + lists_run, counts[GATE_FAIL],
		    counts[GATE_UNKNOWN] + (error != NULL));
	fprintf(output->stream,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s>\n",
		totals.text, totals.text);
	for (size_t i = 0; i < json_array_size(gates); i++)
		put_case(output->stream, json_array_get(gates, i));
	if (lists_run)
		put_run(output->stream, error);
	put_notes(output->stream, summary->figures);
	fputs("  </testsuite>\n</testsuites>\n", output->stream);
	return true;
}

const struct output_format junit_output = {
	.flag = { .name = "junit", .extension = ".xml", .help = "a test case for each gate" },
	.on_failure = FAILURE_TOLD,
	.write = write_junit,
};
