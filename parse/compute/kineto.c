/* Imports the JSON of PyTorch's profiler, which its library Kineto writes. */
#include "base/pattern.h"
#include "parse/compute/chrome.h"
#include "parse/format.h"

/* Kineto logs this into the file when its buffers for GPU work are full. */
#define FULL_BUFFERS "Exceeded max GPU buffer count"

#define CATEGORY_KEY "\"cat\"\\s*+:\\s*+\"([^\"]*+)\""
#define PHASE_OF_NO_SPAN "\"ph\"\\s*+:\\s*+\"[^X]\""

enum meaning {
	OF_NO_USE,
	WORK,
	CALL,
	SYNC,
	SPAN,
};

/* Those with a capital are the names of 2021. */
static const struct {
	const char *name;
	enum meaning meaning;
} categories[] = {
	{ "cpu_op", SPAN },	  { "user_annotation", SPAN }, { "Operator", SPAN },
	{ "kernel", WORK },	  { "gpu_memcpy", WORK },      { "gpu_memset", WORK },
	{ "Kernel", WORK },	  { "Memcpy", WORK },	       { "Memset", WORK },
	{ "cuda_runtime", CALL }, { "cuda_driver", CALL },     { "xpu_runtime", CALL },
	{ "xpu_driver", CALL },	  { "Runtime", CALL },	       { "cuda_sync", SYNC },
};

struct kineto {
	struct trace *trace;
	struct compute_profile *profile;
	struct chrome *chrome;
	struct pattern *category_key, *phase_of_no_span; /* NULL until they are needed */
	uint64_t base_ns;
};

static enum meaning meaning_of(struct span category)
{
	for (size_t i = 0; i < COUNT_OF(categories); i++)
		if (span_equals(category, categories[i].name))
			return categories[i].meaning;
	return OF_NO_USE;
}

/* A GPU's track has the device for its pid and the stream for its tid. */
static struct stream_key stream_of(const struct chrome_event *event)
{
	const int64_t *numbers = event->numbers;

	return (struct stream_key){
		numbers[numbers[CHROME_DEVICE] == UNKNOWN ? CHROME_PID : CHROME_DEVICE],
		numbers[numbers[CHROME_STREAM] == UNKNOWN ? CHROME_TID : CHROME_STREAM],
	};
}

static bool add_work(struct compute_profile *profile, const struct chrome_event *event,
		     int64_t start_ns, int64_t end_ns)
{
	struct stream_key stream = stream_of(event);

	if (!compute_is_interval(start_ns, end_ns) || stream.device < 0 || stream.number < 0) {
		profile->unreadable_work++;
		return false;
	}
	compute_add_operation(profile,
			      (struct operation){
				      start_ns,
				      end_ns,
				      event->numbers[CHROME_CORRELATION],
				      .name = compute_name(profile, event->texts[CHROME_NAME]),
				      .thread = compute_thread(profile, UNKNOWN, UNKNOWN),
				      .stream = compute_stream(profile, stream, NULL),
			      });
	return true;
}

/* A thread is called "thread 25738 (python)". Other tracks are those of streams. */
static void see_metadata(struct compute_profile *profile, const struct chrome_event *event)
{
	struct span what = event->texts[CHROME_NAME], name = event->texts[CHROME_ARGUMENT_NAME],
		    comm = span_last_brackets(name);

	if (span_equals(what, "process_name"))
		compute_name_thread(profile, event->numbers[CHROME_PID], UNKNOWN, name);
	else if (span_equals(what, "thread_name") && span_starts_with(name, "thread ") &&
		 comm.length && event->numbers[CHROME_TID] != UNKNOWN)
		compute_name_thread(profile, event->numbers[CHROME_PID], event->numbers[CHROME_TID],
				    span_between(comm.at + 1, span_end(comm) - 1));
}

static uint32_t thread_of(struct compute_profile *profile, const struct chrome_event *event)
{
	return compute_thread(profile, event->numbers[CHROME_PID], event->numbers[CHROME_TID]);
}

static bool see_event(void *self, const struct chrome_event *event)
{
	struct kineto *kineto = self;
	struct compute_profile *profile = kineto->profile;
	struct span phase = event->texts[CHROME_PHASE], category = event->texts[CHROME_CATEGORY],
		    name = event->texts[CHROME_NAME];
	int64_t start_ns = event->numbers[CHROME_START_NS],
		duration_ns = event->numbers[CHROME_DURATION_NS],
		end_ns = duration_ns == UNKNOWN ? UNKNOWN : start_ns + duration_ns,
		correlation = event->numbers[CHROME_CORRELATION];

	trace_event_count(kineto->trace, category.length ? category : span_of("metadata"))->count++;
	if (span_equals(phase, "M"))
		see_metadata(profile, event);
	if (phase.length && !span_equals(phase, "X"))
		return true;

	enum meaning meaning = meaning_of(category);

	if (meaning == WORK)
		return add_work(profile, event, start_ns, end_ns);
	if (meaning == CALL)
		compute_add_call(profile,
				 (struct sync_call){ start_ns, end_ns, correlation,
						     .thread = thread_of(profile, event) },
				 compute_call_waits(name));
	else if (meaning == SYNC && span_equals(name, "Stream Sync"))
		compute_add_synced_stream(profile, UNKNOWN, correlation, stream_of(event));
	else if (meaning == SPAN)
		compute_add_span(profile,
				 (struct host_span){ start_ns, end_ns, compute_name(profile, name),
						     .thread = thread_of(profile, event) });
	return true;
}

static void see_property(void *self, struct span key, struct span value)
{
	struct kineto *kineto = self;

	if (span_equals(key, "baseTimeNanoseconds"))
		span_to_number(value, 10, &kineto->base_ns);
	else if (span_contains(value, FULL_BUFFERS))
		kineto->profile->unseen_work =
			"the profiler stopped recording GPU work when its buffers were full, so the GPU was busier than it seems. Profile fewer steps";
}

/* Bytes among the events may have been work, unless they show that they were something else. */
static void see_skipped(void *self, const struct chrome_event *event, struct span bytes)
{
	struct kineto *kineto = self;

	if (!kineto->category_key) {
		kineto->category_key = pattern_new(CATEGORY_KEY);
		kineto->phase_of_no_span = pattern_new(PHASE_OF_NO_SPAN);
	}

	/* Zeros are what a failed write leaves, in place of any number of events. */
	bool may_be_work = event && (meaning_of(event->texts[CHROME_CATEGORY]) == WORK ||
				     memchr(bytes.at, '\0', bytes.length));
	bool shows_kind = !event || event->texts[CHROME_CATEGORY].length ||
			  pattern_match(kineto->phase_of_no_span, bytes);

	while (pattern_match(kineto->category_key, bytes)) {
		struct span category = pattern_group(kineto->category_key, 1);

		shows_kind = true;
		may_be_work |= meaning_of(category) == WORK;
		bytes = span_between(span_end(category), span_end(bytes));
	}
	kineto->profile->unreadable_work += may_be_work || !shows_kind;
}

static void *open_kineto(struct source *source, struct trace *trace)
{
	static const struct chrome_handler handler = { see_event, see_property, see_skipped };
	struct kineto *kineto = MEMORY_NEW(struct kineto, trace, .profile = trace_profile(trace));

	trace->recording_hint =
		"profile with torch.profiler, and with ProfilerActivity.CUDA among its activities";
	kineto->chrome = chrome_new(source, trace, &handler, kineto);
	return kineto;
}

static void fill(void *self, struct batch *batch)
{
	struct kineto *kineto = self;
	struct compute_profile *profile = kineto->profile;

	batch->last = !chrome_read(kineto->chrome);
	if (!batch->last)
		return;
	kineto->trace->malformed_lines += compute_drop_untimed(profile);
	/* The base may follow the events. Times that reach it are Unix times already. */
	if (kineto->base_ns > (uint64_t)profile->last_ns && kineto->base_ns < LATEST_NS / 2)
		compute_shift(profile, (int64_t)kineto->base_ns);
}

static void close_kineto(void *self)
{
	struct kineto *kineto = self;

	chrome_free(kineto->chrome);
	pattern_free(kineto->category_key);
	pattern_free(kineto->phase_of_no_span);
	free(kineto);
}

const struct format kineto_format = { open_kineto, fill, close_kineto };
