/* Recording with perf, which can read counters too. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/uio.h>
#include <unistd.h>
#include <zstd.h>

#include "base/document.h"
#include "cli/record/process.h"
#include "cli/record/recorder.h"
#include "cli/record/relay.h"
#include "emit/diagnostics.h"
#include "parse/perf/records.h"
#include "parse/symbols/kallsyms.h"

/*
 * A stall of 10 ms gets ten samples, and at 999 Hz they do not keep step with a timer. The I leaves
 * idle CPUs out.
 */
#define SAMPLES "cpu-clock/period=1001001,call-graph=fp/I"

static bool gets_stack(const struct plan *plan, const struct planned_event *event)
{
	return plan->request->stacks && !strcmp(event->name, "sched_switch");
}

static void add_words(struct names *words, const struct plan *plan)
{
	char *list = NULL;

	FOR_EACH(const struct planned_event, event, plan->events)
		if (!event->filter)
			memory_append(&list, "%s%s:%s%s", list ? "," : "", event->system,
				      event->name,
				      gets_stack(plan, event) ? "/call-graph=fp/" : "");
	names_add_words(words, "perf record -a -c 1 -m");
	ARRAY_PUSH(*words) = memory_printf("%" PRIu64 "K", plan->buffer_kib);
	names_add_words(words, "-e");
	ARRAY_PUSH(*words) = list;
	/* A filter applies to all the events of the -e before it. */
	FOR_EACH(const struct planned_event, event, plan->events)
		if (event->filter)
			recorder_add_event(words, event, "--filter");
	FOR_EACH(char *const, group, plan->counters) {
		names_add_words(words, "-e");
		names_add_words(words, *group);
	}
	/* By default, perf gives up on the mappings of a running game after half a second. */
	if (plan->request->stacks)
		names_add_words(words, "-e " SAMPLES " --proc-map-timeout=30000");
	if (plan->request->stacks && !plan->skips_build_ids)
		names_add_words(words, "--buildid-mmap");
}

/* Leaves the functions, without the padding that many kernels put before each. */
static size_t keep_functions(char *text, size_t length)
{
	char *end = text;

	for (struct span rest = { text, length }; rest.length;) {
		const char *line = rest.at;
		struct span symbol = span_take(&rest, '\n');

		span_take(&symbol, ' ');
		if (symbol.length > 2 && strchr("tTwW", symbol.at[0]) &&
		    !span_starts_with(span_after(symbol, 2), "__pfx_"))
			end = (char *)memmove(end, line, (size_t)(rest.at - line)) +
			      (rest.at - line);
	}
	return (size_t)(end - text);
}

/* Only root may see the kernel's symbols, and they move at each boot. The caller frees them. */
static struct span pack_kallsyms(void)
{
	struct error ignored = { 0 };
	size_t length;
	char *text = document_read(KALLSYMS_PATH, &length, &ignored);

	if (!text)
		return (struct span){ 0 };
	length = keep_functions(text, length);

	char *packed = memory_alloc(ZSTD_compressBound(length));
	size_t size = ZSTD_compress(packed, ZSTD_compressBound(length), text, length, 1);

	free(text);
	return (struct span){ packed, ZSTD_isError(size) ? 0 : size };
}

/* perf passes over this end of a file. */
static void append_kallsyms(int output)
{
	struct span packed = pack_kallsyms();
	struct kallsyms_trailer trailer = { packed.length, { 0 } };
	const struct iovec parts[] = { { (char *)packed.at, packed.length },
				       { &trailer, sizeof(trailer) } };

	memcpy(trailer.mark, KALLSYMS_MARK, sizeof(trailer.mark));
	if (packed.length && lseek(output, 0, SEEK_END) > 0)
		(void)!writev(output, parts, COUNT_OF(parts));
	free((char *)packed.at);
}

static bool write_file(const struct plan *plan, struct names *words, int output, int channel,
		       struct error *error)
{
	ARRAY_PUSH(*words) = memory_printf(OUTPUT_PATH, output);

	bool has_started = recorder_run(words, -1, channel, error);

	if (has_started && !error->status && plan->request->stacks)
		append_kallsyms(output);
	return has_started;
}

/* By itself, perf would write only when a buffer is half full. Any command makes it do so. */
static bool stream(const struct plan *plan, struct names *words, struct sinks sinks, int channel,
		   struct error *error)
{
	struct span kallsyms = plan->request->stacks ? pack_kallsyms() : (struct span){ 0 };
	struct bytes records = { 0 };
	int data[2] = { -1, -1 }, control[2] = { -1, -1 };
	bool has_started = false;

	records_add_kallsyms(&records, kallsyms);
	free((char *)kallsyms.at);
	if (pipe2(data, O_CLOEXEC) || pipe2(control, O_NONBLOCK))
		process_cannot_record(error, errno);
	fcntl(data[0], F_SETFL, O_NONBLOCK);
	fcntl(data[0], F_SETPIPE_SZ, RELAY_BYTES);
	names_add_words(words, "-");
	if (!plan->skips_control)
		ARRAY_PUSH(*words) = memory_printf("--control=fd:%d", control[0]);

	struct relay relay = { data[0], control[1], channel, sinks,
			       .inserted = bytes_span(&records) };

	if (!error->status && relay_start(&relay, error)) {
		has_started = recorder_run(words, data[1], channel, error);
		relay_end(&relay, error);
	}
	for (size_t i = 0; i < 2; i++) {
		close(data[i]);
		close(control[i]);
	}
	free(records.items);
	return has_started;
}

static bool run(const struct plan *plan, struct sinks sinks, int channel, struct error *error)
{
	struct names words = { 0 };

	add_words(&words, plan);
	/* -B and -N keep perf from scanning for binaries, and from copying them to ~/.debug. */
	names_add_words(&words, "-B -N -o");

	bool has_started = plan->request->streams
				   ? stream(plan, &words, sinks, channel, error)
				   : write_file(plan, &words, sinks.file, channel, error);

	names_release(&words);
	return has_started;
}

/* Returns what it has left out, or NULL if the plan has nothing more that it can do without. */
static const char *reduce(struct plan *plan)
{
	if (plan->counters.count) {
		names_release(&plan->counters);
		return "the GPU's counters";
	}
	if (plan->request->stacks && !plan->skips_build_ids) {
		plan->skips_build_ids = true;
		return "build ids, which need Linux and perf 5.12";
	}
	if (!plan->request->streams || plan->skips_control)
		return NULL;
	plan->skips_control = true;
	return "the timer that keeps it prompt, which needs perf 5.9";
}

static void record(struct plan *plan, struct sinks sinks, int channel, struct error *error)
{
	const char *left_out;

	/* perf would try to rename a file that is not empty. */
	while (!run(plan, sinks, channel, error) && (left_out = reduce(plan)) &&
	       (sinks.file < 0 || !ftruncate(sinks.file, 0))) {
		diagnostics_note("perf did not start, so it is tried again without %s", left_out);
		*error = (struct error){ 0 };
	}
}

const struct recorder perf_recorder = {
	"perf", "perf.data",
	"install linux-perf on Debian, linux-tools-generic on Ubuntu, or perf elsewhere", add_words,
	record
};
