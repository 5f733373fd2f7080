#include "bench/generator/truth.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

FILE *truth_open(const char *path)
{
	FILE *truth = path ? fopen(path, "w") : NULL;

	if (path && !truth)
		die("%s: %s", path, strerror(errno));
	return truth;
}

void truth_close(FILE *truth)
{
	if (truth && (ferror(truth) || fclose(truth)))
		die("cannot write the truth: %s", strerror(errno));
}

void truth_request(const struct simulation *simulation, const struct request *request, bool merged)
{
	const struct task *task = &request->context->client->task;

	if (!simulation->truth)
		return;
	fprintf(simulation->truth,
		"{\"type\":\"request\",\"id\":%" PRIu64 ",\"engine\":\"%s\",\"ctx\":%" PRIu32
		",\"seqno\":%" PRIu64 ",\"comm\":\"%s\",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32
		",\"add_ns\":%" PRId64 ",\"submit_ns\":%" PRId64 ",\"done_ns\":%" PRId64
		",\"run_ns\":%" PRId64 ",\"merged\":%s}\n",
		request->id, request->engine->name, request->context->ctx,
		simulation->kernel->numbers_jobs_by_ring ? request->job_id : request->seqno,
		task->comm, task->pid, task->tid, request->add_ns, request->submit_ns,
		simulation->now_ns, request->run_ns, merged ? "true" : "false");
}

void truth_cancelled(const struct simulation *simulation, const struct request *job)
{
	if (simulation->truth)
		fprintf(simulation->truth, "{\"type\":\"cancelled\",\"engine\":\"%s\"}\n",
			job->engine->name);
}

void truth_span(const struct simulation *simulation, const char *type,
		const struct request *request, int64_t start_ns)
{
	if (!simulation->truth || start_ns == simulation->now_ns)
		return;
	fprintf(simulation->truth,
		"{\"type\":\"%s\",\"id\":%" PRIu64 ",\"engine\":\"%s\",\"start_ns\":%" PRId64
		",\"end_ns\":%" PRId64 "}\n",
		type, request->id, request->engine->name, start_ns, simulation->now_ns);
}

void truth_frequency(const struct simulation *simulation)
{
	if (simulation->truth)
		fprintf(simulation->truth,
			"{\"type\":\"frequency\",\"time_ns\":%" PRId64 ",\"mhz\":%" PRIu32 "}\n",
			simulation->now_ns, simulation->mhz);
}

void truth_mark(const struct simulation *simulation, const char *text)
{
	if (simulation->truth)
		fprintf(simulation->truth,
			"{\"type\":\"mark\",\"time_ns\":%" PRId64 ",\"text\":\"%s\"}\n",
			simulation->now_ns, text);
}

void truth_late_frame(const struct simulation *simulation, const char *cause, const char *culprit)
{
	if (simulation->truth)
		fprintf(simulation->truth,
			"{\"type\":\"late_frame\",\"time_ns\":%" PRId64
			",\"cause\":\"%s\",\"culprit\":\"%s\"}\n",
			simulation->now_ns, cause, culprit);
}
