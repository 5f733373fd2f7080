/* Recording with perf, which can read counters too. */
#include <inttypes.h>
#include <sys/uio.h>
#include <unistd.h>
#include <zstd.h>

#include "base/document.h"
#include "cli/record/recorder.h"
#include "emit/diagnostics.h"
#include "parse/perf/chains.h"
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
	if (plan->request->stacks)
		names_add_words(words, plan->skips_build_ids ? "-e " SAMPLES
							     : "-e " SAMPLES " --buildid-mmap");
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

/* Only root may see the kernel's symbols, and they move at each boot. perf passes over this end. */
static void append_kallsyms(int output)
{
	struct error ignored = { 0 };
	size_t length;
	char *text = document_read(KALLSYMS_PATH, &length, &ignored);

	if (!text)
		return;
	length = keep_functions(text, length);

	char *packed = memory_alloc(ZSTD_compressBound(length));
	struct kallsyms_trailer trailer = {
		ZSTD_compress(packed, ZSTD_compressBound(length), text, length, 1), { 0 }
	};
	const struct iovec parts[] = { { packed, trailer.packed_size },
				       { &trailer, sizeof(trailer) } };

	memcpy(trailer.mark, KALLSYMS_MARK, sizeof(trailer.mark));
	if (!ZSTD_isError(trailer.packed_size) && lseek(output, 0, SEEK_END) > 0)
		(void)!writev(output, parts, COUNT_OF(parts));
	free(packed);
	free(text);
}

static bool run(const struct plan *plan, int output, int channel, struct error *error)
{
	struct names words = { 0 };

	add_words(&words, plan);
	/* -B and -N keep perf from scanning for binaries, and from copying them to ~/.debug. */
	names_add_words(&words, "-B -N -o");
	ARRAY_PUSH(words) = memory_printf(OUTPUT_PATH, output);

	bool has_started = recorder_run(&words, channel, error);

	if (has_started && !error->status && plan->request->stacks)
		append_kallsyms(output);
	return has_started;
}

/* Returns what it has left out, or NULL if the plan has nothing more that it can do without. */
static const char *reduce(struct plan *plan)
{
	if (plan->counters.count) {
		names_release(&plan->counters);
		return "the GPU's counters";
	}
	if (!plan->request->stacks || plan->skips_build_ids)
		return NULL;
	plan->skips_build_ids = true;
	return "build ids, which need Linux and perf 5.12";
}

static void record(struct plan *plan, int output, int channel, struct error *error)
{
	const char *left_out;

	/* perf would try to rename a file that is not empty. */
	while (!run(plan, output, channel, error) && (left_out = reduce(plan)) &&
	       !ftruncate(output, 0)) {
		diagnostics_note("perf did not start, so it is tried again without %s", left_out);
		*error = (struct error){ 0 };
	}
}

const struct recorder perf_recorder = {
	"perf", "perf.data",
	"install linux-perf on Debian, linux-tools-generic on Ubuntu, or perf elsewhere", add_words,
	record
};
