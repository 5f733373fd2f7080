/* --csv: a row for each request, written when its record is final. */
#include <inttypes.h>

#include "emit/format.h"
#include "emit/text/safe.h"

static bool write_header(struct output *output, const struct summary *summary)
{
	(void)summary;
	if (!output->state)
		fputs("engine,ctx,seqno,tid,comm,add_ns,submit_ns,start_ns,done_ns,queued_ns,runnable_ns,execute_ns,ctxsave_ns,latency_ns,preemptions\n",
		      output->stream);
	output->state = output;
	return true;
}

static void put_number(FILE *stream, int64_t number)
{
	if (number == UNKNOWN)
		fputc(',', stream);
	else
		fprintf(stream, ",%" PRId64, number);
}

static void see_request(void *self, const struct request *request)
{
	struct output *output = self;
	const int64_t times_ns[] = { request->id->add_ns, request->submit_ns, request->start_ns,
				     request->done_ns };

	if (!request->in_window)
		return;
	write_header(output, NULL);
	safe_put_csv(output->stream, request->engine->name);
	fprintf(output->stream, ",%" PRIu64 ",%" PRIu32, request->id->ctx, request->id->seqno);
	put_number(output->stream, request->id->task ? request->id->task->tid : UNKNOWN);
	fputc(',', output->stream);
	safe_put_csv(output->stream, task_comm(request->id->task) ? request->id->task->comm : "");
	for (size_t i = 0; i < COUNT_OF(times_ns); i++)
		put_number(output->stream, times_ns[i]);
	for (size_t stage = 0; stage < STAGE_WAIT; stage++)
		put_number(output->stream, request->stage_ns[stage]);
	put_number(output->stream, request->preemptions);
	fputc('\n', output->stream);
}

const struct output_format csv_output = {
	.flag = { .name = "csv",
		  .extension = ".csv",
		  .help = "a row for each request",
		  .needs_trace = true },
	.observer = { .request = see_request },
	.write = write_header,
};
