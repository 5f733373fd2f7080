/* Takes fuzzed input all the way to the outputs, and checks what must hold for any input. */
#ifndef T_FUZZ_HARNESS_H
#define T_FUZZ_HARNESS_H

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "account/compare/verdict.h"
#include "account/stats/intervals.h"
#include "base/document.h"
#include "cli/baseline.h"
#include "cli/outputs.h"
#include "parse/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A small run, for gates and baselines to be judged against. */
static inline json_t *harness_runs(void)
{
	static const char text[] =
		"{\"input\": {\"damaged\": false}, \"gpu\": {\"busy_pct\": 50.5},"
		"\"engines\": {\"rcs0\": {\"accuracy\": \"measured\", \"requests\": 3, \"execute\": {\"mean_ns\": 9}}},"
		"\"clients\": [{\"comm\": \"app\", \"engine\": \"rcs0\", \"busy_ns\": 27}]}";
	json_t *run = json_loads(text, 0, NULL);

	return json_pack("[OOOo]", run, run, run, run);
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

	formats[choice % COUNT_OF(formats)]->write(&output, summary);
	fclose(output.stream);
}

/* Takes both references. */
static inline void harness_judge(json_t *baselines, json_t *runs, const struct options *options,
				 size_t choice)
{
	struct summary summary = { .options = &options->reports };

	summary_of_runs(&summary, runs);
	verdict_reach(summary.figures, &(struct run_sets){ baselines, runs }, &options->gates);
	harness_write(&summary, options, choice);
	summary_release(&summary);
	json_decref(baselines);
}

static inline void harness_check_shares(const json_t *figures, void *unused)
{
	const char *name;
	json_t *engine;

	(void)unused;
	json_object_foreach(json_object_get(figures, "engines"), name, engine)
		if (values_number(engine, "busy_pct") > 100 ||
		    values_number(engine, "busy_pct") < 0 ||
		    values_number(engine, "idle_empty_pct") < -0.001)
			abort();
	if (values_number(json_object_get(figures, "gpu"), "busy_pct") > 100)
		abort();
}

/* Reports and outputs cost several times what reading does, so only some lengths of input get them.
 */
struct harness_use {
	bool reports, intervals;
	size_t output;
};

static inline void harness_account(int fd, struct trace *trace, const struct options *options,
				   const struct harness_use *use)
{
	struct error error = { 0 };
	struct summary summary = { 0 };
	struct account *account = account_new(&options->selection, &trace->catalog, &error);
	struct intervals *intervals =
		use->intervals ? intervals_new(account, 50 * NS_PER_MS, harness_check_shares, NULL)
			       : NULL;
	struct batch *batch;

	summary_plan(&summary, &options->reports, 0, &error);
	summary_ask(&summary, trace);
	summary_follow(&summary, account, use->reports);

	struct reader *reader = reader_new(fd, trace);

	do {
		batch = reader_next(reader);
		account_feed(account, batch);
	} while (!batch->last);
	reader_free(reader);
	if (!trace->error.status && account_finish(account)) {
		if (intervals)
			intervals_finish(intervals);
		summary_of_trace(&summary, trace, &error);
		harness_check_shares(summary.figures, NULL);
		if (use->reports)
			harness_write(&summary, options, use->output);
	}
	summary_release(&summary);
	intervals_free(intervals);
	account_free(account);
}

static inline void harness_read_trace(struct span magic, struct span rest)
{
	struct harness_use use = { rest.length % 5 == 0, rest.length % 31 == 0, rest.length / 5 };
	char *const words[] = { "trace2stats", use.reports ? "--report=all" : NULL, "--request=1/2",
				"--hotspot-width=1ms", NULL };
	struct trace *trace = trace_new("input");
	struct options options;
	int fd = memfd_create("input", 0);

	if (write(fd, magic.at, magic.length) < 0 || write(fd, rest.at, rest.length) < 0 ||
	    lseek(fd, 0, SEEK_SET) || !options_parse(&options, words, output_flags, &trace->error))
		abort();
	harness_account(fd, trace, &options, &use);
	options_release(&options);
	trace_free(trace);
	close(fd);
}

#endif
