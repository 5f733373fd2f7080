/* Takes fuzzed input all the way to the outputs, and checks what must hold for any input. */
#ifndef T_FUZZ_HARNESS_H
#define T_FUZZ_HARNESS_H

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "account/compare/verdict.h"
#include "account/stats/intervals.h"
#include "base/document.h"
#include "cli/analysis.h"
#include "cli/outputs.h"
#include "cli/stored.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A small run, for gates and baselines to be judged against. */
#define HARNESS_RUN                                                                                                             \
	span_of("{\"format\": \"trace2stats\", \"version\": 1, \"input\": {\"damaged\": false}, \"gpu\": {\"busy_pct\": 50.5}," \
		"\"engines\": {\"rcs0\": {\"accuracy\": \"measured\", \"requests\": 3, \"execute\": {\"mean_ns\": 9}}},"        \
		"\"clients\": [{\"comm\": \"app\", \"engine\": \"rcs0\", \"busy_ns\": 27}]}")

/* So many of the same run, or none if the text is no run. */
static inline struct runs harness_runs(struct span text, size_t count)
{
	struct runs runs = { 0 };
	struct error error = { 0 };

	for (size_t i = 0; i < count && !error.status; i++)
		stored_parse(text, ARRAY_AT(runs, i), &error);
	if (!error.status)
		return runs;
	runs_release(&runs);
	return (struct runs){ 0 };
}

/* Each input gets one of the outputs, so that a run is quick and the fuzzer still reaches all. */
static inline void harness_write(const struct summary *summary, const struct options *options,
				 size_t choice)
{
	static const struct output_format *const formats[] = { &table_output,	  &json_output,
							       &markdown_output,  &junit_output,
							       &benchstat_output, &classic_output };
	struct error error = { 0 };
	struct output output = { .options = &options->output,
				 .error = &error,
				 .stream = memory_check(fopen("/dev/null", "w")) };

	/* The last one needs a trace, so the program refuses it for stored runs. */
	formats[choice % (COUNT_OF(formats) - !summary->classic.count)]->write(&output, summary);
	fclose(output.stream);
}

/* Takes over both sides. */
static inline void harness_judge(struct runs baselines, struct runs runs,
				 const struct options *options, size_t choice)
{
	struct summary summary = { .options = &options->reports, .runs = runs };

	if (!baselines.count || !runs.count)
		abort();
	summary_of_runs(&summary, true);
	verdict_reach(&summary.verdict, &(struct run_sets){ baselines, runs }, &options->gates,
		      true);
	harness_write(&summary, options, choice);
	summary_release(&summary);
	runs_release(&baselines);
}

static inline void harness_check_shares(const struct run *run, void *unused)
{
	(void)unused;
	FOR_EACH(const struct engine_figures, engine, run->engines)
		if (figure_value(engine->busy_pct) > 100 || figure_value(engine->busy_pct) < 0 ||
		    figure_value(engine->idle_empty_pct) < -0.001)
			abort();
	if (figure_value(run->gpu.busy_pct) > 100)
		abort();
}

/* Reports and outputs cost several times what reading does, so only some inputs get them. */
static inline void harness_read_trace(struct span magic, struct span rest)
{
	bool has_reports = rest.length % 5 == 0;
	char *const words[] = { "trace2stats", has_reports ? "--report=all" : NULL, "--request=1/2",
				"--hotspot-width=1ms", NULL };
	struct error error = { 0 };
	struct options options;
	struct summary summary = { .options = &options.reports };
	struct analysis analysis = { 0 };
	struct intervals *intervals = NULL;
	int fd = memfd_create("input", 0);

	if (write(fd, magic.at, magic.length) < 0 || write(fd, rest.at, rest.length) < 0 ||
	    lseek(fd, 0, SEEK_SET) || !options_parse(&options, words, output_flags, &error))
		abort();
	options.reports.wants |= has_reports ? WANTS_CLASSIC : 0;
	analysis_start(&analysis, "input", &options, &error);
	if (rest.length % 31 == 0)
		intervals = intervals_new(analysis.records, 50 * NS_PER_MS, 1, harness_check_shares,
					  NULL);
	if (analysis_read(&analysis, fd, NULL, NULL)) {
		if (intervals)
			intervals_finish(intervals);
		reporter_finish(analysis.reporter, ARRAY_AT(summary.runs, 0U), &summary, &error);
		summary_of_runs(&summary, false);
		harness_check_shares(summary.run, NULL);
		if (has_reports)
			harness_write(&summary, &options, rest.length / 5);
	}
	summary_release(&summary);
	intervals_free(intervals);
	analysis_release(&analysis);
	options_release(&options);
}

#endif
